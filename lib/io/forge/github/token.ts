import { execFile } from "node:child_process";
import { ReviewError } from "../../../core/error.ts";
import { programPath } from "../../programs.ts";
import { type Endpoint, TOKEN_VARIABLES } from "./endpoint.ts";

const GH_TIMEOUT_MS = 30_000;

export interface Token {
  secret: string;
  /** What messages call it. */
  source: string;
}

export async function findToken(endpoint: Endpoint, env: NodeJS.ProcessEnv): Promise<Token> {
  const { host, tokenVariables } = endpoint;
  const variable = tokenVariables.find((name) => env[name]?.trim());
  const secret = (variable === undefined ? await storedLogin(host, env) : env[variable])?.trim();
  const source = variable ?? "`gh auth token`";
  if (secret && /^[!-~]+$/.test(secret)) return { secret, source };
  const settings = tokenVariables.includes("GH_TOKEN")
    ? "GH_TOKEN or GITHUB_TOKEN"
    : `GH_HOST=${host} and GH_ENTERPRISE_TOKEN (GH_TOKEN is for github.com alone)`;
  throw new ReviewError(
    "forge_lookup_failed",
    secret ? `what ${source} gives is not a token` : `there is no token for ${host}`,
    { hint: `set ${settings}, or run \`gh auth login --hostname ${host}\`` },
  );
}

/**
 * The token that `gh` has stored for a host. It is shown no token from the environment, which it would
 * offer for any host.
 */
function storedLogin(host: string, env: NodeJS.ProcessEnv): Promise<string | undefined> {
  const blanks = Object.fromEntries(TOKEN_VARIABLES.map((name) => [name, undefined]));
  const options = { env: { ...env, ...blanks }, timeout: GH_TIMEOUT_MS, windowsHide: true };
  return new Promise((resolve) => {
    execFile(
      programPath("gh", env),
      ["auth", "token", "--hostname", host],
      options,
      (error, stdout) => resolve(error ? undefined : stdout),
    );
  });
}

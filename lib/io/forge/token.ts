// A server's token. One from the environment goes only where the user has named it for.
import { ReviewError } from "../../core/error.ts";
import { askProgram } from "./ask-program.ts";

/** Where a server's API is, and which tokens may go there. */
export interface Endpoint {
  /** As in the addresses of its web pages. */
  host: string;
  /** The address of its front page. */
  root: string;
  api: string;
  /** The variables whose tokens are meant for it, the first choice first. */
  tokenVariables: readonly string[];
}

/** How a forge's own program is asked for the token that it has stored for a host. */
export interface Login {
  /** Every variable that may hold a token. The program is shown none, as it would offer it for any host. */
  variables: readonly string[];
  program: string;
  question(endpoint: Endpoint): { args: string[]; input?: string };
  /** Finds the token in the answer, if that is more than the token. */
  pattern?: RegExp;
  /** What to do when there is no token. */
  hint(endpoint: Endpoint): string;
}

export interface Token {
  secret: string;
  /** What messages call it. */
  source: string;
}

export async function findToken(
  login: Login,
  endpoint: Endpoint,
  env: NodeJS.ProcessEnv,
): Promise<Token | null> {
  const variable = endpoint.tokenVariables.find((name) => env[name]?.trim());
  const secret = (variable ? env[variable] : await storedToken(login, endpoint, env))?.trim();
  if (!secret) return null;
  const source = variable ?? `\`${login.program}\``;
  if (/^[!-~]+$/.test(secret)) return { secret, source };
  throw new ReviewError("forge_lookup_failed", `what ${source} gives is not a token`, {
    hint: login.hint(endpoint),
  });
}

async function storedToken(login: Login, endpoint: Endpoint, env: NodeJS.ProcessEnv) {
  const blanks = Object.fromEntries(login.variables.map((name) => [name, undefined]));
  const { args, input } = login.question(endpoint);
  const answer = await askProgram(login.program, args, { ...env, ...blanks }, input);
  return login.pattern ? login.pattern.exec(answer ?? "")?.[1] : answer;
}

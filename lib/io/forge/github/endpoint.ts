// Where a host's API is, and which tokens may go there.
import { ReviewError } from "../../../core/error.ts";
import { option, phrase } from "../../../core/text/phrase.ts";

const PUBLIC_TOKENS = ["GH_TOKEN", "GITHUB_TOKEN"];
const ENTERPRISE_TOKENS = ["GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"];
export const TOKEN_VARIABLES = [...PUBLIC_TOKENS, ...ENTERPRISE_TOKENS];

export interface Endpoint {
  /** As in the addresses of its web pages. */
  host: string;
  rest: string;
  graphql: string;
  /** Whether it is on this machine, where there is no need to go slowly. */
  loopback: boolean;
  /** The variables whose tokens are meant for it, the first choice first. */
  tokenVariables: string[];
}

function isCloud(host: string): boolean {
  return host === "github.com" || host.endsWith(".ghe.com");
}

/**
 * The API of a host. A remote or a pasted address can name any host, so a token from the environment goes
 * only to GitHub's own, or to one that the environment names too.
 *
 * @param named the host that a remote, `--repo` or `--pr` gave, if any
 */
export function endpointFor(named: string | null, env: NodeJS.ProcessEnv): Endpoint {
  if (env.GITHUB_API_URL) return givenEndpoint(env.GITHUB_API_URL, named);
  const chosen = env.GH_HOST?.toLowerCase() || undefined;
  // A name without a dot may be an alias from the settings of SSH.
  const host = (named?.includes(".") ? named : (chosen ?? named)) ?? "github.com";
  if (isCloud(host)) return endpoint(host, `https://api.${host}`, PUBLIC_TOKENS);
  return endpoint(host, `https://${host}/api/v3`, host === chosen ? ENTERPRISE_TOKENS : []);
}

function givenEndpoint(text: string, named: string | null): Endpoint {
  const url = URL.canParse(text) ? new URL(text) : null;
  if (!url || !(url.protocol === "https:" || (url.protocol === "http:" && isLoopback(url)))) {
    throw new ReviewError("forge_lookup_failed", "GITHUB_API_URL is not an https address", {
      hint: "set it to https://HOST/api/v3; plain http would expose the token, and serves only on this machine",
    });
  }
  const bare = url.host.replace(/^api\./, "");
  const rest = url.origin + url.pathname.replace(/\/+$/, "");
  if (isCloud(bare) && named?.includes(".") && named !== bare) {
    const message = `the repository is on ${named}, but GITHUB_API_URL is that of ${bare}`;
    throw new ReviewError("forge_lookup_failed", message, {
      hint: phrase`unset it, or pass ${option("repo")}`,
    });
  }
  if (isCloud(bare)) return endpoint(bare, rest, PUBLIC_TOKENS);
  // What runs on this machine is no Enterprise server, so that server's token is not its first choice.
  const variables = isLoopback(url) ? TOKEN_VARIABLES : [...ENTERPRISE_TOKENS, ...PUBLIC_TOKENS];
  return endpoint(url.host, rest, variables);
}

function endpoint(host: string, rest: string, tokenVariables: string[]): Endpoint {
  if (!URL.canParse(rest)) {
    throw new ReviewError("forge_lookup_failed", `'${host}' is not a host`, {
      hint: phrase`check GH_HOST and ${option("repo")}`,
    });
  }
  const graphql = `${rest.replace(/\/api\/v3$/, "/api")}/graphql`;
  return { host, rest, graphql, loopback: isLoopback(new URL(rest)), tokenVariables };
}

function isLoopback({ hostname }: URL): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
}

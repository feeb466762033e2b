// Where a host's API is, and which tokens may go there.
import { ReviewError } from "../../../core/error.ts";
import { option, phrase } from "../../../core/text/phrase.ts";
import { isLoopback } from "../../../formats/forge/address.ts";
import { baseOf, safeUrl, type Site, urlOf } from "../provider.ts";
import type { Endpoint } from "../token.ts";

const PUBLIC_TOKENS = ["GH_TOKEN", "GITHUB_TOKEN"];
const ENTERPRISE_TOKENS = ["GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"];
export const TOKEN_VARIABLES = [...PUBLIC_TOKENS, ...ENTERPRISE_TOKENS];

export function publicHost(host: string): string | null {
  const bare = host.replace(/^(www|ssh)\.(?=github\.com$)/, "");
  return bare === "github.com" || bare.endsWith(".ghe.com") ? bare : null;
}

/** `GITHUB_API_URL`, unless it is the API of Gitea, whose workflows set it too. */
function givenApi({ GITHUB_API_URL }: NodeJS.ProcessEnv): string | undefined {
  return /\/api\/v1\/?$/.test(GITHUB_API_URL ?? "") ? undefined : GITHUB_API_URL || undefined;
}

export function namedHost(env: NodeJS.ProcessEnv): string | null {
  const text = givenApi(env) ?? env.GH_HOST;
  return text ? (urlOf(text)?.host ?? text) : null;
}

/**
 * The API of a host. A remote or a pasted address can name any host, so a token from the environment goes
 * only to GitHub's own, or to one that the environment or `review.forgeUrl` names.
 */
export function endpointFor(
  { host: named, configuredRoot }: Site,
  env: NodeJS.ProcessEnv,
): Endpoint {
  if (configuredRoot) {
    const cloud = publicHost(configuredRoot.host);
    return namedEndpoint(
      new URL(cloud ? `https://api.${cloud}` : `${baseOf(configuredRoot)}/api/v3`),
      null,
    );
  }
  const given = givenApi(env);
  if (given) return namedEndpoint(safeUrl(given, "GITHUB_API_URL"), named);
  const chosen = env.GH_HOST?.toLowerCase() || undefined;
  // A name without a dot may be an alias that SSH did not explain.
  const host = (named?.includes(".") ? named : (chosen ?? named)) ?? "github.com";
  const root = `https://${host}`;
  if (!URL.canParse(root)) {
    throw new ReviewError("forge_lookup_failed", `'${host}' is not a host`, {
      hint: phrase`check GH_HOST and ${option("repo")}`,
    });
  }
  if (publicHost(host))
    return { host, root, api: `https://api.${host}`, tokenVariables: PUBLIC_TOKENS };
  return {
    host,
    root,
    api: `${root}/api/v3`,
    tokenVariables: host === chosen ? ENTERPRISE_TOKENS : [],
  };
}

function namedEndpoint(url: URL, named: string | null): Endpoint {
  const api = baseOf(url);
  const cloud = publicHost(url.host.replace(/^api\./, ""));
  if (cloud && named?.includes(".") && named !== cloud) {
    const message = `the repository is on ${named}, but GITHUB_API_URL is that of ${cloud}`;
    throw new ReviewError("forge_lookup_failed", message, {
      hint: phrase`unset it, or pass ${option("repo")}`,
    });
  }
  if (cloud) return { host: cloud, root: `https://${cloud}`, api, tokenVariables: PUBLIC_TOKENS };
  // What runs on this machine is no Enterprise server, so that server's token is not its first choice.
  const tokenVariables = isLoopback(url)
    ? TOKEN_VARIABLES
    : [...ENTERPRISE_TOKENS, ...PUBLIC_TOKENS];
  return { host: url.host, root: api.replace(/\/api\/v3$/, ""), api, tokenVariables };
}

export const graphqlUrl = ({ api }: Endpoint) =>
  new URL(`${api.replace(/\/api\/v3$/, "/api")}/graphql`);

// What each kind of forge says of itself: how to recognise it, where its API is, and whose tokens go there.
import { ReviewError } from "../../core/error.ts";
import { isLoopback, withoutCredentials } from "../../formats/forge/address.ts";
import type { Client, Dialect } from "./client.ts";
import type { Forge } from "./forge.ts";
import type { Endpoint, Login } from "./token.ts";

/** What is known of a server before its kind is. */
export interface Site {
  /** As a remote or an address gave it, which vouches for nothing. */
  host: string | null;
  /** Its root, as far as a web address tells. */
  guessedRoot: string | null;
  /** `review.forgeUrl`, if that is about this server. */
  configuredRoot: URL | null;
}

export interface Provider {
  /** The value of `review.forge`, and the producer of what is pulled. */
  name: string;
  /** What stands before the number in a pull request's address. */
  route: string;
  /** Whether a repository's path can have more than an owner and a name. */
  hasGroups: boolean;
  /** Matches the names that people give their own servers of this kind. It only decides what is tried first. */
  usualHosts: RegExp;
  /** The variable by which the forge's own program names a repository. */
  repositoryVariable?: string;
  login: Login;
  dialect: Dialect;
  /** The public service that a host belongs to, if it is one of this kind. */
  publicHost(host: string): string | null;
  /** The host that the environment names for this kind. */
  namedHost(env: NodeJS.ProcessEnv): string | null;
  endpoint(site: Site, env: NodeJS.ProcessEnv): Endpoint;
  open(client: Client): Forge | Promise<Forge>;
}

/** A URL, or a host that stands for its https address. Null if the text is neither. */
export function urlOf(text: string | undefined): URL | null {
  const whole = text?.includes("://") ? text : `https://${text ?? ""}`;
  return URL.canParse(whole) ? new URL(whole) : null;
}

/** An address that a token may go to. `setting` is where it came from. */
export function safeUrl(text: string, setting: string): URL {
  const url = urlOf(text);
  if (url && (url.protocol === "https:" || (url.protocol === "http:" && isLoopback(url))))
    return url;
  throw new ReviewError(
    "forge_lookup_failed",
    `${setting} is not an https address: '${withoutCredentials(text)}'`,
    {
      hint: "give one with https://; plain http would expose the token, and serves only on this machine",
    },
  );
}

/** An address without credentials or a last slash, to which a path can be added. */
export function baseOf({ origin, pathname }: URL): string {
  return origin + pathname.replace(/\/+$/, "");
}

/**
 * The root of a server, and whether the user named it: by `review.forgeUrl`, or by the first of
 * `variables` that is about this host.
 */
export function rootOf(
  { host, guessedRoot, configuredRoot }: Site,
  variables: readonly [name: string, value: string | undefined][],
): { root: URL; isNamed: boolean } {
  if (configuredRoot) return { root: configuredRoot, isNamed: true };
  const [name, value] =
    variables.find(([, text]) => {
      const url = urlOf(text);
      return url && (host === null || host === url.host || host === url.hostname);
    }) ?? [];
  if (name && value) return { root: safeUrl(value, name), isNamed: true };
  const root = urlOf(guessedRoot ?? host ?? undefined);
  if (root) return { root, isNamed: false };
  throw new ReviewError("forge_lookup_failed", "nothing says where the forge is", {
    hint: "run `git config review.forgeUrl URL`, with the address of its front page",
  });
}

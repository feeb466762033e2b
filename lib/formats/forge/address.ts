// The ways in which people and remotes name a repository and a pull request.
import { ReviewError } from "../../core/error.ts";

export interface RepositoryAddress {
  /** Null if the text did not say. */
  host: string | null;
  /** `OWNER/NAME`, with any groups above it. In a web address, the server's own path may come first. */
  repository: string;
  /** Set if the text was a web address. */
  origin?: string;
  /** What stood before the number in a pull request's address, which tells the forge: `pull` in `/pull/7`. */
  route?: string;
}

export type Selector = { number: number; address: RepositoryAddress | null } | { branch: string };

const HOST = /^(?!-)[\w.-]+(:\d+)?$/;
const isSegment = (text: string) => /^(?!\.+$)[\w.-]+$/.test(text);

function addressOf(host: string | null, path: string): RepositoryAddress | null {
  const repository = path.replace(/^\/|(\.git)?\/?$/g, "");
  const segments = repository.split("/");
  if (segments.length < 2 || !segments.every(isSegment)) return null;
  if (host !== null && !HOST.test(host)) return null;
  return { host: host?.toLowerCase() ?? null, repository };
}

/** The host and repository in a remote's address. Null for one that names none, such as a path. */
export function parseRemoteUrl(text: string): RepositoryAddress | null {
  if (!text.includes("://")) {
    const [, host, path = ""] = /^(?:[^@/]+@)?([^:/]{2,}):(.+)$/.exec(text) ?? [];
    return host === undefined ? null : addressOf(host, path);
  }
  if (!URL.canParse(text)) return null;
  const { protocol, origin, host, hostname, pathname } = new URL(text);
  // The port of SSH says nothing of where the API is.
  if (!protocol.startsWith("http")) return addressOf(hostname, pathname);
  const address = addressOf(host, pathname);
  return address && { ...address, origin };
}

/** `OWNER/NAME`, `HOST/OWNER/NAME` or a URL. Only the forge can tell whether that `HOST` is a group. */
export function parseRepository(text: string): RepositoryAddress {
  const [, host = null, path = text] = /^([^/]+)\/([^/]+\/.+)$/.exec(text) ?? [];
  const address = addressOf(host, path) ?? parseRemoteUrl(text);
  if (address) return address;
  throw new ReviewError("usage", `'${withoutCredentials(text)}' names no repository`, {
    hint: "give OWNER/NAME, or HOST/OWNER/NAME",
  });
}

/** A number, a URL, `OWNER/NAME#NUMBER` or a branch. */
export function parseSelector(text: string): Selector {
  const [, page, route = "", serial] =
    /^(https?:\/\/[^?#]+?)(?:\/-)?\/(pulls?|merge_requests)\/([1-9]\d{0,9})(?:[/?#].*)?$/.exec(
      text,
    ) ?? [];
  if (page !== undefined)
    return { number: Number(serial), address: { ...parseRepository(page), route } };
  const [, before, digits] = /^(?:(.+\/.+)[#!]|[#!])?([1-9]\d{0,9})$/.exec(text) ?? [];
  if (digits !== undefined)
    return { number: Number(digits), address: before ? parseRepository(before) : null };
  if (!/^-|^#?\d*$|:\/\/|\s/.test(text)) return { branch: text };
  throw new ReviewError("usage", `'${withoutCredentials(text)}' names no pull request`, {
    hint: "give its number, its URL or its branch",
  });
}

/** A host without its port. */
export const hostnameOf = (host: string) => host.replace(/:\d+$/, "");

export function withoutCredentials(text: string): string {
  return text.replace(/\/\/[^/]*@/, "//");
}

export function isLoopback({ hostname }: URL): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
}

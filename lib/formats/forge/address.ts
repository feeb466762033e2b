// The ways in which people and remotes name a repository and a pull request.
import { ReviewError } from "../../core/error.ts";

export interface RepositoryAddress {
  /** Null if the text did not say. */
  host: string | null;
  /** `OWNER/NAME` */
  repository: string;
}

export type Selector = { number: number; address: RepositoryAddress | null } | { branch: string };

const NAME = /^(?!\.+\/)[\w.-]+\/(?!\.+$)[\w.-]+$/;
const HOST = /^[\w.-]+(:\d+)?$/;

function addressOf(host: string | null, path: string): RepositoryAddress | null {
  const repository = path.replace(/^\/|(\.git)?\/?$/g, "");
  if (!NAME.test(repository) || (host !== null && !HOST.test(host))) return null;
  return {
    host: host?.toLowerCase().replace(/^(www|ssh)\.(?=github\.com$)/, "") ?? null,
    repository,
  };
}

/** The host and repository in a remote's address. Null for one that names none, such as a path. */
export function parseRemoteUrl(text: string): RepositoryAddress | null {
  if (!text.includes("://")) {
    const [, host, path = ""] = /^(?:[^@/]+@)?([^:/]{2,}):(.+)$/.exec(text) ?? [];
    return host === undefined ? null : addressOf(host, path);
  }
  if (!URL.canParse(text)) return null;
  const { protocol, host, hostname, pathname } = new URL(text);
  // The port of SSH says nothing of where the API is.
  return addressOf(protocol.startsWith("http") ? host : hostname, pathname);
}

/** `OWNER/NAME`, `HOST/OWNER/NAME` or a URL. */
export function parseRepository(text: string): RepositoryAddress {
  const [, host = null, path = text] = /^([^/]+)\/([^/]+\/[^/]+)$/.exec(text) ?? [];
  const address = addressOf(host, path) ?? parseRemoteUrl(text);
  if (address) return address;
  throw new ReviewError("usage", `'${withoutCredentials(text)}' names no repository`, {
    hint: "give OWNER/NAME, or HOST/OWNER/NAME",
  });
}

/** A number, a URL, `OWNER/NAME#NUMBER` or a branch. */
export function parseSelector(text: string): Selector {
  const [, before, digits] =
    /^(?:(.+\/.+)#|#)?([1-9]\d{0,9})$/.exec(text) ??
    /^(https?:\/\/[^/]+\/[^/]+\/[^/]+)\/pull\/([1-9]\d{0,9})(?:[/?#].*)?$/.exec(text) ??
    [];
  if (digits !== undefined)
    return { number: Number(digits), address: before ? parseRepository(before) : null };
  if (!/^-|^#?\d*$|:\/\/|\s/.test(text)) return { branch: text };
  throw new ReviewError("usage", `'${withoutCredentials(text)}' names no pull request`, {
    hint: "give its number, its URL or its branch",
  });
}

function withoutCredentials(text: string): string {
  return text.replace(/\/\/[^/]*@/, "//");
}

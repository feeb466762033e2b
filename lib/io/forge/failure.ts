// What a failed request means, on any forge.
import { isRecord } from "../../core/collections.ts";
import { option, phrase } from "../../core/text/phrase.ts";
import { ForgeError } from "./forge.ts";
import type { Token } from "./token.ts";

const FIRST_WAIT_SECONDS = 60;
const LONGEST_MESSAGE = 300;

export interface Failure {
  /** Null if no answer came. */
  status: number | null;
  headers: Record<string, string | string[] | undefined>;
  message: string;
}

/** The words of an error's body. Its details are texts, objects, or lists by field, as each endpoint likes. */
export function complaintIn(data: unknown): string {
  if (!isRecord(data)) return "";
  const words = (it: unknown): string => {
    if (Array.isArray(it)) return it.map(words).filter(Boolean).join("; ");
    if (!isRecord(it)) return typeof it === "string" ? it.trim() : "";
    if (it.message ?? it.field) return words(it.message ?? it.field);
    return words(Object.entries(it).map(([field, faults]) => `${field} ${words(faults)}`));
  };
  const parts = [data.message, data.errors, data.error_description ?? data.error];
  return parts.map(words).filter(Boolean).join(": ");
}

/** How long the server wants us to wait, or null if the failure is no rate limit. */
export function secondsToWait(
  { status, headers, message }: Failure,
  waitsSoFar: number,
  now: number,
): number | null {
  const isHasty = status === 422 && /submitted too quickly/i.test(message);
  if (status !== 403 && status !== 429 && !isHasty) return null;
  const limit = (name: string) =>
    Number(headers[`x-ratelimit-${name}`] ?? headers[`ratelimit-${name}`]);
  const after = Number(headers["retry-after"]);
  if (after >= 0) return after;
  if (limit("remaining") === 0 && limit("reset") > 0)
    return Math.max(0, Math.ceil(limit("reset") - now / 1000)) + 1;
  const isLimit = isHasty || status === 429 || /rate limit|abuse detection/i.test(message);
  return isLimit ? FIRST_WAIT_SECONDS * 2 ** waitsSoFar : null;
}

/** @param rights what a token needs in order to write */
export function explain(
  { status, message }: Failure,
  writing: boolean,
  { host, token, rights }: { host: string; token: Token; rights: string },
): ForgeError {
  const said = message.replaceAll(token.secret, "***").slice(0, LONGEST_MESSAGE);
  const again = "check the connection, and try again";
  if (status === null) {
    if (!/certificate/i.test(said))
      return new ForgeError("uncertain", writing, `${host} gave no answer: ${said}`, again);
    const hint = "name the certificate of its authority in git's http.sslCAInfo";
    return new ForgeError("blocked", writing, `${host} is not trusted: ${said}`, hint);
  }
  const answer = `${host} answered ${status}${said && `: ${said}`}`;
  const error = (kind: ForgeError["kind"], hint?: ConstructorParameters<typeof ForgeError>[3]) =>
    new ForgeError(kind, writing, answer, hint, status);
  if (status >= 500 || status === 408) return error("uncertain", again);
  if (status < 400)
    return error(
      "blocked",
      "the token follows no redirect; put the new address in the remote or in review.forgeUrl",
    );
  if (status === 401)
    return error("blocked", `the token from ${token.source} is wrong or has expired; renew it`);
  if (status !== 403 && status !== 404) return error("refused");
  return error(
    status === 403 ? "blocked" : "missing",
    writing
      ? `the token from ${token.source} may be read-only; use one with ${rights}`
      : phrase`check ${option("pr")} and ${option("repo")}, and that the token from ${token.source} may read the repository`,
  );
}

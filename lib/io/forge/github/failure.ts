// What GitHub's failures mean.
import * as z from "zod/mini";
import { option, phrase } from "../../../core/text/phrase.ts";
import { ForgeError, pendingReview } from "../forge.ts";
import type { Token } from "./token.ts";

const FIRST_WAIT_SECONDS = 60;
const LONGEST_MESSAGE = 300;

export interface Failure {
  /** Null if no answer came. */
  status: number | null;
  headers: Record<string, string | number | undefined>;
  message: string;
}

const Detail = z.object({ field: z.optional(z.string()), message: z.optional(z.string()) });
const Complaint = z.object({
  message: z.optional(z.string()),
  errors: z.optional(z.array(z.union([z.string(), Detail]))),
});

/** The words of an error's body. Its details are strings on some endpoints, and objects on others. */
export function complaintIn(data: unknown): string {
  const { message, errors = [] } = Complaint.safeParse(data).data ?? {};
  const details = errors.map((it) => (typeof it === "string" ? it : (it.message ?? it.field)));
  return [message, details.filter(Boolean).join("; ")].filter(Boolean).join(": ");
}

/** How long GitHub wants us to wait, or null if the failure is no rate limit. */
export function secondsToWait(
  { status, headers, message }: Failure,
  waitsSoFar: number,
  now: number,
): number | null {
  const isHasty = status === 422 && /submitted too quickly/i.test(message);
  if (status !== 403 && status !== 429 && !isHasty) return null;
  const [after, reset] = [Number(headers["retry-after"]), Number(headers["x-ratelimit-reset"])];
  if (after >= 0) return after;
  if (String(headers["x-ratelimit-remaining"]) === "0" && reset > 0)
    return Math.max(0, Math.ceil(reset - now / 1000)) + 1;
  const isLimit = isHasty || status === 429 || /rate limit|abuse detection/i.test(message);
  return isLimit ? FIRST_WAIT_SECONDS * 2 ** waitsSoFar : null;
}

export function explain(
  failure: Failure,
  writing: boolean,
  host: string,
  token: Token,
): ForgeError {
  const { status } = failure;
  const said = failure.message.replaceAll(token.secret, "***").slice(0, LONGEST_MESSAGE);
  const answer = `${host} answered ${status}${said && `: ${said}`}`;
  if (status === null || status >= 500 || status === 408) {
    const message = status === null ? `${host} gave no answer: ${said}` : answer;
    return new ForgeError("uncertain", writing, message, "check the connection, and try again");
  }
  if (status === 401) {
    const hint = `the token from ${token.source} is wrong or has expired; renew it`;
    return new ForgeError("blocked", writing, answer, hint);
  }
  if (status === 403 || status === 404) {
    const hint = writing
      ? `the token from ${token.source} may be read-only, as in a workflow run from a fork; use one with the permission "pull-requests: write"`
      : phrase`check ${option("pr")} and ${option("repo")}, and that the token from ${token.source} may read the repository`;
    return new ForgeError(status === 403 ? "blocked" : "missing", writing, answer, hint);
  }
  if (/pending review/i.test(said)) return pendingReview();
  return new ForgeError(
    /your own pull request/i.test(said) ? "own-verdict" : "refused",
    writing,
    answer,
  );
}

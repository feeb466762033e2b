// All that the engine knows of a forge.
import { ReviewError } from "../../core/error.ts";
import type {
  Abilities,
  ForgeComment,
  ForgeDiff,
  ForgePlace,
  ForgeReview,
  PullRequest,
  Resolution,
} from "../../core/forge/model.ts";
import type { Verdict } from "../../core/review/event.ts";
import type { Sentence } from "../../core/text/phrase.ts";

/** One server, seen with one token. Lists are whole, however many pages they take. */
export interface Forge {
  /** Stored with whatever is pulled, as its producer. */
  readonly name: string;
  readonly host: string;
  readonly abilities: Abilities;
  /** The login of the token's owner, or null if the forge does not say. */
  viewer(): Promise<string | null>;
  pullRequest(repository: string, number: number): Promise<PullRequest>;
  /** The open pull requests from branches of this name: those of some repositories' owners, or anybody's. */
  pullRequestsFrom(
    repository: string,
    branch: string,
    sources?: readonly string[],
  ): Promise<ListedPullRequest[]>;
  /** A text that names the pull request, this server included, to `parseSelector`. */
  selectorOf(repository: string, number: number): string;
  discussion(pullRequest: PullRequest): Discussion;
  /** Waits until a write whose answer was lost would show in a list, and longer for each later `look`. */
  settle(look?: number): Promise<void>;
}

export interface ListedPullRequest {
  number: number;
  head: string;
}

/** What is said on one pull request. No write is repeated if it may have gone through. */
export interface Discussion {
  diff(): Promise<ForgeDiff>;
  /** Every comment and reply that all readers can see. */
  forgeComments(): Promise<ForgeComment[]>;
  forgeReviews(): Promise<ForgeReview[]>;
  /** Whether each thread is resolved, by the id of its first comment. */
  resolutions(): Promise<Map<string, Resolution>>;
  /** Whether a review's author is a person, and a member whose verdict counts on the forge. */
  mayJudge(forgeReview: ForgeReview): Promise<boolean>;
  /** Opens a thread, or without a target comments on the whole. */
  comment(target: ForgePlace | null, body: string): Promise<ForgeComment>;
  /** Only for a comment that `takesReplies`. */
  reply(first: ForgeComment, body: string): Promise<ForgeComment>;
  edit(forgeComment: ForgeComment, body: string): Promise<void>;
  remove(forgeComment: ForgeComment): Promise<void>;
  /** Posts a text with a verdict, and up to `batchSize` comments on lines. Readers see all or none. */
  submit(batch: NewForgeReview): Promise<ForgeReview>;
  resolve(thread: string, resolved: boolean): Promise<void>;
}

export interface NewForgeReview {
  verdict: Verdict | null;
  body: string;
  comments: { target: ForgePlace; body: string }[];
}

/**
 * - `refused`: not this request, though another may do
 * - `unsupported`: the forge cannot do this, or not for this account, so it is left to words
 * - `missing`: no such thing, for this token
 * - `blocked`: no write will do until the user acts
 * - `uncertain`: there was no clear answer, so a write may have gone through
 */
export type FailureKind = "refused" | "unsupported" | "missing" | "blocked" | "uncertain";

export class ForgeError extends ReviewError {
  readonly kind: FailureKind;
  /** That of the HTTP answer, if there was one. */
  readonly status: number | undefined;

  constructor(
    kind: FailureKind,
    writing: boolean,
    message: string,
    hint?: Sentence,
    status?: number,
  ) {
    super(writing ? "post_failed" : "forge_lookup_failed", message, { hint });
    this.kind = kind;
    this.status = status;
  }
}

export function isForgeFailure(error: unknown, ...kinds: FailureKind[]): error is ForgeError {
  return error instanceof ForgeError && kinds.includes(error.kind);
}

/** For `catch`: gives a forge's failure as a value, and lets any other through. */
export function forgeFailure(error: unknown): ForgeError {
  if (error instanceof ForgeError) return error;
  throw error;
}

/** For `catch`: null in place of a forge's failure, for an answer that we can do without. */
export function orNull(error: unknown): null {
  forgeFailure(error);
  return null;
}

/** For `catch`: a write's answer with one of these statuses means something else than it usually does. */
export function meaning(statuses: readonly number[], kind: FailureKind, hint?: Sentence) {
  return (error: unknown): never => {
    const { status, message } = forgeFailure(error);
    throw statuses.includes(status ?? 0)
      ? new ForgeError(kind, true, message, hint, status)
      : error;
  };
}

/**
 * For `catch`, around what a write must read first. The failure is then neither a refusal of the write,
 * nor one after which it may have gone through.
 */
export function beforeWriting(error: unknown): never {
  const { kind, message, hint } = forgeFailure(error);
  throw new ForgeError(kind === "blocked" ? kind : "missing", true, message, hint);
}

export function pendingReview(): ForgeError {
  return new ForgeError(
    "blocked",
    true,
    "you have a pending review on this pull request, which blocks other comments",
    "submit or discard it on the pull request's page, then post again",
  );
}

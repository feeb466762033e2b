// All that the actions know of a forge.
import { ReviewError } from "../../core/error.ts";
import type {
  ForgeComment,
  ForgeDiff,
  ForgePlace,
  ForgeReview,
  PullRequest,
  Resolution,
} from "../../core/forge/model.ts";
import type { Verdict } from "../../core/review/event.ts";
import type { Sentence } from "../../core/text/phrase.ts";

/** One host, seen with one token. Lists are whole, however many pages they take. */
export interface Forge {
  /** Stored with whatever is pulled, as its producer. */
  readonly name: string;
  readonly host: string;
  /** The most bytes that a body may have. */
  readonly bodyLimit: number;
  /** The login of the token's owner, or null if the forge does not say. */
  viewer(): Promise<string | null>;
  pullRequest(repository: string, number: number): Promise<PullRequest>;
  /** The open pull requests from branches of this name: those of one owner, or anybody's. */
  pullRequestsFrom(repository: string, branch: string, owner?: string): Promise<PullRequest[]>;
  discussion(pullRequest: PullRequest): Discussion;
  /** Waits until a write whose answer was lost would show in a list. */
  settle(): Promise<void>;
}

/** What is said on one pull request. No write is repeated if it may have gone through. */
export interface Discussion {
  diff(): Promise<ForgeDiff>;
  /** Every comment and reply that others can see. */
  forgeComments(): Promise<ForgeComment[]>;
  forgeReviews(): Promise<ForgeReview[]>;
  /** Whether each thread is resolved, by the id of its first comment. */
  resolutions(): Promise<Map<string, Resolution>>;
  /** Opens a thread, or without a spot comments on the whole. */
  comment(spot: ForgePlace | null, body: string): Promise<ForgeComment>;
  reply(first: ForgeComment, body: string): Promise<ForgeComment>;
  edit(forgeComment: ForgeComment, body: string): Promise<void>;
  /** Posts comments on lines together with a verdict, all or none. */
  submit(batch: NewForgeReview): Promise<ForgeReview>;
  resolve(thread: string, resolved: boolean): Promise<void>;
}

export interface NewForgeReview {
  verdict: Verdict | null;
  body: string;
  comments: { spot: ForgePlace; body: string }[];
}

/**
 * - `refused`: not this request, though another may do
 * - `own-verdict`: nobody may judge their own pull request
 * - `missing`: no such thing, for this token
 * - `blocked`: no write will do until the user acts
 * - `uncertain`: there was no clear answer, so a write may have gone through
 */
export type FailureKind = "refused" | "own-verdict" | "missing" | "blocked" | "uncertain";

export class ForgeError extends ReviewError {
  readonly kind: FailureKind;

  constructor(kind: FailureKind, writing: boolean, message: string, hint?: Sentence) {
    super(writing ? "post_failed" : "forge_lookup_failed", message, { hint });
    this.kind = kind;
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

export function pendingReview(): ForgeError {
  return new ForgeError(
    "blocked",
    true,
    "you have a pending review on this pull request, which blocks other comments",
    "submit or discard it on the pull request's page, then post again",
  );
}

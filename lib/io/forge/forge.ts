// All that the actions know of a forge.
import { ReviewError } from "../../core/error.ts";
import type {
  ForgeDiff,
  PullRequest,
  Remark,
  Resolution,
  Spot,
  Submission,
} from "../../core/forge/model.ts";
import type { Verdict } from "../../core/review/event.ts";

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
  remarks(): Promise<Remark[]>;
  submissions(): Promise<Submission[]>;
  /** By the id of each thread's first remark. */
  resolutions(): Promise<Map<string, Resolution>>;
  /** Opens a thread, or without a spot comments on the whole. */
  comment(spot: Spot | null, body: string): Promise<Remark>;
  reply(first: Remark, body: string): Promise<Remark>;
  edit(remark: Remark, body: string): Promise<void>;
  /** Posts comments on lines together with a verdict, all or none. */
  submit(batch: Batch): Promise<Submission>;
  resolve(thread: string, resolved: boolean): Promise<void>;
}

export interface Batch {
  verdict: Verdict | null;
  body: string;
  comments: { spot: Spot; body: string }[];
}

/**
 * - `refused`: not this request, though another may do
 * - `own-verdict`: nobody may judge their own pull request
 * - `missing`: no such thing, for this token
 * - `blocked`: no write will do until the user acts
 * - `uncertain`: there was no clear answer, so a write may have gone through
 */
export type Trouble = "refused" | "own-verdict" | "missing" | "blocked" | "uncertain";

export class ForgeError extends ReviewError {
  readonly trouble: Trouble;

  constructor(trouble: Trouble, writing: boolean, message: string, hint?: string) {
    super(writing ? "post_failed" : "forge_lookup_failed", message, { hint });
    this.trouble = trouble;
  }
}

export function isTrouble(error: unknown, ...troubles: Trouble[]): error is ForgeError {
  return error instanceof ForgeError && troubles.includes(error.trouble);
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

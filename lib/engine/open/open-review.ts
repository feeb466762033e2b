import type { Source } from "../../core/changeset/changeset.ts";
import type { Review } from "../../core/review/review.ts";
import type { StoredEntry } from "../../formats/store/stored-review.ts";
import type { Repository } from "../../io/git/repository.ts";
import type { SeriesCommit } from "../../io/git/series.ts";
import type { StoredReview } from "../../io/store/read.ts";
import type { Branch } from "../code/branches.ts";
import type { Code } from "../code/code.ts";

/** A review together with some code: all that it takes to place its notes there, or to add one. */
export interface ReviewOnCode {
  repo: Repository;
  id: string;
  /** Null until the first write. */
  review: Review | null;
  /** Of a review that is yet to start: the branch's closed or landed one, if the branch has no new work since. */
  follows?: string;
  /** What the review is about now. A write records it if it differs from the review's. */
  source: Source;
  /** The review's own code, or any other two snapshots: see `codeBetween`. */
  code: Code;
  /** Set if `code` is that of one commit: see `onCommit`. `whole` is the review's own code. */
  inCommit?: { commit: SeriesCommit; whole: Code } | undefined;
}

/** A review as a command has opened it, on its own code. */
export interface OpenReview extends ReviewOnCode {
  stored: StoredReview;
  branch: Branch | null;
  /** What `post-rewrite` has just reported, for the next version to record. */
  rewrites?: Record<string, string> | undefined;
  /**
   * Set if unrelated branches share the review's id: the events that are about this one. `review` is folded
   * from those alone, and a new event follows only them.
   */
  own?: readonly StoredEntry[] | undefined;
}

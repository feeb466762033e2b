import type { Author, Provenance } from "../core/review/event.ts";
import type { RepositoryLocation } from "../io/git/repository.ts";

export interface RepositoryOptions extends RepositoryLocation {
  /** Hears of whatever was skipped or assumed on the way. */
  onWarning?: ((message: string) => void) | undefined;
}

export interface ReadOptions extends RepositoryOptions {
  /** A review's id or a branch. Defaults to the current branch. */
  review?: string | undefined;
  /** Looks at the branch's tip or the index, not at the files on disk. */
  view?: "committed" | "staged" | undefined;
}

export interface WriteOptions extends ReadOptions {
  /** Fails with `revision_conflict` unless the review is at this revision. */
  revision?: number | undefined;
  /** Fails with `revision_conflict` unless the code has this fingerprint. */
  fingerprint?: string | undefined;
  /** Defaults to git's identity. */
  author?: Author | undefined;
  /** Defaults to `GIT_REVIEW_PROVENANCE`, then to `human`. */
  provenance?: Provenance["kind"] | undefined;
  /** The program that speaks. Defaults to `GIT_REVIEW_PRODUCER`. */
  producer?: string | undefined;
}

import type { Seen } from "../core/review/draft.ts";
import type { Author, Provenance } from "../core/review/event.ts";
import { type Sentence, spell, type Spelling } from "../core/text/phrase.ts";
import type { RepositoryLocation } from "../io/git/repository.ts";

export interface RepositoryOptions extends RepositoryLocation {
  /** Is told of whatever was skipped or assumed on the way. */
  onWarning?: ((message: string) => void) | undefined;
  /** @internal How warnings name actions and options. Defaults to the command line's terms. */
  spelling?: Spelling | undefined;
}

export interface ReadOptions extends RepositoryOptions {
  /** A review's id or a branch. Defaults to the current branch. */
  review?: string | undefined;
  /** Looks at the branch's tip or the index, not at the files on disk. */
  view?: "committed" | "staged" | undefined;
  /** An editor's unsaved text, by path from the root. It is read in place of those files on disk. */
  unsaved?: ReadonlyMap<string, string> | undefined;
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
  /** Signs what is written in the author's name, with their SSH key. Defaults to `review.sign`. */
  sign?: boolean | undefined;
}

/** For a read whose answer depends on who asks. */
export type ReaderOptions = ReadOptions & Pick<WriteOptions, "author" | "provenance" | "producer">;

/** For an action that can look at one commit of a review. */
export interface CommitOptions {
  /** That commit's diff and line numbers: its position from 1, a revision, or the start of its change id. */
  commit?: number | string | undefined;
}

/** For an action about one file, from a front end that has the file on its screen. */
export interface SeenOptions {
  /** Fails with `revision_conflict` unless the file is still as it was shown. Other files may have changed. */
  seen?: Seen | undefined;
}

export function warn({ onWarning, spelling }: RepositoryOptions, warning: Sentence): void {
  onWarning?.(spell(warning, spelling));
}

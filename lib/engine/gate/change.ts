import { unique } from "../../core/collections.ts";
import { once } from "../../core/memoize.ts";
import type { RecordedChange } from "../../core/review/event.ts";
import { changedFiles, type CommitRange, readCommits } from "../../io/git/changes.ts";
import { hasCommit } from "../../io/git/history.ts";
import { carriesBothWays, treeOf } from "../../io/git/replay.ts";
import type { Repository } from "../../io/git/repository.ts";
import type { OpenReview } from "../open/open-review.ts";

type Earlier = Pick<RecordedChange, "base" | "tree" | "files">;

/** The change between two commits that this clone has. Git is asked each thing about it once. */
export class Change implements CommitRange {
  readonly base: string | null;
  readonly head: string;
  readonly files = once(() => changedFiles(this.#repo, this));
  readonly #repo: Repository;
  readonly #carried = new Map<string, Promise<boolean>>();

  constructor(repo: Repository, { base, head }: CommitRange) {
    this.#repo = repo;
    this.base = base;
    this.head = head;
  }

  /** A review's committed work. Null for the index or a patch, and where this clone lacks the code. */
  static of({ repo, source, code }: OpenReview): Change | null {
    if (code.missing || code.head === null || source.kind === "staged") return null;
    return new Change(repo, { base: code.base, head: code.head });
  }

  /** What a verdict keeps of it. */
  async record(): Promise<RecordedChange> {
    const [{ files, paths }, tree, commits] = await Promise.all([
      this.files(),
      treeOf(this.#repo, this.head),
      readCommits(this.#repo, [this.head], this.base),
    ]);
    const authors = unique([...commits.values()].map(({ authorEmail }) => authorEmail)).sort();
    return { base: this.base, tree, files, paths, authors };
  }

  /** Whether it is an earlier change, perhaps on another base. Null if that takes a base that is not here. */
  async is(earlier: Earlier): Promise<boolean | null> {
    const repo = this.#repo;
    if ((await this.files()).files === earlier.files) return true;
    if (earlier.base !== null && !(await hasCommit(repo, earlier.base))) return null;
    const [then, now] = await Promise.all([treeOf(repo, earlier.base), treeOf(repo, this.base)]);
    if (then === now) return false;
    const key = `${then} ${earlier.tree}`;
    const carried =
      this.#carried.get(key) ??
      treeOf(repo, this.head).then((tree) =>
        carriesBothWays(repo, [then, earlier.tree], [now, tree]),
      );
    this.#carried.set(key, carried);
    return carried;
  }
}

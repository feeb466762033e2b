import type { ChangedFile } from "../../core/changeset/changeset.ts";
import { textContent } from "../../core/changeset/content.ts";
import { once } from "../../core/memoize.ts";
import { eventsOf } from "../../core/review/fold.ts";
import type { Review } from "../../core/review/review.ts";
import { type CommitMark, MESSAGE_PATH } from "../../core/series/commit.ts";
import { markCommit } from "../../core/series/mark-commit.ts";
import type { Rewrites } from "../../core/series/pair-commits.ts";
import { isAncestor } from "../../io/git/history.ts";
import { patchesOfRanges } from "../../io/git/range-diffs.ts";
import { remerged, treeOf } from "../../io/git/replay.ts";
import { objectId, type Repository } from "../../io/git/repository.ts";
import { readSeriesCommits, type SeriesCommit } from "../../io/git/series.ts";
import { Snapshot } from "../../io/git/snapshot.ts";
import { type Branch, tipOf } from "../code/branches.ts";
import { exactFiles } from "../code/change-id.ts";
import { type Code, codeBetween } from "../code/code.ts";
import type { ReviewOnCode } from "../open/open-review.ts";

/** A commit with what it changes. */
export interface DiffedCommit extends SeriesCommit {
  files: ChangedFile[];
  mark: CommitMark;
}

/** The commits of a change, the oldest first. */
export interface Series {
  commits: SeriesCommit[];
  /** The same with their diffs, which are read once, when first needed. */
  diffed(): Promise<DiffedCommit[]>;
}

const known = new WeakMap<Code, Promise<Series>>();

/** The commits of a review's code. A patch and the index have none, nor has code that this clone lacks. */
export function seriesOf(open: ReviewOnCode & { branch?: Branch | null }): Promise<Series> {
  const code = open.inCommit?.whole ?? open.code.original ?? open.code;
  const series = known.get(code) ?? readWhole({ ...open, code });
  known.set(code, series);
  return series;
}

async function readWhole({ repo, code, branch }: Parameters<typeof seriesOf>[0]): Promise<Series> {
  const { base, head, missing } = code;
  if (missing || head === null) return seriesFrom(repo, []);
  // A HEAD that is detached inside the branch does not end its series.
  const tip = branch && repo.refs.current === null ? tipOf(repo, branch) : null;
  return readSeries(repo, base, tip && (await isAncestor(repo, head, tip)) ? tip : head);
}

export async function readSeries(repo: Repository, base: string | null, head: string) {
  return seriesFrom(repo, await readSeriesCommits(repo, base, head));
}

function seriesFrom(repo: Repository, commits: SeriesCommit[]): Series {
  return { commits, diffed: once(() => withDiffs(repo, commits)) };
}

/** Diffs the commits in one process, and each merge in a few of its own. */
export async function withDiffs(
  repo: Repository,
  commits: readonly SeriesCommit[],
): Promise<DiffedCommit[]> {
  const ranges = await Promise.all(
    commits.map(async ({ tree, view: { parents } }) =>
      parents.length > 1 ? null : ([await treeOf(repo, parents[0] ?? null), tree] as const),
    ),
  );
  const patchOf = await patchesOfRanges(
    repo,
    ranges.filter((range) => range !== null),
  );
  const diffed: DiffedCommit[] = [];
  for (const [at, commit] of commits.entries()) {
    const range = ranges[at];
    const patch = range ? patchOf(range) : await (await codeOfCommit(repo, commit)).patch();
    const files = exactFiles(patch);
    diffed.push({ ...commit, files, mark: markCommit(commit.view, commit.identity, files) });
  }
  return diffed;
}

/**
 * One commit's change. A merge's is what its author made of git's own merge. The message can be read on
 * the new side as `COMMIT_MSG`, unless the commit has such a file.
 */
export async function codeOfCommit(
  repo: Repository,
  { view: { id, parents, message } }: SeriesCommit,
  files = new Snapshot(repo, id),
): Promise<Code> {
  const text = textContent(objectId(repo, "blob", Buffer.from(message)), message);
  files.unread.set(MESSAGE_PATH, text);
  const old =
    parents.length > 1 ? await remerged(repo, id, parents) : new Snapshot(repo, parents[0] ?? null);
  return codeBetween(repo, old, files);
}

/** Whether `path` stands for the message in this commit's code. */
export async function isMessage({ new: files }: Code, path: string | null | undefined) {
  return path === MESSAGE_PATH && files instanceof Snapshot && !(await files.entry(path));
}

export function rewritesIn(review: Review | null): Rewrites {
  const versions = eventsOf(review?.events ?? [], "version");
  return new Map(versions.flatMap(({ rewrites = {} }) => Object.entries(rewrites)));
}

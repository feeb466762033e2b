// The commits of an earlier round, beside today's.
import { ReviewError } from "../../core/error.ts";
import type { Speaker } from "../../core/review/speaker.ts";
import { type CommitMark, MESSAGE_PATH } from "../../core/series/commit.ts";
import { pairCommits } from "../../core/series/pair-commits.ts";
import { hasCommit } from "../../io/git/history.ts";
import { readCommit } from "../../io/git/series.ts";
import { type Change, Snapshot } from "../../io/git/snapshot.ts";
import type { OpenReview } from "../open/open-review.ts";
import { type Earlier, lackingVersion, requireVersion, type Since } from "../rounds/earlier.ts";
import { readSeries, rewritesIn, seriesOf } from "./series.ts";
import { fileState, progressInCommit, progressOf } from "./viewed-commits.ts";

export interface EarlierSeries {
  marks: CommitMark[];
  /** By the id of each of today's commits that is not new. */
  predecessors: Map<string, CommitMark>;
}

/** The commits that a version began with, or each as the reader last viewed it. */
export async function earlierSeries(
  open: OpenReview,
  since: Since,
  reader: Speaker | null,
): Promise<EarlierSeries> {
  const [marks, now] = await Promise.all([
    since === "viewed"
      ? progressOf(open, reader).then(({ readings }) => readings.map(({ mark }) => mark))
      : marksAt(open, since),
    seriesOf(open).then((series) => series.diffed()),
  ]);
  const pairs = pairCommits(
    marks,
    now.map(({ mark }) => mark),
    rewritesIn(open.review),
  );
  return { marks, predecessors: new Map([...pairs].map(([before, { id }]) => [id, before])) };
}

async function marksAt(open: OpenReview, number: number): Promise<CommitMark[]> {
  const version = requireVersion(open, number);
  const { base, head } = version;
  if (head === null || head === base) return [];
  if (!(await hasCommit(open.repo, head)))
    throw lackingVersion(open, { ...version, uncommitted: false });
  return (await (await readSeries(open.repo, base, head)).diffed()).map(({ mark }) => mark);
}

/** The commit that the review is open on, as it was then. Its `message` is empty if it is new, or unread. */
export async function earlierCommit(
  open: OpenReview,
  since: Since,
  reader: Speaker | null,
): Promise<Earlier & { message: string }> {
  const { repo, code } = open;
  const progress = await progressInCommit(open, reader);
  if (!progress) throw new ReviewError("internal", "the review is not open on a commit");
  const { view, files, mark } = progress.commit;
  const earlier = { base: code.base, changes: [] as Change[], uncommitted: [], message: "" };
  const [same, lacking]: [string[], string[]] = [[], []];
  const namesOf = (path: string) => [path, files.find((it) => it.path === path)?.oldPath ?? path];
  const changesOf = async (id: string) => {
    const commit = await readCommit(repo, id);
    if (!commit || commit.view.parents.length > 1 || view.parents.length > 1) return null;
    const base = commit.view.parents[0] ?? null;
    return { base, changes: await new Snapshot(repo, id).changesSince(new Snapshot(repo, base)) };
  };
  const messageOf = async (id: string) => {
    const commit = await readCommit(repo, id);
    if (!commit) lacking.push(MESSAGE_PATH);
    return commit?.view.message ?? "";
  };

  if (since !== "viewed") {
    const before = (await earlierSeries(open, since, reader)).predecessors.get(view.id);
    if (!before) return { ...earlier, same, lacking };
    const message = before.message === mark.message ? view.message : await messageOf(before.id);
    if (before.patch === mark.patch)
      return { ...earlier, message, same: code.changedPaths, lacking };
    const edit = await changesOf(before.id);
    return { ...earlier, ...edit, message, same, lacking: edit ? lacking : code.changedPaths };
  }
  const edits = new Map<string, Awaited<ReturnType<typeof changesOf>>>();
  for (const [path, { commit }] of progress.reading?.files ?? []) {
    const stands = fileState(progress, path) === "viewed";
    if (path === MESSAGE_PATH) earlier.message = stands ? view.message : await messageOf(commit);
    else if (stands) same.push(...namesOf(path));
    else {
      if (!edits.has(commit)) edits.set(commit, await changesOf(commit));
      const changes = edits.get(commit)?.changes;
      if (changes) earlier.changes.push(...changes.filter((it) => namesOf(path).includes(it.path)));
      else lacking.push(path);
    }
  }
  return { ...earlier, same, lacking };
}

// A reader's marks on commits.
import { fileChangeId } from "../../core/changeset/change-id.ts";
import type { Speaker } from "../../core/review/speaker.ts";
import type { ViewedState } from "../../core/review/viewed.ts";
import { type CommitsRead, MESSAGE_PATH } from "../../core/series/commit.ts";
import { sampled } from "../../core/series/mark-commit.ts";
import { pairCommits } from "../../core/series/pair-commits.ts";
import { type Reading, readingsOf } from "../../core/series/readings.ts";
import type { ReviewOnCode } from "../open/open-review.ts";
import { type DiffedCommit, rewritesIn, seriesOf } from "./series.ts";

/** One of today's commits, with how far a reader is with it. */
export interface Progress {
  commit: DiffedCommit;
  reading: Reading | undefined;
  /** The change id of each file and of the message, by path. */
  changeIds: Map<string, string>;
}

export async function progressOf(open: ReviewOnCode, reader: Speaker | null) {
  const readings = readingsOf(open.review?.events ?? [], reader);
  const commits = await (await seriesOf(open)).diffed();
  const pairs = pairCommits(
    readings.map(({ mark }) => mark),
    commits.map(({ mark }) => mark),
    rewritesIn(open.review),
  );
  const bySuccessor = new Map(readings.map((reading) => [pairs.get(reading.mark), reading]));
  const progress = commits.map((commit): Progress => {
    const files = commit.files.map((it) => [it.path, fileChangeId(it).slice(0, 32)] as const);
    const changeIds = new Map([[MESSAGE_PATH, commit.mark.message], ...files]);
    return { commit, reading: bySuccessor.get(commit.mark), changeIds };
  });
  return { progress, readings, dropped: readings.filter(({ mark }) => !pairs.has(mark)) };
}

/** The reader's progress with the commit that the review is open on. */
export async function progressInCommit(open: ReviewOnCode, reader: Speaker | null) {
  const { progress } = await progressOf(open, reader);
  return progress.find(({ commit }) => commit.view.id === open.inCommit?.commit.view.id);
}

export function fileState({ reading, changeIds }: Progress, path: string): ViewedState {
  const mark = reading?.files.get(path);
  return !mark ? "unread" : mark.changeId === changeIds.get(path) ? "viewed" : "changed";
}

/** `viewed` once every file is, and `changed` if any part has since it was marked. */
export function commitState(progress: Progress): ViewedState {
  const { reading, changeIds } = progress;
  const paths = [...changeIds.keys(), ...(reading?.files.keys() ?? [])];
  const states = paths.map((path) => fileState(progress, path));
  if (states.every((state) => state === "viewed")) return "viewed";
  const hasGrown =
    reading?.files.has(MESSAGE_PATH) && reading.mark.patch !== progress.commit.mark.patch;
  return hasGrown || states.includes("changed") ? "changed" : "unread";
}

/**
 * What a `viewed` event must say so that the chosen paths of each commit are marked, or undefined if they
 * are already. A commit's last file takes its message along.
 */
export async function planCommitMarks(
  open: ReviewOnCode,
  reader: Speaker,
  viewed: boolean,
  choose: (progress: Progress) => Iterable<string>,
): Promise<CommitsRead | undefined> {
  const { progress, dropped } = await progressOf(open, reader);
  let isDone = viewed;
  const read = progress.flatMap((it) => {
    const { commit, reading, changeIds } = it;
    const chosen = new Set(choose(it));
    const stands = (path: string) => chosen.has(path) || fileState(it, path) === "viewed";
    const isWhole = viewed && chosen.size > 0 && commit.files.every(({ path }) => stands(path));
    if (isWhole)
      for (const path of [MESSAGE_PATH, ...(reading?.files.keys() ?? [])]) chosen.add(path);
    isDone &&= isWhole || commitState(it) === "viewed";
    const files = [...chosen]
      .map((path) => ({ path, changeId: (viewed && changeIds.get(path)) || null }))
      .filter(({ path, changeId }) => changeId !== (reading?.files.get(path)?.changeId ?? null));
    const { id } = commit.view;
    const mark = isWhole || !reading ? sampled(commit.mark) : undefined;
    return files.length > 0 ? { key: reading?.key ?? id, id, mark, files } : [];
  });
  const forgets = isDone ? dropped.map(({ key }) => key) : [];
  return read.length + forgets.length > 0 ? { read, forgets } : undefined;
}

// Where each thread is shown among an editor's files.
import { lstatSync } from "node:fs";
import { join } from "node:path";
import type { Range } from "vscode-languageserver";
import type { ShownOnDisk } from "../../actions/show-on-disk.ts";
import { memoize, once } from "../../core/memoize.ts";
import { lastPlace, type NoteView } from "../../core/review/view.ts";
import { ONLY_IN_COMMIT } from "../../core/series/commit.ts";
import { commitLabel } from "../../core/text/labels.ts";
import { placeName } from "../../core/text/wording.ts";
import { type Lines, rangeOf } from "./ranges.ts";
import type { WorkTree } from "./work-tree.ts";
import type { TreeFile } from "./work-trees.ts";

export interface Mark {
  note: NoteView;
  /** Null if there is no file at all to show it in. */
  path: string | null;
  range: Range;
  /** For a thread that is not about the lines where it is shown: what it is about. */
  about: string | null;
}

const TOP = rangeOf({ start: null, end: null }, null);

/**
 * A thread is at its code. One without lines today is at the top of its file, and one without a file at the top
 * of the first file that has notes or is changed, as an editor lists only what is in a file.
 */
export function marksOf(tree: WorkTree, { notes, changedPaths }: ShownOnDisk): Mark[] {
  const isFile = memoize((path: string) => isPlainFile(join(tree.root, path)));
  const firstFile = once(() => {
    const noted = new Set(notes.map((note) => lastPlace(note)?.path));
    const likely = [...changedPaths.filter((path) => noted.has(path)), ...noted, ...changedPaths];
    return [...likely, ...tree.openPaths].find((path) => path && isFile(path)) ?? null;
  });
  return notes.map((note) => {
    const { current, code = null } = note.anchor ?? {};
    if (current?.side === "new" && current.start !== null)
      return { note, path: current.path, range: rangeOf(current, code), about: null };
    const own = lastPlace(note)?.path;
    const path = own !== undefined && isFile(own) ? own : firstFile();
    return { note, path, range: TOP, about: subjectOf(note) };
  });
}

/** Whether it is something to fix: an open thread of an open review. */
export function isToFix({ review }: ShownOnDisk, { note }: Mark): boolean {
  return review?.state === "open" && note.status === "open";
}

/** The threads that are shown on some lines of a file, the open ones first. */
export function marksOn({ tree, path }: TreeFile, shown: ShownOnDisk, lines: Lines): Mark[] {
  const isThere = ({ range }: Mark) =>
    range.start.line < lines.end && range.end.line + 1 >= lines.start;
  return marksOf(tree, shown)
    .filter((mark) => mark.path === path && isThere(mark))
    .sort((a, b) => Number(b.note.status === "open") - Number(a.note.status === "open"));
}

function subjectOf(note: NoteView): string {
  const { anchor, message } = note;
  const commit = commitLabel(note);
  if (!anchor && note.lostCommit) return `On a commit; ${commit}`;
  if (!anchor)
    return message ? `On the message of ${commit}` : `On ${commit || "the whole review"}`;
  const { current, origin, candidates, evidence } = anchor;
  if (current?.side === "old") return `On ${placeName(current)} as it was before the change`;
  if (current) return `On all of ${current.path}`;
  const was = `Was on ${placeName(origin)}`;
  if (evidence.method === ONLY_IN_COMMIT) return `${was}, which is only in ${commit}`;
  if (anchor.state === "stale") return `${was}, whose code is gone`;
  return `${was}, now perhaps ${candidates.map(placeName).join(" or ")}`;
}

function isPlainFile(file: string): boolean {
  try {
    return lstatSync(file).isFile();
  } catch {
    return false;
  }
}

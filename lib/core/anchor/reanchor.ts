import type { Excerpt } from "../changeset/content.ts";
import { once } from "../collections.ts";
import { type Anchor, type Candidate, placed, type Placement, unplaced } from "./anchor.ts";
import { mapLines } from "./line-map.ts";
import { similarity, squash, substance } from "./similarity.ts";

/** A range lives on while this share of its letters and digits does. */
const SURVIVING_SHARE = 1 / 3;
/** Less text than this turns up far away by chance. */
const DISTANT_SUBSTANCE = 12;
/** As in git, a file is renamed when half of it is found under the new name. */
const RENAME_SHARE = 0.5;

/** A file as it is now, and as it was. `before` is null for a file that is new. */
export interface FileChange {
  path: string;
  before: readonly string[] | null;
  after: readonly string[];
}

/** Whether reading the other changed files could give a better answer. */
export function needsWiderSearch(placement: Placement): boolean {
  return placement.current === null || placement.edited;
}

/**
 * Places anchors that were all made on one version of one file.
 * @param old that version, or as much of it as is known
 * @param now the file at the same path today, or null if there is none
 * @param others other files that have changed since
 */
export function reanchor(
  anchors: readonly Anchor[],
  old: Excerpt,
  now: FileChange | null,
  others: readonly FileChange[] = [],
): Placement[] {
  const successor = now ?? renamedTo(old.lines, others);
  const map = successor ? mapLines(old.lines, successor.after) : new Int32Array();
  const additions = once(() => [
    ...(successor ? [addedLines(successor, map)] : []),
    ...others
      .filter((file) => file !== successor)
      .map((file) => addedLines(file, mapLines(file.before ?? [], file.after))),
  ]);

  return anchors.map((anchor) => {
    const { side, start, end, text } = anchor;
    if (start === null || end === null || text === null) {
      if (!successor) return unplaced("file-gone");
      const current = { path: successor.path, side, start, end };
      return placed(anchor, current, false, { method: "rename", score: 1 });
    }
    const near =
      successor &&
      follow(anchor, text, successor, map.slice(start - old.start, end + 1 - old.start));
    if (near && near.evidence.score === 1) return near;
    const copies = findCopies(anchor, text, additions());
    const [copy] = copies;
    if (!copy || copies.length > 1) return near ?? unplaced(copy ? "text" : "none", copies);
    const lines = [successor, ...others].find((file) => file?.path === copy.path)?.after ?? [];
    const found = lines.slice((copy.start ?? 1) - 1, copy.end ?? 0).join("\n");
    return placed(anchor, copy, found !== text, copy.evidence);
  });
}

function follow(
  anchor: Anchor,
  text: string,
  file: FileChange,
  targets: Int32Array,
): Placement | null {
  const survivors = targets.filter((target) => target >= 0);
  const [first, last] = [survivors.at(0), survivors.at(-1)];
  if (first === undefined || last === undefined) return null;
  const kept = text.split("\n").filter((_, index) => (targets[index] ?? -1) >= 0);
  if (substance(kept.join("")) < SURVIVING_SHARE * substance(text)) return null;
  const found = file.after.slice(first, last + 1).join("\n");
  const current = { path: file.path, side: anchor.side, start: first + 1, end: last + 1 };
  if (found === text) return placed(anchor, current, false, { method: "diff", score: 1 });
  if (squash(found) === squash(text))
    return placed(anchor, current, true, { method: "white-space", score: 1 });
  const score = Math.min(0.99, Math.round(100 * similarity(text, found)) / 100);
  return placed(anchor, current, true, { method: "similarity", score });
}

/** A file's lines without white space, with null for each that continues an old line. */
function addedLines({ path, after }: FileChange, map: Int32Array) {
  const lines: (string | null)[] = after.map(squash);
  for (const target of map)
    if (target >= 0 && substance(lines[target] ?? "") > 0) lines[target] = null;
  return { path, lines };
}

function findCopies(
  { side }: Anchor,
  text: string,
  files: ReturnType<typeof addedLines>[],
): Candidate[] {
  if (substance(text) < DISTANT_SUBSTANCE) return [];
  const wanted = text.split("\n").map(squash);
  return files.flatMap(({ path, lines }) =>
    [...lines.keys()]
      .filter((at) => wanted.every((line, offset) => lines[at + offset] === line))
      .map((at) => ({
        path,
        side,
        start: at + 1,
        end: at + wanted.length,
        evidence: { method: "text", score: 1 },
      })),
  );
}

function renamedTo(old: readonly string[], others: readonly FileChange[]): FileChange | null {
  const known = new Set(old.map(squash));
  const matches = others.filter(({ before, after }) => {
    const shared = after.filter((line) => known.has(squash(line))).length;
    return before === null && shared >= RENAME_SHARE * Math.max(old.length, after.length);
  });
  return matches.length === 1 ? (matches[0] ?? null) : null;
}

import type { ChangedFile, DiffLine, Hunk, Side } from "../../core/changeset/changeset.ts";
import { groupBy } from "../../core/collections.ts";
import type { VerdictView } from "../../core/review/verdicts.ts";
import type { NoteView } from "../../core/review/view.ts";

/** What the cursor can be on. It takes one line of the screen or several. `at` is a new-side number. */
export type Row = { at: number } & (
  | { kind: "heading" }
  | { kind: "text"; text: string }
  | { kind: "verdict"; verdict: VerdictView }
  /** Hidden lines from `at`. `end` is null while the file's length is unknown. */
  | { kind: "gap"; end: number | null; before: Hunk | null }
  /** An unchanged line is on both sides. A changed one has a neighbour only side by side. */
  | {
      kind: "code";
      old: DiffLine | null;
      new: DiffLine | null;
      /** Its hunk, or its piece of a long one. Null between hunks. */
      piece: Hunk | null;
      /** Whether it has the first changed line of a hunk. */
      startsHunk: boolean;
    }
  /** `alone` if its code is not in the rows above it. */
  | { kind: "thread"; note: NoteView; alone: boolean }
);
export type RowOf<Kind extends Row["kind"]> = Extract<Row, { kind: Kind }>;

/** A file's whole text, with the ranges of it that the reader asked to see. */
export interface Expansion {
  lines: readonly string[];
  spans: readonly (readonly [start: number, end: number])[];
}

/** Git shows this many unchanged lines after a change, unless the file ends first. */
const CONTEXT = 3;
const PIECE = { least: 150, most: 400 };

/** A file's hunks, the noted and expanded lines between them, and each thread under its last line. */
export function codeRows(
  file: ChangedFile | null,
  notes: readonly NoteView[],
  expansion: Expansion | undefined,
  split: boolean,
): Row[] {
  const rows: Row[] = [];
  const known = knownLines(notes, expansion);
  const threads = { old: byLastLine(notes, "old"), new: byLastLine(notes, "new") };
  const next = { old: 1, new: 1 };

  let firstChange: DiffLine | undefined;

  const pass = (side: Side, number: number, at: number) => {
    next[side] = number + 1;
    const ending = threads[side].get(number);
    if (!ending) return;
    for (const note of ending) rows.push({ kind: "thread", at, note, alone: false });
    threads[side].delete(number);
  };
  const addCode = (old: DiffLine | null, now: DiffLine | null, piece: Hunk | null) => {
    const at = now?.new ?? next.new;
    rows.push({ kind: "code", at, old, new: now, piece, startsHunk: (old ?? now) === firstChange });
    if (old?.old) pass("old", old.old, at);
    if (now?.new) pass("new", now.new, at);
  };
  const addHidden = (end: number, before: Hunk | null) => {
    const shift = next.old - next.new;
    const textAt = (number: number) => known.new.get(number) ?? known.old.get(number + shift);
    for (let number = next.new; number <= end; number++) {
      // A row that hides one line may as well show it.
      const isLone = number === next.new && (number === end || textAt(number + 1) !== undefined);
      const text = textAt(number) ?? (isLone ? expansion?.lines[number - 1] : undefined);
      if (text === undefined) continue;
      if (number > next.new)
        rows.push({ kind: "gap", at: next.new, end: number - 1, before: null });
      const line = { kind: "context", old: number + shift, new: number, text } as const;
      addCode(line, line, null);
    }
    if (end >= next.new) rows.push({ kind: "gap", at: next.new, end, before });
  };

  for (const hunk of file?.hunks ?? []) {
    addHidden(hunk.newStart - (hunk.newLines === 0 ? 0 : 1), hunk);
    next.old = hunk.oldStart + (hunk.oldLines === 0 ? 1 : 0);
    next.new = hunk.newStart + (hunk.newLines === 0 ? 1 : 0);
    firstChange = hunk.lines.find(({ kind }) => kind !== "context");
    for (const piece of piecesOf(hunk))
      pairLines(piece.lines, split, (old, now) => addCode(old, now, piece));
  }
  if (mayGoOn(file)) {
    const lastKnown = Math.max(known.last.new, known.last.old + next.new - next.old);
    addHidden(expansion?.lines.length ?? lastKnown, null);
    if (!expansion) rows.push({ kind: "gap", at: next.new, end: null, before: null });
  }
  // No thread may go missing, whatever lines it claims.
  const left = [...threads.old.values(), ...threads.new.values()].flat();
  return rows.concat(left.map((note) => ({ kind: "thread", at: next.new, note, alone: true })));
}

function mayGoOn(file: ChangedFile | null): boolean {
  if (!file) return true;
  if (file.binary || file.status === "added" || file.status === "deleted") return false;
  const last = file.hunks.at(-1)?.lines.slice(-CONTEXT) ?? [];
  return last.every(({ kind }) => kind === "context");
}

/**
 * Cuts a long hunk into pieces that are coloured one at a time. A piece ends at a blank line if it can, as
 * comments rarely have one.
 */
function piecesOf(hunk: Hunk): Hunk[] {
  const { lines, oldStart, oldLines, newLines, section } = hunk;
  if (lines.length <= PIECE.most) return [hunk];
  const pieces: Hunk[] = [];
  const isBreak = (at: number) => lines[at]?.text === "" && lines[at]?.kind !== "removed";
  for (let start = 0, end = 0; start < lines.length; start = end) {
    for (end = start + PIECE.least; end < start + PIECE.most && !isBreak(end);) end++;
    const own = lines.slice(start, end);
    const newStart = own.find((line) => line.new !== null)?.new ?? hunk.newStart;
    pieces.push({ oldStart, oldLines, newStart, newLines, section, lines: own, fingerprint: "" });
  }
  return pieces;
}

/** Side by side, a run of removed lines stands beside the added ones that follow it. */
function pairLines(
  lines: readonly DiffLine[],
  split: boolean,
  add: (old: DiffLine | null, now: DiffLine | null) => void,
): void {
  let removed: DiffLine[] = [];
  let used = 0;
  const flush = () => {
    for (const line of removed.slice(used)) add(line, null);
    [removed, used] = [[], 0];
  };
  for (const line of lines) {
    if (removed.length > 0 && (line.kind === "context" || (line.kind === "removed" && used > 0)))
      flush();
    if (line.kind === "context") add(line, line);
    else if (line.kind === "added") add(removed[used] ? (removed[used++] ?? null) : null, line);
    else if (split) removed.push(line);
    else add(line, null);
  }
  flush();
}

function byLastLine(notes: readonly NoteView[], side: Side) {
  const onSide = notes.filter(({ anchor }) => anchor?.current?.side === side);
  return groupBy(onSide, ({ anchor }) => anchor?.current?.end);
}

/** The lines outside hunks that are shown: those that were expanded, and those that notes bring. */
function knownLines(notes: readonly NoteView[], expansion: Expansion | undefined) {
  const known = { old: new Map<number, string>(), new: new Map<number, string>() };
  const last = { old: 0, new: 0 };
  const add = (side: Side, start: number, lines: readonly string[]) => {
    lines.forEach((text, index) => known[side].set(start + index, text));
    last[side] = Math.max(last[side], start + lines.length - 1);
  };
  for (const { anchor } of notes)
    if (anchor?.current && anchor.code)
      add(anchor.current.side, anchor.code.start, anchor.code.lines);
  for (const [start, end] of expansion?.spans ?? [])
    add("new", start, expansion?.lines.slice(start - 1, end) ?? []);
  return { ...known, last };
}

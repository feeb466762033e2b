import { diffArrays } from "diff";
import type { DiffLine } from "./changeset.ts";

/** Offsets into a line's text, the end excluded. */
export type Span = [start: number, end: number];

const WORDS = /[\p{L}\p{N}\p{M}_]+|[ \t]+|[^]\p{M}*/gu;
const LONGEST_LINE = 2000;
const MOST_EDITS = 60;
/** Lines that share less than this are different lines, and marking their words is only noise. */
const LEAST_SHARED = 0.4;
/** How many added lines are tried as the partner of one that was removed. */
const LOOK_AHEAD = 8;

/** For each line of a hunk, the words that set it apart from the line that it replaces or gives way to. */
export function changedWords(lines: readonly DiffLine[]): Span[][] {
  const spans = lines.map((): Span[] => []);
  const endOf = (kind: DiffLine["kind"], from: number) => {
    while (lines[from]?.kind === kind) from++;
    return from;
  };
  for (let at = endOf("context", 0); at < lines.length; at = endOf("context", at)) {
    const firstAdded = endOf("removed", at);
    const end = endOf("added", firstAdded);
    for (let next = firstAdded; at < firstAdded; at++) {
      for (let partner = next; partner < Math.min(end, next + LOOK_AHEAD); partner++) {
        const found = compareWords(lines[at]?.text ?? "", lines[partner]?.text ?? "");
        if (!found) continue;
        [spans[at], spans[partner]] = found;
        next = partner + 1;
        break;
      }
    }
    at = end;
  }
  return spans;
}

/** The changed words of both lines. Null if the lines are too different, or too long to compare. */
function compareWords(before: string, after: string): [Span[], Span[]] | null {
  if (Math.max(before.length, after.length) > LONGEST_LINE) return null;
  const words = (text: string): string[] => text.match(WORDS) ?? [];
  const parts = diffArrays(words(before), words(after), { maxEditLength: MOST_EDITS });
  if (!parts) return null;
  const [removed, added]: [Span[], Span[]] = [[], []];
  let [oldAt, newAt, shared] = [0, 0, 0];
  for (const part of parts) {
    const text = part.value.join("");
    if (part.removed) mark(removed, before, oldAt, oldAt + text.length);
    else if (part.added) mark(added, after, newAt, newAt + text.length);
    else shared += inkIn(text);
    if (!part.added) oldAt += text.length;
    if (!part.removed) newAt += text.length;
  }
  return 2 * shared >= LEAST_SHARED * (inkIn(before) + inkIn(after)) ? [removed, added] : null;
}

/** Adds a span, joined to the last if only a space parts them, which reads better. */
function mark(spans: Span[], line: string, start: number, end: number): void {
  const last = spans.at(-1);
  if (last && line.slice(last[1], start).trim() === "") last[1] = end;
  else spans.push([start, end]);
}

function inkIn(text: string): number {
  return text.replace(/\s+/g, "").length;
}

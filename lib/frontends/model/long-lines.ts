// A line that is too long to read is shown in part: first where it differs, and then the rest in turn.
import type { DiffLine, Hunk } from "../../core/changeset/changeset.ts";
import type { Span } from "../../core/changeset/word-diff.ts";
import type { RowOf } from "./rows.ts";

/** More of one line than this is generated, and of no use to read at once. */
const PART_LENGTH = 2000;
/** What is shown before a difference, to know the place by. */
const LEAD = 100;

export function isLong(line: DiffLine | null): boolean {
  return line !== null && line.text.length > PART_LENGTH;
}

/** The key under which a display counts how often a row's long lines were turned on. */
export function rowKey(path: string, row: RowOf<"code">): string {
  return `${row.old?.old} ${row.new?.new} ${path}`;
}

/** The part of a long line to show after so many turns, and what in that part differs from its partner. */
export function shownPart(
  line: DiffLine,
  hunk: Hunk | null,
  turns: number,
  length = PART_LENGTH,
): { part: Span; changed: Span[] } {
  const { text } = line;
  const partner = hunk && partnerOf(line, hunk.lines);
  const [from, to] = partner ? difference(text, partner.text) : [0, 0];
  const first = from < length - LEAD ? 0 : from - LEAD;
  const parts = Math.ceil(text.length / length);
  const turned = ((Math.floor(first / length) + turns) % parts) * length;
  const start = wholeCharacter(text, turns === 0 ? first : turned);
  const end = wholeCharacter(text, Math.min(start + length, text.length));
  const changed: Span = [Math.max(from, start) - start, Math.min(to, end) - start];
  return { part: [start, end], changed: changed[0] < changed[1] ? [changed] : [] };
}

/** The added line that has a removed one's rank in their run of changes, or the other way round. */
function partnerOf(line: DiffLine, lines: readonly DiffLine[]): DiffLine | undefined {
  if (line.kind === "context") return undefined;
  const at = lines.indexOf(line);
  const start = lines.findLastIndex(({ kind }, index) => index < at && kind === "context") + 1;
  const end = lines.findIndex(({ kind }, index) => index > at && kind === "context");
  const run = lines.slice(start, end < 0 ? undefined : end);
  const rank = run.filter(({ kind }) => kind === line.kind).indexOf(line);
  return run.filter(({ kind }) => kind !== line.kind)[rank];
}

/** What is left of `text` without the start and the end that `other` has too. */
function difference(text: string, other: string): Span {
  const most = Math.min(text.length, other.length);
  let [start, tail] = [0, 0];
  while (start < most && text[start] === other[start]) start++;
  while (start + tail < most && text.at(-1 - tail) === other.at(-1 - tail)) tail++;
  return [wholeCharacter(text, start), wholeCharacter(text, text.length - tail, 1)];
}

/** The offset, moved out of the middle of a surrogate pair. */
function wholeCharacter(text: string, at: number, by = -1): number {
  return /[\udc00-\udfff]/.test(text.charAt(at)) ? at + by : at;
}

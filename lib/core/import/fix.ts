// An analyzer's fix as a suggestion: exactly, or not at all.
import { splitLines } from "../changeset/content.ts";
import type { AnalyzedFile, Lines, Point, Range } from "./analyzed-file.ts";
import type { Columns, Counting, Replacement } from "./finding.ts";

/** The most lines between a finding and its fix. The note takes in both, and must still point at something. */
const MOST_LINES_APART = 10;

const UNITS: Columns["unit"][] = ["utf16", "codePoints", "bytes", "display"];

/** Whole lines in place of whole lines. */
export interface LineFix extends Lines {
  lines: string[];
  /** The text that the tool replaces, from its first edit to its last. */
  replaced: string;
  /** How many characters of the old lines, each with a line feed, lie before and after that text. */
  margins: [number, number];
}

/** Null if the fix is far from `noted`, or does not fit the file for certain. */
export function suggestionFor(
  file: AnalyzedFile,
  counting: Counting,
  noted: Lines,
  fix: readonly Replacement[],
): LineFix | null {
  const covered = fix.map(({ span }) => file.linesOf(span, counting.readings[0]));
  const isNear = (it: Lines) =>
    Math.max(it.start - noted.end, noted.start - it.end) <= MOST_LINES_APART + 1;
  const ranges = covered.some(isNear) ? certainRanges(file, counting, fix) : null;
  if (!ranges) return null;
  const start = covered.reduce((least, it) => Math.min(least, it.start), noted.start);
  const end = covered.reduce((most, it) => Math.max(most, it.end), noted.end);
  if (end > file.lines.length) return null;
  const edits = ranges.map((range, at) => ({ ...range, text: fix[at]?.text ?? "" }));
  return rewrite(file, { start, end }, edits);
}

function certainRanges(
  file: AnalyzedFile,
  { readings: [first, ...others], isAssumed }: Counting,
  fix: readonly Replacement[],
): Range[] | null {
  const read = (columns: Columns) => {
    const ranges = fix.map(({ span }) => file.rangeOf(span, columns));
    return ranges.every((it) => it !== null) ? ranges : null;
  };
  const ranges = read(first);
  if (!ranges || others.some((it) => JSON.stringify(read(it)) !== JSON.stringify(ranges)))
    return null;
  // An edit that cuts a word, where in another unit it would not, was most likely counted in that one.
  const isClean = (some: Range[] | null) =>
    some?.every(({ from, to }) => !file.splitsWord(from) && !file.splitsWord(to));
  const isDoubtful =
    isAssumed && !isClean(ranges) && UNITS.some((unit) => isClean(read({ ...first, unit })));
  return isDoubtful ? null : ranges;
}

/**
 * The lines after the edits. A last line without a newline is treated as if it had one, which `apply` takes
 * away again.
 */
function rewrite(
  file: AnalyzedFile,
  { start, end }: Lines,
  edits: readonly (Range & { text: string })[],
): LineFix | null {
  const old = file.lines.slice(start - 1, end);
  const before = `${old.join("\n")}\n`;
  const offsets = [0];
  for (const line of old) offsets.push((offsets.at(-1) ?? 0) + line.length + 1);
  const offsetOf = ({ line, index }: Point) => (offsets[line - start] ?? Number.NaN) + index;
  const ordered = edits
    .map(({ from, to, text }) => ({ from: offsetOf(from), to: offsetOf(to), text }))
    .sort((a, b) => a.from - b.from || a.to - b.to);

  let [after, done] = ["", 0];
  for (const { from, to, text } of ordered) {
    if (!(from >= done && to >= from)) return null;
    after += before.slice(done, from) + text.replaceAll("\r\n", "\n");
    done = to;
  }
  after += before.slice(done);
  if (after === before) return null;
  if (after !== "" && !after.endsWith("\n")) {
    // A fix that takes away a line end joins the next line on. No suggestion can take away the last.
    if (end < file.lines.length) return rewrite(file, { start, end: end + 1 }, edits);
    if (file.endsInNewline) return null;
  }
  const first = ordered[0]?.from ?? 0;
  const margins: LineFix["margins"] = [first, before.length - done];
  return { start, end, lines: splitLines(after), replaced: before.slice(first, done), margins };
}

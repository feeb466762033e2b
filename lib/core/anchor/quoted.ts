import { type Anchor, type Placement, quotedLines, unplaced } from "./anchor.ts";
import { matchQuotedLines } from "./match/lines.ts";
import type { OtherFiles } from "./other-files.ts";
import { placementIn } from "./outcome.ts";
import { type Line, saysSomething, Text } from "./text.ts";
import { Trace } from "./trace.ts";

/** The most copies of a quoted line that are looked around. A line with more points nowhere. */
const MOST_OCCURRENCES = 16;
/** How far from a quoted line the others are sought, beyond its length: room for a few inserted lines. */
const REACH = 10;

/**
 * Places an anchor by its own lines, where the file they came from is not at hand and no diff can be made.
 * Without `others`, gives null unless all of them still stand together in `now`.
 */
export function placeQuote(anchor: Anchor, now: Text | null): Placement | null;
export function placeQuote(anchor: Anchor, now: Text | null, others: OtherFiles): Placement;
export function placeQuote(
  anchor: Anchor,
  now: Text | null,
  others?: OtherFiles,
): Placement | null {
  const quote = quotedLines(anchor);
  if (!quote) return others ? unplaced("file-gone") : null;
  const old = new Text(anchor.path, quote.lines, quote.start);
  const elsewhere = others
    ?.gaining(old.lines)
    .filter((file) => others.mayTake(file, anchor))
    .flatMap((file) => {
      const fresh = new Set(others.freshLines(file, anchor.path));
      return around(old, others.textOf(file)).filter((line) => fresh.has(line));
    });
  const trace = matchQuotedLines(new Trace(old, anchor.repeated ?? []), [
    ...(now ? around(old, now) : []),
    ...(elsewhere ?? []),
  ]);
  const shifts = old.lines.filter(saysSomething).map((line) => {
    const link = trace.links.get(line);
    return link?.score === 1 ? link.first.at - line.at : null;
  });
  const isWhole = shifts.every((shift) => shift !== null && shift === shifts[0]);
  return others || isWhole ? placementIn(trace, anchor) : null;
}

/** The lines of `file` near any that it shares with the quote. */
function around(quote: Text, file: Text): Line[] {
  const reach = quote.lines.length + REACH;
  const hits = quote.lines
    .filter(saysSomething)
    .map(({ key }) => file.withKey(key))
    .flatMap((lines) => (lines.length <= MOST_OCCURRENCES ? lines.map(({ at }) => at) : []))
    .sort((a, b) => a - b);
  return hits.flatMap((at, index) =>
    file.lines.slice(Math.max(0, at - reach, (hits[index - 1] ?? -Infinity) + reach), at + reach),
  );
}

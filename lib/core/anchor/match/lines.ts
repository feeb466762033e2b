import type { Line, Text } from "../text.ts";
import type { Trace } from "../trace.ts";
import { matchBareLines } from "./bare-lines.ts";
import { matchEdits } from "./edits.ts";
import { matchFolds } from "./folds.ts";
import { closedHunks } from "./gaps.ts";
import { matchInPlace } from "./in-place.ts";
import { matchMerges } from "./merges.ts";
import { matchRewrapped, widenRewrapped } from "./rewrapped.ts";
import { matchSameWords } from "./same-words.ts";
import { matchUniqueLines, uniqueLines } from "./unique-lines.ts";

/**
 * Works out what became of every line of `trace.old`, by the steps of docs/anchoring.md.
 * @param successor the same file today, if there is one
 * @param elsewhere other lines that the code may have moved to
 */
export function matchLines(
  trace: Trace,
  successor: Text | null,
  elsewhere: readonly Line[] = [],
): Trace {
  const counterparts = successor && uniqueLines(trace.old, successor);
  const hunks = counterparts ? matchInPlace(trace, successor, counterparts) : [];
  const linkMovedLines = counterparts && matchUniqueLines(trace, counterparts, elsewhere);
  trace.offer(elsewhere);
  if (!successor || hunks.length > 0) {
    matchSameWords(trace);
    linkMovedLines?.();
    for (const hunk of hunks) matchFolds(trace, hunk);
    matchEdits(trace);
    for (const hunk of [...closedHunks(trace), ...hunks]) matchRewrapped(trace, hunk);
    widenRewrapped(trace);
    matchMerges(trace, [...(successor?.lines ?? []), ...elsewhere]);
  }
  matchBareLines(trace);
  return trace;
}

/** As `matchLines`, for a few quoted lines, which are too few for a diff or an outline. */
export function matchQuotedLines(trace: Trace, lines: readonly Line[]): Trace {
  trace.offer(lines);
  matchSameWords(trace);
  for (const hunk of closedHunks(trace)) matchFolds(trace, hunk);
  matchEdits(trace);
  for (const hunk of closedHunks(trace)) matchRewrapped(trace, hunk);
  matchBareLines(trace);
  return trace;
}

import type { Line, Text } from "../text.ts";
import { Trace } from "../trace.ts";
import { matchBareLines } from "./bare-lines.ts";
import { matchEdits } from "./edits.ts";
import { matchFolds } from "./folds.ts";
import { closedHunks } from "./gaps.ts";
import { likenessIn } from "./likeness.ts";
import type { LineDiff } from "./line-diff.ts";
import { matchMerges } from "./merges.ts";
import { matchRewrapped, widenRewrapped } from "./rewrapped.ts";
import { matchSameWords } from "./same-words.ts";
import { matchUniqueLines } from "./unique-lines.ts";

/**
 * Works out what became of every line of `old`, by the steps of docs/anchoring.md.
 * @param diff with the same file today, if there is one
 * @param elsewhere other lines that the code may have moved to
 */
export function matchLines(
  old: Text,
  diff: LineDiff | null,
  elsewhere: readonly Line[] = [],
): Trace {
  const trace = new Trace(old);
  const hunks = diff?.recordIn(trace) ?? [];
  const linkMovedLines = diff && matchUniqueLines(trace, diff.counterpartOf, elsewhere);
  trace.offer(elsewhere);
  if (!diff || hunks.length > 0) {
    matchSameWords(trace);
    linkMovedLines?.();
    for (const hunk of hunks) matchFolds(trace, hunk);
    const likeness = likenessIn(trace);
    matchEdits(trace, likeness);
    for (const hunk of [...closedHunks(trace), ...hunks]) matchRewrapped(trace, hunk);
    widenRewrapped(trace);
    matchMerges(trace, likeness, [...(diff?.now.lines ?? []), ...elsewhere]);
  }
  matchBareLines(trace);
  return trace;
}

/** As `matchLines`, for a few quoted lines, which are too few for a diff or an outline. */
export function matchQuotedLines(trace: Trace, lines: readonly Line[]): Trace {
  trace.offer(lines);
  matchSameWords(trace);
  for (const hunk of closedHunks(trace)) matchFolds(trace, hunk);
  matchEdits(trace, likenessIn(trace));
  for (const hunk of closedHunks(trace)) matchRewrapped(trace, hunk);
  matchBareLines(trace);
  return trace;
}

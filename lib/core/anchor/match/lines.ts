import type { Line, Text } from "../text.ts";
import type { Trace } from "../trace.ts";
import { matchBareLines } from "./bare-lines.ts";
import { matchDistant } from "./distant.ts";
import { EDIT_SIMILARITY, matchEdits } from "./edits.ts";
import { matchFolds } from "./folds.ts";
import { closedHunks, edgeHunks } from "./gaps.ts";
import { matchInPlace } from "./in-place.ts";
import { matchRenames } from "./renames.ts";
import { matchRewrapped } from "./rewrapped.ts";
import { matchSameWords } from "./same-words.ts";

/** With a neighbour on one side only, a line must be more similar than inside a hunk. */
const EDGE_SIMILARITY = 0.65;
/** That neighbour vouches for this many lines. The very next one counts as inside a hunk. */
const EDGE_REACH = 6;

/**
 * Works out what became of every line of `trace.old`.
 * @param successor the same file today, if there is one
 * @param elsewhere other lines that the code may have moved to
 */
export function matchLines(
  trace: Trace,
  successor: Text | null,
  elsewhere: readonly Line[] = [],
): Trace {
  const hunks = successor ? matchInPlace(trace, successor) : [];
  if (successor && hunks.length === 0) return trace;
  trace.offer(elsewhere);
  const linkLoneLines = matchSameWords(trace);
  matchRenames(trace, hunks);
  for (const hunk of hunks) matchFolds(trace, hunk);
  for (const hunk of closedHunks(trace)) matchEdits(trace, hunk);
  for (const hunk of hunks) matchEdits(trace, hunk);
  linkLoneLines();
  for (const hunk of [...closedHunks(trace), ...hunks]) matchRewrapped(trace, hunk);
  matchDistant(trace);
  for (const hunk of closedHunks(trace)) matchEdits(trace, hunk);
  for (const hunk of edgeHunks(trace, EDGE_REACH)) matchEdits(trace, hunk, EDGE_SIMILARITY);
  for (const hunk of edgeHunks(trace, 1)) matchEdits(trace, hunk, EDIT_SIMILARITY);
  matchBareLines(trace);
  return trace;
}

/**
 * As `matchLines`, for a few quoted lines. With no diff to tell new lines from old ones, a similar line
 * may have stood there all along, so an edit counts only next to lines that were found as they were.
 */
export function matchQuotedLines(trace: Trace, lines: readonly Line[]): Trace {
  trace.offer(lines);
  const linkLoneLines = matchSameWords(trace);
  for (const hunk of closedHunks(trace)) {
    matchFolds(trace, hunk);
    matchEdits(trace, hunk);
    matchRewrapped(trace, hunk);
  }
  linkLoneLines();
  for (const hunk of closedHunks(trace)) matchEdits(trace, hunk);
  for (const hunk of edgeHunks(trace, 1)) matchEdits(trace, hunk, EDGE_SIMILARITY);
  matchBareLines(trace);
  return trace;
}

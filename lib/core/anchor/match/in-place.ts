import { equalPairs, type Pair } from "../diff.ts";
import { haveSameHeads, parentOf } from "../outline.ts";
import { keysOf, lastOf, type Line, saysSomething, stretches, type Text } from "../text.ts";
import { type Hunk, spanOf, type Trace } from "../trace.ts";
import { slideCuts } from "./slide.ts";
import type { Counterparts } from "./unique-lines.ts";

/** How many equal lines in a row are trusted though none is unique. No idiom is a page long. */
const LONG_STRETCH = 50;

/**
 * Step 1: the line diff. It also pairs lines that merely look alike, such as the `return` of a removed
 * function and that of a new one, so only stretches that can be told from any other are linked here.
 * @returns the hunks between those
 */
export function matchInPlace(trace: Trace, now: Text, counterpartOf: Counterparts): Hunk[] {
  const { old } = trace;
  const pairs = equalPairs(keysOf(old.lines), keysOf(now.lines));
  const doubts = slideCuts(pairs, old, now);
  const linesOf = ([i, j]: Pair) => [old.lines[i], now.lines[j]] as [Line, Line];
  const isUnique = (line: Line) =>
    saysSomething(line) && trace.isDistinct(line) && now.withKey(line.key).length === 1;
  const isSure = (stretch: [Pair, ...Pair[]]) => {
    const [[i0, j0], [i1, j1]] = [stretch[0], lastOf(stretch)];
    const atAnEnd = i0 + j0 === 0 || (i1 === old.lines.length - 1 && j1 === now.lines.length - 1);
    if (atAnEnd || stretch.length >= LONG_STRETCH) return true;
    const said = old.lines.slice(i0, i1 + 1).filter(saysSomething);
    return said.length > 1 && said.some(isUnique);
  };
  // A stretch may pair the lines of one block with their twins in another. Each block stays only if its unique
  // lines outnumber those that belong under another head.
  const rightlyPaired = (stretch: [Pair, ...Pair[]]) => {
    const [start] = linesOf(stretch[0]);
    const isDisputed = (pair: Pair) => {
      const [before, after] = linesOf(pair);
      if (!saysSomething(before) || haveSameHeads(before, after)) return false;
      if (isUnique(before) || doubts.has(pair)) return false;
      const [went, came] = [counterpartOf(before), counterpartOf(after)];
      if (went || came) return went !== after;
      const [head, newHead] = [parentOf(before), parentOf(after)];
      return (
        !!head && head.at < start.at && head.key !== newHead?.key && stretch.length < LONG_STRETCH
      );
    };
    if (!stretch.some(isDisputed)) return stretch;
    const votes = new Map<Line | undefined, number>();
    const blockOf = (pair: Pair) => parentOf(linesOf(pair)[0]);
    for (const pair of stretch) {
      const vote = isUnique(linesOf(pair)[0]) ? 1 : isDisputed(pair) ? -1 : 0;
      if (vote !== 0) votes.set(blockOf(pair), (votes.get(blockOf(pair)) ?? 0) + vote);
    }
    return stretch.filter((pair) => (votes.get(blockOf(pair)) ?? 1) > 0);
  };

  trace.offer(now.lines);
  const hunks: Hunk[] = [];
  let [i0, j0] = [0, 0];
  const closeHunk = (i: number, j: number) => {
    if (i > i0) hunks.push({ old: old.lines.slice(i0, i), new: now.lines.slice(j0, j) });
    [i0, j0] = [i + 1, j + 1];
  };
  for (const pair of stretches(pairs, ([i, j], next) => next[0] === i + 1 && next[1] === j + 1)
    .filter(isSure)
    .flatMap(rightlyPaired)) {
    closeHunk(...pair);
    const [before, after] = linesOf(pair);
    const doubt = saysSomething(before) && doubts.get(pair);
    if (!doubt) trace.link(before, spanOf(after), "diff");
    else if (doubt[0] === pair[0]) trace.ties.set(before, [after, linesOf(doubt)[1]].map(spanOf));
    // Of two equal lines one is gone, and nothing says which: neither gets the one that is left.
    else trace.free.delete(after);
  }
  closeHunk(old.lines.length, now.lines.length);
  for (const hunk of hunks) for (const line of hunk.old) trace.homes.set(line, hunk.new);
  return hunks;
}

import { groupBy } from "../../collections.ts";
import { equalPairs } from "../diff.ts";
import { lineSimilarity, piecesOf } from "../similarity.ts";
import { hasLetters, type Line, saysSomething } from "../text.ts";
import { type Hunk, spanOf, type Trace } from "../trace.ts";
import { bestPairs } from "./align.ts";

/** Below this, two lines in one hunk are different code, not an edit. */
export const EDIT_SIMILARITY = 0.5;
/** Less will do for the one line that replaced one line, but position alone is no evidence. */
const SOLE_SIMILARITY = 0.4;
/** What a line needs to outweigh its very words standing somewhere else. */
const CLOSE_SIMILARITY = 0.8;
/** Fewer letters than this start many a line. */
const LEAST_STEM = 5;
/** A hunk with more pairs of lines is first cut into smaller ones. */
const MOST_PAIRS = 10_000;

/**
 * Step 4: within a hunk, pairs the lines that are still open with their edited selves, in order.
 * @param atEdge the similarity needed, if only one end of the hunk is known
 */
export function matchEdits(trace: Trace, hunk: Hunk, atEdge?: number): void {
  const open = openLines(trace, hunk);
  const isSole = hunk.old.length === 1 && hunk.new.length === 1 && !atEdge;
  const least = atEdge ?? EDIT_SIMILARITY;
  for (const part of isSmall(open) ? [open] : cut(trace, open, least))
    if (isSmall(part)) align(trace, part, isSole ? SOLE_SIMILARITY : least);
  if (!atEdge && hunk.old.length === hunk.new.length) matchTrimmed(trace, hunk);
}

/** Where lines were replaced one for one, a line that only lost or gained an ending is still that line. */
function matchTrimmed(trace: Trace, hunk: Hunk): void {
  hunk.old.forEach((old, at) => {
    const line = hunk.new[at] as Line;
    if (!trace.isLost(old) || !trace.isFree(line) || trace.ties.has(old) || trace.echoed.has(old))
      return;
    const [short, long] = old.key.length < line.key.length ? [old, line] : [line, old];
    const isTrimmed = short.letters.length >= LEAST_STEM && long.key.startsWith(short.key);
    const isOnlyOne = () =>
      [...hunk.old, ...hunk.new].filter(({ key }) => key.startsWith(short.key)).length === 2;
    if (isTrimmed && isSmall(hunk) && isOnlyOne()) link(trace, old, line, SOLE_SIMILARITY);
  });
}

export function openLines(trace: Trace, hunk: Hunk): Hunk {
  return {
    old: hunk.old.filter((line) => saysSomething(line) && trace.isLost(line)),
    new: hunk.new.filter((line) => saysSomething(line) && trace.isFree(line)),
  };
}

function isSmall(hunk: Hunk): boolean {
  return hunk.old.length * hunk.new.length <= MOST_PAIRS;
}

function scoreOf({ echoed, ties }: Trace, old: Line, line: Line, least: number): number {
  if (old.letters === line.letters)
    return Math.max(CLOSE_SIMILARITY, lineSimilarity(old, line, least));
  if (ties.has(old) || (echoed.has(old) && echoed.has(line))) return 0;
  return lineSimilarity(old, line, echoed.has(old) || echoed.has(line) ? CLOSE_SIMILARITY : least);
}

function align(trace: Trace, hunk: Hunk, least: number): void {
  const scores = hunk.old.map((old) => hunk.new.map((line) => scoreOf(trace, old, line, least)));
  const pairs = bestPairs(scores).map(({ row, column, score }) => ({
    old: hunk.old[row] as Line,
    line: hunk.new[column] as Line,
    score,
  }));
  const suitors = groupBy(pairs, ({ line }) => line);
  for (const [old, [only, ...others]] of groupBy(pairs, (pair) => pair.old)) {
    if (!only) continue;
    if (others.length > 0)
      trace.ties.set(
        old,
        [only, ...others].map(({ line }) => spanOf(line)),
      );
    else if (suitors.get(only.line)?.length === 1) link(trace, old, only.line, only.score);
  }
}

function link(trace: Trace, old: Line, line: Line, score: number): void {
  trace.link(old, spanOf(line), old.key === line.key ? "text" : "similarity", score);
}

/** Links the lines that are equal but for words that only one side has, as after a wide rename. */
function cut(trace: Trace, hunk: Hunk, least: number): Hunk[] {
  const keys = (lines: readonly Line[], others: readonly Line[]) => {
    const shared = new Set(others.flatMap((line) => piecesOf(line).list.filter(hasLetters)));
    return lines.map((line) =>
      piecesOf(line)
        .list.filter((piece) => shared.has(piece))
        .join(" "),
    );
  };
  const [before, after] = [keys(hunk.old, hunk.new), keys(hunk.new, hunk.old)];
  const [inOld, inNew] = [groupBy(before, (key) => key), groupBy(after, (key) => key)];
  const parts: Hunk[] = [];
  let [i0, j0] = [0, 0];
  for (const [i, j] of equalPairs(before, after)) {
    const [old, line, key = ""] = [hunk.old[i] as Line, hunk.new[j] as Line, before[i]];
    // Order tells equal lines apart only if none came or went.
    const score =
      inOld.get(key)?.length === inNew.get(key)?.length ? scoreOf(trace, old, line, least) : 0;
    if (score === 0) continue;
    link(trace, old, line, score);
    parts.push({ old: hunk.old.slice(i0, i), new: hunk.new.slice(j0, j) });
    [i0, j0] = [i + 1, j + 1];
  }
  return [...parts, { old: hunk.old.slice(i0), new: hunk.new.slice(j0) }];
}

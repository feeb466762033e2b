import { groupBy } from "../../collections.ts";
import { memoize } from "../../memoize.ts";
import { type Line, sumOf } from "../text.ts";
import type { Span, Trace } from "../trace.ts";
import { isInNewCopy } from "./copies.ts";
import { findRuns, type Run } from "./runs.ts";

/** The letters and digits that a run needs away from its old place. Fewer turn up there by chance. */
const LEAST_EVIDENCE = 16;
/** What each line break in the same place counts for, in letters, so that several short lines add up. */
const LINE_EVIDENCE = 3;
/** What the letters of a repeated line count for. It is an idiom, and is often written anew. */
const IDIOM_WEIGHT = 0.25;
/** The factor for a run in its old hunk, as code stays more often than it moves. */
const HOME_WEIGHT = 2;
/** The share of the best run's weight that ties with it. A line more or less must not decide. */
const TIE_SHARE = 0.8;

/** One old line's place in one run. */
interface Claim extends Span {
  old: Line;
  run: Run;
  weight: number;
  /** Whether the run is evidence enough, and not only a reason to doubt others. */
  suffices: boolean;
  /** Whether the run is one far line or part of a new copy, so that an edit in place may be the original. */
  mayBeCopy: boolean;
}

/**
 * Step 3: the same letters and digits, wherever they stand and however they are wrapped. This finds
 * code that was reformatted, and code that moved. The longest run wins, if it is clearly the longest.
 * The others are recorded as copies, for step 5 to choose among by their surroundings.
 */
export function matchSameWords(trace: Trace): void {
  const lost = trace.changedLines().filter((line) => trace.isLost(line) && !trace.copies.has(line));
  const claims = findRuns(lost, [...trace.free], (line) => trace.homes.get(line)?.[0]).flatMap(
    (run) => claimsOf(trace, run),
  );
  const onTarget = groupBy(claims, ({ first }) => first);
  const takers = memoize(
    (line: Line) => new Set(leaders(onTarget.get(line)).map(({ run }) => run)),
  );
  for (const [old, all] of groupBy(claims, (claim) => claim.old)) {
    // A place that fits other old code clearly better belongs to that code.
    const best = leaders(all.filter(({ first, run }) => takers(first).has(run)));
    const [claim] = best;
    if (!claim || !best.some(({ suffices }) => suffices)) continue;
    const isShared = takers(claim.first).size > 1;
    if (best.length === 1 && !claim.mayBeCopy && !isShared) trace.link(old, claim, "text");
    else for (const copy of best) trace.addCopy(old, copy);
  }
}

/** The heaviest claims: one, or several that tie. */
function leaders(claims: readonly Claim[] = []): Claim[] {
  const most = claims.reduce((best, { weight }) => Math.max(best, weight), 0);
  return claims.filter(({ weight }) => weight >= TIE_SHARE * most);
}

/** A run's claim for each of its lines. None if it is far away and too short to tell. */
function claimsOf(trace: Trace, run: Run): Claim[] {
  const entries = [...run];
  const isHome = entries.some(([old, { first }]) => trace.isHome(old, first));
  const isRewrapped = entries.some(([old, { first }]) => old.letters !== first.letters);
  const distinct = entries.filter(([old]) => trace.isDistinct(old));
  const letters = (some: typeof entries) => sumOf(some, ([old]) => old.letters.length);
  const idioms = run.size > 1 ? letters(entries) - letters(distinct) : 0;
  const evidence = letters(distinct) + LINE_EVIDENCE * distinct.length + IDIOM_WEIGHT * idioms;
  // Without the whole old file, only its distinct lines are known to have had no twin, and only as they stood.
  const isTrusted = trace.isWhole || distinct.some(([old, { first }]) => old.key === first.key);
  const suffices = (isTrusted && evidence >= LEAST_EVIDENCE) || (isHome && isRewrapped);
  const shared = {
    run,
    suffices,
    weight: letters(entries) * (isHome ? HOME_WEIGHT : 1),
    mayBeCopy:
      (run.size === 1 && !isHome) ||
      [...entries.slice(0, 1), ...entries.slice(-1)].some(([old, { first }]) =>
        isInNewCopy(trace, old, first),
      ),
  };
  return suffices || isHome ? entries.map(([old, span]) => ({ old, ...span, ...shared })) : [];
}

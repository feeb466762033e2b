import { groupBy } from "../../collections.ts";
import { memoize } from "../../memoize.ts";
import { type Line, sumOf } from "../text.ts";
import type { Span, Trace } from "../trace.ts";
import { findRuns, type Run } from "./runs.ts";

/** Fewer letters and digits than this turn up far away by chance. */
const LEAST_EVIDENCE = 16;
/** That a line ends where it did is worth a few letters, so that several short lines add up. */
const LINE_EVIDENCE = 3;
/** A line that had twins is an idiom, and is often written anew. */
const IDIOM_WEIGHT = 0.25;
/** Code stays where it was more often than it moves. */
const HOME_WEIGHT = 2;
/** A run with this share of the best one's weight is as good as it. */
const TIE_SHARE = 0.8;

interface Claim extends Span {
  old: Line;
  run: Run;
  weight: number;
  /** Whether the run is evidence enough, and not only a reason to doubt others. */
  suffices: boolean;
  /** One line, far away: an edit of it in place is the likelier story. */
  isLone: boolean;
}

/**
 * Step 2: the same letters and digits, wherever they stand and however they are wrapped. This finds
 * code that was reformatted, and code that moved. The longest run wins, if it is clearly the longest.
 * @returns links the single lines that moved, for when the edits in place have had their turn
 */
export function matchSameWords(trace: Trace): () => void {
  const lost = trace.old.lines.filter((line) => trace.isLost(line) && !trace.ties.has(line));
  const claims = findRuns(lost, [...trace.free], (line) => trace.homes.get(line)?.[0]).flatMap(
    (run) => claimsOf(trace, run),
  );
  const onTarget = groupBy(claims, ({ first }) => first);
  const takers = memoize(
    (line: Line) => new Set(leaders(onTarget.get(line)).map(({ run }) => run)),
  );
  const lone: Claim[] = [];
  for (const [old, all] of groupBy(claims, (claim) => claim.old)) {
    // A place that fits other old code clearly better belongs to that code.
    const best = leaders(all.filter(({ first, run }) => takers(first).has(run)));
    const [claim] = best;
    if (!claim || !best.some(({ suffices }) => suffices)) continue;
    const isShared = takers(claim.first).size > 1;
    if (best.length > 1) trace.ties.set(old, best);
    else if (claim.isLone && !isShared) lone.push(claim);
    else if (!isShared) trace.link(old, claim, "text");
    for (const { first } of best) trace.echoed.add(old).add(first);
  }
  return () => {
    for (const claim of lone)
      if (trace.isLost(claim.old) && trace.isFree(claim.first))
        trace.link(claim.old, claim, "text");
  };
}

function leaders(claims: readonly Claim[] = []): Claim[] {
  const most = claims.reduce((best, { weight }) => Math.max(best, weight), 0);
  return claims.filter(({ weight }) => weight >= TIE_SHARE * most);
}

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
    isLone: run.size === 1 && !isHome,
  };
  return suffices || isHome ? entries.map(([old, span]) => ({ old, ...span, ...shared })) : [];
}

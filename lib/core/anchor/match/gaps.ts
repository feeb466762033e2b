import { adjacent, beside, lastOf, type Line, stretches } from "../text.ts";
import type { Hunk, Trace } from "../trace.ts";

/** Each stretch of lost lines, with the free lines that follow the link above it and precede the one below. */
export function gaps(trace: Trace) {
  const { old, links, isLost, isFree } = trace;
  return stretches(old.lines.filter(isLost), adjacent).map((lost) => {
    const linkAt = (at: number) => links.get(old.lines[at] as Line);
    const [above, below] = [linkAt(lost[0].at - 1)?.last, linkAt(lastOf(lost).at + 1)?.first];
    const next = above ? beside(above, 1, isFree) : [];
    const isClosed = above && below && adjacent(next.at(-1) ?? above, below);
    return { lost, next, previous: below ? beside(below, -1, isFree) : [], isClosed };
  });
}

/** Hunks whose two neighbours are still neighbours, wherever they went. */
export function closedHunks(trace: Trace): Hunk[] {
  return gaps(trace).flatMap(({ lost, next, isClosed }) =>
    isClosed ? { old: lost, new: next } : [],
  );
}

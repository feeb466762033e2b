import { memoize } from "../../memoize.ts";
import { namesOf, renamesBetween, withRenames } from "../names.ts";
import { neighbour } from "../outline.ts";
import { likeness, NEARLY_EQUAL, type Pieces, piecesIn, piecesOf } from "../similarity.ts";
import type { Line } from "../text.ts";

/** The least that two lines count which differ in one name only: enough in place, and nowhere else. */
const ONE_NAME = 0.45;
/** How many lines away another use of a name confirms its rename. Most locals are used again this soon. */
const USE_REACH = 4;

export type Likeness = (old: Line, line: Line) => number;

/**
 * Makes the measure of how alike an old and a new line are by their own text, from 0 to 1. A name that was
 * changed in the same way in another line counts as unchanged.
 * @param lost all the old lines that changed
 * @param fresh all the new lines that did
 */
export function likenessAmong(lost: readonly Line[], fresh: readonly Line[]): Likeness {
  const usesIn = memoize((lines: readonly Line[]) => {
    const uses = new Map<string, number>();
    for (const line of lines)
      for (const name of new Set(namesOf(line).list)) uses.set(name, (uses.get(name) ?? 0) + 1);
    return (name: string) => uses.get(name) ?? 0;
  });
  const isRenamedThroughout = (from: string, to: string) => {
    const [before, after] = [usesIn(lost), usesIn(fresh)];
    return before(from) > 1 && before(from) === after(to) && after(from) + before(to) === 0;
  };
  const measure = (old: Line, line: Line) => {
    if (old.key === line.key) return 1;
    if (old.letters === line.letters) return NEARLY_EQUAL;
    const score = (pieces: Pieces) => likeness(pieces, piecesOf(line));
    const renames = renamesBetween(old, line);
    if (!renames) return score(piecesOf(old));
    const confirmed = [...renames].filter(
      ([from, to]) => isRenamedNearby(old, line, from, to) || isRenamedThroughout(from, to),
    );
    const { list, frame } = namesOf(old);
    const keepsAWord = /[\p{L}\p{N}]/u.test(frame) || list.some((name) => !renames.has(name));
    return Math.max(
      score(piecesOf(old)),
      confirmed.length > 0 ? score(piecesIn(withRenames(old.text, new Map(confirmed)))) : 0,
      renames.size === 1 && keepsAWord ? ONE_NAME : 0,
    );
  };
  const known = memoize((old: Line) => memoize((line: Line) => measure(old, line)));
  return (old, line) => known(old)(line);
}

/** Whether a pair of lines near these two, and as far from each, differs in the same name in the same way. */
function isRenamedNearby(old: Line, line: Line, from: string, to: string): boolean {
  for (let steps = -USE_REACH; steps <= USE_REACH; steps++) {
    const [before, after] = [neighbour(old, steps), neighbour(line, steps)];
    if (steps === 0 || !before || !after || !namesOf(before).list.includes(from)) continue;
    if (renamesBetween(before, after)?.get(from) === to) return true;
  }
  return false;
}

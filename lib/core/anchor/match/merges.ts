import { memoize, once } from "../../memoize.ts";
import { keepsNames, namesOf } from "../names.ts";
import { ancestorsOf, statementOf } from "../outline.ts";
import { likeness, piecesOf } from "../similarity.ts";
import { type Line, saysSomething } from "../text.ts";
import type { Link, Trace } from "../trace.ts";
import type { Pair } from "./candidates.ts";
import { matchEdits } from "./edits.ts";

/** How many enclosing lines are looked at. A helper's head is seldom further out. */
const MOST_DEPTH = 8;
/** The most new lines of a hunk that are read for the call of a helper. More are a rewrite, and no call. */
const MOST_CALL_LINES = 12;
/** The least likeness of a copy to the merged line. Parameters replace some of its words, but not most. */
const LEAST_LIKENESS = 0.5;
/** A link with less likeness may be to the call that replaced a line, and yields to a close copy in the helper. */
export const LOOSE = 0.6;
/** The likeness of such a copy: the same but for a name. */
const CLOSE = 0.85;
/** Two old heads are equally like a new one if they differ by less than this, which is about one word. */
const HEAD_MARGIN = 0.1;

const headsOf = (line: Line) => ancestorsOf(line, MOST_DEPTH);

/**
 * Step 7: copies that were merged into one. The new line has gone to one of them, or to none as they tied,
 * and now takes the others too. A twin that stands where it stood takes none.
 * @param offered all the new lines, taken or not
 */
export function matchMerges(trace: Trace, offered: readonly Line[]): void {
  const { links, owners } = trace;
  const loose = new Map<Line, Link>();
  links.forEach((link, line) => link.score < LOOSE && loose.set(line, link));
  const isOpen = (line: Line) => saysSomething(line) && trace.isOpen(line);
  if (loose.size === 0 && !trace.old.lines.some(isOpen)) return;

  const isInPlace = (line: Line) => links.get(owners.get(line) as Line)?.method === "diff";
  const mayBeMerged = (line: Line) =>
    trace.isFree(line) ||
    (owners.has(line) && !(isInPlace(line) && headsOf(line).every(isInPlace)));
  const lines = offered.filter((line) => saysSomething(line) && mayBeMerged(line));
  const firstOwners = new Map(lines.map((line) => [line, owners.get(line)]));
  const isCalled = callFinder(trace);
  const merges = ({ old, now, text }: Pair, hasCompany: boolean) => {
    const owner = firstOwners.get(now.first);
    if (owner === old.first || text < (loose.has(old.first) ? CLOSE : LEAST_LIKENESS)) return false;
    if (isCalled(old.first, now.first)) return true;
    // Without a call, one like line is no sign of a merge.
    if (!hasCompany) return false;
    return owner
      ? hasLeft(trace, owner, now.first, old.first)
      : !trace.isHome(old.first, now.first);
  };
  for (const line of loose.keys()) links.delete(line);
  matchEdits(trace, { lines, isOpen: (line) => firstOwners.has(line), merges });
  for (const [line, link] of loose) if (trace.isLost(line)) links.set(line, link);
}

/** Finds whether the lines that replaced `old` use a new name from a new head above `line`, as a call would. */
function callFinder({ old, homes, owners }: Trace): (old: Line, line: Line) => boolean {
  const oldNames = once(() => new Set(old.lines.flatMap((line) => namesOf(line).list)));
  const usesIn = memoize((home: readonly Line[] = []) =>
    (home.length > MOST_CALL_LINES ? [] : home).flatMap((user) =>
      namesOf(user).list.flatMap((name) => (oldNames().has(name) ? [] : { name, user })),
    ),
  );
  const isNew = (head: Line) => !owners.has(head) || !keepsNames(owners.get(head) as Line, head);
  return (from, line) =>
    usesIn(homes.get(from)).some(({ name, user }) => {
      const heads = headsOf(line);
      const isCallee = (head: Line) =>
        namesOf(head).list.includes(name) && isNew(head) && !headsOf(user).includes(head);
      return !heads.includes(user) && heads.some(isCallee);
    });
}

/** Whether `owner`, which became `line`, left a block that it was in. If not, it is a twin of `copy` that stayed. */
function hasLeft(trace: Trace, owner: Line, line: Line, copy: Line): boolean {
  const hasMoved = trace.links.get(owner)?.method !== "diff";
  const around = headsOf(line);
  return headsOf(owner).some((head) => {
    const went = trace.links.get(head)?.first;
    if (!went) return hasMoved || around.some(trace.isFree);
    if (!around.some((it) => statementOf(went).includes(it))) return hasMoved;
    // Two functions became one under a third name, which is as much the one's as the other's.
    const likenessOf = (it: Line) => likeness(piecesOf(it), piecesOf(went));
    const isAsAlike = (it: Line) =>
      trace.isLost(it) && likenessOf(it) > likenessOf(head) - HEAD_MARGIN;
    return !keepsNames(head, went) && headsOf(copy).some(isAsAlike);
  });
}

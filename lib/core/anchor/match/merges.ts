import { memoize, once } from "../../memoize.ts";
import { keepsNames, namesOf } from "../names.ts";
import { ancestorsOf, parentOf } from "../outline.ts";
import { type Line, perLine, saysSomething } from "../text.ts";
import type { Link, Trace } from "../trace.ts";
import type { Pair } from "./candidates.ts";
import { isCopyOfTwin } from "./copies.ts";
import { matchMergedEdits } from "./edits.ts";
import type { Likeness } from "./likeness.ts";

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

const headsOf = perLine((line) => ancestorsOf(line, MOST_DEPTH));

/**
 * Step 7: copies that were merged into one. The new line has gone to one of them, or to none as they tied,
 * and now takes the others too. It must be in a new block: a twin that stands where it stood takes none.
 * @param offered all the new lines, taken or not
 */
export function matchMerges(trace: Trace, measure: Likeness, offered: readonly Line[]): void {
  const { links, owners } = trace;
  const loose = new Map<Line, Link>();
  for (const line of trace.changedLines()) {
    const link = links.get(line);
    if (link && link.score < LOOSE) loose.set(line, link);
  }
  if (loose.size === 0 && trace.openLines().length === 0) return;

  const isNewHead = (head: Line) => {
    const owner = owners.get(head);
    return owner ? owner.key !== head.key && !keepsNames(owner, head) : trace.isFree(head);
  };
  const isInNewBlock = memoize(
    (head: Line | undefined): boolean => !!head && [head, ...headsOf(head)].some(isNewHead),
  );
  const lines = offered.filter(
    (line) =>
      saysSomething(line) &&
      (trace.isFree(line) || (owners.has(line) && isInNewBlock(parentOf(line)))),
  );
  const firstOwners = new Map(lines.map((line) => [line, owners.get(line)]));
  const isCalled = callFinder(trace);
  const merges = (
    { old: { first: old }, now: { first: line }, text }: Pair,
    hasCompany: boolean,
  ) => {
    const owner = firstOwners.get(line);
    if (owner === old || trace.ties.has(old)) return false;
    if (text < (loose.has(old) ? CLOSE : LEAST_LIKENESS)) return false;
    if (isCalled(old, line)) return true;
    // Without a call it takes more than one like line, and the copy that went first must have moved too.
    if (!hasCompany || trace.isHome(owner ?? old, line)) return false;
    return owner !== undefined || !isCopyOfTwin(old, line);
  };
  for (const line of loose.keys()) links.delete(line);
  matchMergedEdits(trace, measure, { lines, isOpen: (line) => firstOwners.has(line), merges });
  for (const [line, link] of loose) if (trace.isLost(line)) links.set(line, link);
}

/** Finds whether the lines that replaced `old` use a new name from a new head above `line`, as a call would. */
function callFinder({ old, homes, isFree }: Trace): (old: Line, line: Line) => boolean {
  const oldNames = once(() => new Set(old.lines.flatMap((line) => namesOf(line).list)));
  const usesIn = memoize((home: readonly Line[] = []) =>
    (home.length > MOST_CALL_LINES ? [] : home).flatMap((user) =>
      namesOf(user).list.flatMap((name) => (oldNames().has(name) ? [] : { name, user })),
    ),
  );
  return (from, line) =>
    usesIn(homes.get(from)).some(({ name, user }) => {
      const heads = headsOf(line);
      const isCallee = (head: Line) =>
        isFree(head) && namesOf(head).list.includes(name) && !headsOf(user).includes(head);
      return !heads.includes(user) && heads.some(isCallee);
    });
}

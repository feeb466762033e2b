import { groupBy } from "../../collections.ts";
import { memoize, once } from "../../memoize.ts";
import { namesOf, renamesBetween, withRenames, wordsOf } from "../names.ts";
import { neighbour } from "../outline.ts";
import { likeness, NEARLY_EQUAL, piecesIn, piecesOf } from "../similarity.ts";
import { hasLetters, type Line, saysSomething } from "../text.ts";
import type { Trace } from "../trace.ts";

/** The least that two lines count which differ in one name only: enough in place, and nowhere else. */
const ONE_NAME = 0.45;
/** How many lines away another use of a name confirms its rename. Most locals are used again this soon. */
const USE_REACH = 4;
/** The most witnesses that are kept for a name. Two confirm each other, and a name seldom becomes several. */
const MOST_WITNESSES = 4;

export type Likeness = (old: Line, line: Line) => number;

/**
 * Makes the measure of how alike an old and a new line are by their own text, from 0 to 1. A name that was
 * changed in the same way in another line counts as unchanged.
 */
export function likenessIn(trace: Trace): Likeness {
  const [lost, fresh] = [trace.openLines(), [...trace.free].filter(saysSomething)];
  const witnessed = once(() => witnessedRenames(lost, fresh));
  const witnessedIn = memoize((old: Line) =>
    wordsOf(old).flatMap((name) => witnessed().get(name) ?? []),
  );
  const measure = (old: Line, line: Line) => {
    if (old.key === line.key) return 1;
    if (old.letters === line.letters) return NEARLY_EQUAL;
    const renames = [...(renamesBetween(old, line) ?? [])];
    const confirmed = renames.filter(([from, to]) => isRenamedNearby(old, line, from, to));
    for (const { from, to, witness } of witnessedIn(old))
      if (witness !== old && wordsOf(line).includes(to)) confirmed.push([from, to]);
    const renamed = confirmed.length > 0 && piecesIn(withRenames(old.text, new Map(confirmed)));
    const { list, frame } = namesOf(old);
    const isOneName =
      renames.length === 1 && (hasLetters(frame) || list.some((name) => name !== renames[0]?.[0]));
    return Math.max(
      likeness(piecesOf(old), piecesOf(line)),
      renamed ? likeness(renamed, piecesOf(line)) : 0,
      isOneName ? ONE_NAME : 0,
    );
  };
  const known = memoize<Line, Map<Line, number>>(() => new Map());
  return (old, line) => {
    const scores = known(old);
    let score = scores.get(line);
    if (score === undefined) scores.set(line, (score = measure(old, line)));
    return score;
  };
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

interface Rename {
  from: string;
  to: string;
  /** An old line that differs from a new one in nothing else. */
  witness: Line;
}

/** By old name, the renames that some line shows: the old name is in no new line, nor the new one in an old. */
function witnessedRenames(lost: readonly Line[], fresh: readonly Line[]): Map<string, Rename[]> {
  const namesIn = (lines: readonly Line[]) => new Set(lines.flatMap((it) => namesOf(it).list));
  const [before, after] = [namesIn(lost), namesIn(fresh)];
  // Each line with a mark in place of the names that only its own side has.
  const byRest = (lines: readonly Line[], kept: Set<string>) =>
    groupBy(lines, (line) => {
      const { frame, list } = namesOf(line);
      return `${frame} ${list.map((name) => (kept.has(name) ? name : "")).join()}`;
    });
  const successors = byRest(fresh, before);
  const renames = new Map<string, Rename[]>();
  for (const [rest, [witness, twin]] of byRest(lost, after)) {
    const [line, other] = successors.get(rest) ?? [];
    if (!witness || !line || twin || other) continue;
    const changed = renamesBetween(witness, line) ?? new Map<string, string>();
    if (namesOf(witness).list.every((name) => changed.has(name))) continue;
    for (const [from, to] of changed) {
      const known = renames.get(from) ?? [];
      if (known.length < MOST_WITNESSES) renames.set(from, [...known, { from, to, witness }]);
    }
  }
  return renames;
}

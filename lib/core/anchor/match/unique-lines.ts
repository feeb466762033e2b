import { groupBy } from "../../collections.ts";
import { bodyOf, neighbour, parentOf } from "../outline.ts";
import { keepsNames } from "../names.ts";
import { keysOf, type Line, saysSomething, type Text } from "../text.ts";
import { spanOf, type Trace } from "../trace.ts";

/** How many enclosing lines tell a line from its twins. Few files nest deeper, and it bounds the work. */
const MOST_DEPTH = 12;
/** The most new lines of a hunk in which an edit of a line is plain to see. */
const SMALL_HUNK = 3;

/** Gives a line's counterpart in the other version, if it has one. */
export type Counterparts = (line: Line) => Line | undefined;

/**
 * Pairs the lines that each version has just once under the same enclosing lines, such as `port: 80` under
 * `web:`. Those are the same line, however short they are and however their block was sorted.
 */
export function uniqueLines(old: Text, now: Text): Counterparts {
  const paths = new Map<string, number>();
  const known = new Map<Line, number>();
  const pathOf = (line: Line | undefined, depth: number): number => {
    if (!line || depth > MOST_DEPTH) return 0;
    let path = known.get(line);
    if (path === undefined) {
      const name = `${pathOf(parentOf(line), depth + 1)} ${line.key}`;
      paths.set(name, (path = paths.get(name) ?? paths.size + 1));
      known.set(line, path);
    }
    return path;
  };
  const [paired, keys] = [new Map<Line, Line>(), new Set<string>()];
  const pairAll = (key: string) => {
    const byPath = (file: Text) => groupBy(file.withKey(key), (line) => pathOf(parentOf(line), 0));
    const after = byPath(now);
    for (const [path, [before, twin]] of byPath(old)) {
      const [line, other] = after.get(path) ?? [];
      if (before && line && !twin && !other) paired.set(before, line).set(line, before);
    }
    keys.add(key);
  };
  return (line) => {
    if (!keys.has(line.key) && saysSomething(line)) pairAll(line.key);
    return paired.get(line);
  };
}

/**
 * Step 2: links the unique lines that the diff left over, as it does those that were reordered.
 * @param elsewhere the new lines of other files
 * @returns links those that left their hunk and may have gone to other places as well, which step 3 finds out
 */
export function matchUniqueLines(
  trace: Trace,
  counterpartOf: Counterparts,
  elsewhere: readonly Line[],
): () => void {
  const inOtherFiles = new Set(keysOf(elsewhere));
  const fresh = groupBy([...trace.free, ...elsewhere], ({ key }) => key);
  const moved = new Map<Line, Line>();
  for (const old of trace.homes.keys()) {
    const line = fresh.has(old.key) && counterpartOf(old);
    if (!line || !trace.isFree(line)) continue;
    const isDistinct = trace.isDistinct(old);
    if (!isDistinct && (amidNeighbours(trace, old, fresh) ?? line) !== line) continue;
    if ((isDistinct || inOtherFiles.has(old.key)) && !trace.isHome(old, line)) moved.set(old, line);
    else link(old, line);
  }
  function link(old: Line, line: Line) {
    const home = trace.homes.get(old) ?? [];
    // If the line only gained words where it stood, the one with its old text may be a copy.
    const mayBeCopy =
      home.length <= SMALL_HUNK &&
      !trace.isHome(old, line) &&
      bodyOf(old, 1).length === 0 &&
      home.some((other) => keepsNames(old, other) && !counterpartOf(other));
    if (!mayBeCopy) trace.link(old, spanOf(line), "text");
    else if (!trace.copies.has(old)) trace.addCopy(old, spanOf(line));
  }
  return () => {
    for (const [old, line] of moved) {
      const isAlone = (trace.copies.get(old) ?? []).every(({ first }) => first === line);
      if (isAlone && trace.isLost(old) && trace.isFree(line)) link(old, line);
    }
  };
}

/**
 * Where a repeated line went together with both its neighbours. That beats a twin which is left under its head.
 * @param fresh the new lines, by key
 */
function amidNeighbours(trace: Trace, old: Line, fresh: Map<string, Line[]>): Line | undefined {
  const [above, below] = [neighbour(old, -1), neighbour(old, 1)];
  if (!above || !below || !trace.isDistinct(above) || !trace.isLost(above)) return undefined;
  const [went, copy] = fresh.get(above.key) ?? [];
  const line = went && !copy ? neighbour(went, 1) : undefined;
  return line?.key === old.key && neighbour(line, 1)?.key === below.key ? line : undefined;
}

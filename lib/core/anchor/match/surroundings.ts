import { memoize } from "../../memoize.ts";
import { bodyOf, neighbour, parentOf, statementOf, stepsBetween } from "../outline.ts";
import { type Line, saysSomething } from "../text.ts";
import type { Span, Trace } from "../trace.ts";
import { isInNewCopy } from "./copies.ts";
import type { Likeness } from "./likeness.ts";

/**
 * What one side adds to a pair's score if the line next to the old one became the line next to the new one.
 * With both sides and the enclosing line, that makes up for two thirds of a line's text.
 */
const TOUCHING = 0.21;
/** Half of that, with changed lines in between. Their number is ignored, so two copies in a hunk score the same. */
const NEAR = 0.11;
/** Little, with unchanged lines in between: lines are reordered less often than they are replaced. */
const CROSSED = 0.04;
/** For a neighbour that is only alike so far, a little less than for a linked one. This finds edited code that moved. */
const ALIKE = 0.17;
/** For the same enclosing line, or against another one. It holds many lines, so it counts as a distant neighbour. */
const PARENT = 0.1;
/** For the same body. It counts most, as a head can be rewritten and still be the head of its block. */
const BODY = 0.25;
/** The least likeness of neighbours that count as alike. Unrelated lines of one language often reach less. */
const LEAST_ALIKE = 0.5;
/** How far off the neighbours of lines that were replaced one for one may be. More lines are a rewrite, of that length by chance. */
const LEVEL_REACH = 3;
/** How many lines away a neighbour, or a line of the body, still says something: about a paragraph. */
export const REACH = 8;

/** Each end of a span, and the direction that leads away from it. */
export const ENDS = [
  ["first", -1],
  ["last", 1],
] as const;

/** What the lines around an old line and a new place say for the two being the same. */
export interface Support {
  /** The score from lines that are linked already. */
  linked: number;
  /** The score from lines that are only alike so far. */
  alike: number;
  /** On how many sides the very next lines are linked to each other, and on how many they are only alike. */
  touching: number;
  alikeSides: number;
  /** Whether the place is beside a neighbour, or between two. */
  isNear: boolean;
  /** Whether a few lines were replaced one for one between linked neighbours, and these two are level. */
  isInPlace: boolean;
  /** The share of the old line's body that is under the new one. */
  body: number;
}

export class Surroundings {
  readonly #trace: Trace;
  readonly #likeness: Likeness;
  readonly #isOpen: (line: Line) => boolean;

  /** @param isOpen whether a new line is still to be had */
  constructor(trace: Trace, measure: Likeness, isOpen: (line: Line) => boolean) {
    this.#trace = trace;
    this.#likeness = measure;
    this.#isOpen = isOpen;
  }

  support(old: Span, now: Span): Support {
    const [before, after] = [old.first, now.first];
    const isHome = this.#trace.isHome(before, after);
    const isCopied = before.key === after.key && isInNewCopy(this.#trace, before, after);
    const body = this.#body(before, after);
    const support = {
      linked: 0,
      alike: 0,
      touching: 0,
      alikeSides: 0,
      isNear: false,
      isInPlace: false,
      body,
    };
    support.isInPlace = ENDS.every(([end, step]) => this.#isLevel(old[end], now[end], step));
    const least = support.isInPlace ? TOUCHING : isHome ? NEAR : 0;
    for (const [end, step] of ENDS) {
      const side = this.#side(old[end], now[end], step, isHome);
      const linked = Math.max(least, side);
      const alike = this.alikeAt(old[end], now[end], step);
      support.linked += linked;
      support.alike += Math.max(0, ALIKE * alike - linked);
      support.touching += Number(side === TOUCHING);
      support.alikeSides += Number(alike > 0);
    }
    support.linked += this.#parent(before, after, isHome) + BODY * body;
    support.isNear = support.linked >= TOUCHING || support.touching > 0;
    if (isCopied) support.linked -= TOUCHING;
    return support;
  }

  /** The likeness of the open lines `steps` away from an old and a new line, or 0 if they are not alike. */
  alikeAt(old: Line, line: Line, steps: number): number {
    const [before, after] = [neighbour(old, steps), neighbour(line, steps)];
    if (!before || !after || !this.#trace.isLost(before) || !this.#isOpen(after)) return 0;
    const score = this.#likeness(before, after);
    return score >= LEAST_ALIKE ? score : 0;
  }

  /** Whether two lines are equally far from a linked pair above (-1) or below (1), past changed lines only. */
  #isLevel(old: Line, line: Line, step: 1 | -1): boolean {
    for (let far = 1; far <= LEVEL_REACH; far++) {
      const [before, after] = [neighbour(old, step * far), neighbour(line, step * far)];
      if (!before || !after) return !before && !after && this.#trace.isHome(old, line);
      const link = this.#trace.links.get(before);
      if (link) return after === (step < 0 ? lastSaid(link) : link.first);
      if (!this.#trace.isFree(after)) return false;
    }
    return false;
  }

  /** Scores whether the lines above (-1) or below (1) the old line went to that side of the new one. */
  #side(old: Line, line: Line, step: 1 | -1, isHome: boolean): number {
    let isCrossed = false;
    for (let far = 1; far <= REACH; far++) {
      const other = neighbour(old, step * far);
      // The start or end of a file is a neighbour too.
      if (!other) return far === 1 && isHome && !neighbour(line, step) ? TOUCHING : 0;
      const link = this.#trace.links.get(other);
      if (!link) continue;
      const gap = step < 0 ? stepsBetween(lastSaid(link), line) : stepsBetween(line, link.first);
      if (far === 1 && gap === 1) return TOUCHING;
      if (gap > 0 && gap <= REACH) {
        for (let at = 1; at < gap; at++)
          isCrossed ||= !this.#isOpen(neighbour(line, step * at) as Line);
        return isCrossed ? CROSSED : NEAR;
      }
      isCrossed ||= link.method === "diff";
    }
    return 0;
  }

  /** Scores the enclosing lines. Half counts if the line was put inside a new block, or its own is gone. */
  #parent(old: Line, line: Line, isHome: boolean): number {
    const trace = this.#trace;
    const [before, after] = [parentOf(old), parentOf(line)];
    if (!before) return !after && isHome ? PARENT / 2 : 0;
    const own = trace.links.get(before);
    const link = own ?? trace.links.get(parentOf(before) as Line);
    if (!link) return 0;
    const heads = statementOf(link.first);
    if (after && heads.includes(after)) return own ? PARENT : PARENT / 2;
    if (after && trace.isFree(after))
      return heads.includes(parentOf(after) as Line) ? PARENT / 2 : 0;
    // A line that can be told by its own text is free to move to another block.
    const isRepeated = !trace.isDistinct(old) || line.file.withKey(old.key).length > 1;
    return own && isRepeated ? -PARENT : 0;
  }

  #body(old: Line, line: Line): number {
    const before = this.#bodies(old);
    if (before.length === 0) return 0;
    const after = this.#bodies(line);
    const kept = before
      .slice(0, REACH)
      .filter((it) => after.includes(this.#trace.links.get(it)?.first as Line));
    return kept.length / Math.min(REACH, before.length);
  }

  /** The start of a head's body. It is twice as long as what is sought in it, as lines may have been added. */
  readonly #bodies = memoize((head: Line): Line[] => {
    const statement = statementOf(head);
    return statement[0] === head
      ? bodyOf(head, 2 * REACH).filter((it) => !statement.includes(it))
      : [];
  });
}

/** The last line of a span that says something, as a wrapped statement may end in a bare bracket. */
function lastSaid({ first, last }: Span): Line {
  return first === last || saysSomething(last) ? last : (neighbour(last, -1) ?? first);
}

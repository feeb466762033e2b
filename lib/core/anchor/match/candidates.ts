import { memoize } from "../../memoize.ts";
import { neighbour, statementOf } from "../outline.ts";
import { likeness, piecesIn } from "../similarity.ts";
import { keysOf, type Line, saysSomething } from "../text.ts";
import { linesIn, type Span, spanOf, type Trace } from "../trace.ts";
import type { Likeness } from "./likeness.ts";
import { lookAlikesAmong } from "./look-alikes.ts";
import { REACH } from "./surroundings.ts";

/** The least likeness of a pair, whatever surrounds it: position alone is no evidence. */
const LEAST_LIKENESS = 0.2;
/** The least likeness of a pair that no linked neighbour leads to. Nothing else could make up the rest. */
const LEAST_FAR = 0.4;
/** How many new lines beside a neighbour are tried. One further off is found as a look-alike, or once those are linked. */
const BESIDE = 4;

/** An old line or wrapped statement, and a place that it may have gone to. */
export interface Pair {
  old: Span;
  now: Span;
  /** How alike their own texts are. 1 if they have the same words. */
  text: number;
  /** Whether the place was found for those same words, by an earlier step. */
  isCopy?: true;
}

/** The new lines that old ones may go to. */
export interface Targets {
  lines: readonly Line[];
  /** Whether a new line is still to be had. */
  isOpen: (line: Line) => boolean;
  /** Given only if several old lines may go to one new line: whether this pair may be one of them. */
  merges?: (pair: Pair, hasCompany: boolean) => boolean;
}

/** Proposes places for old lines. There are few for each, so the work grows with the lines and not their square. */
export class Candidates {
  readonly #trace: Trace;
  readonly #targets: Targets;
  readonly #likeness: Likeness;
  readonly #lookAlikes: (old: Line) => Line[];

  constructor(trace: Trace, targets: Targets, measure: Likeness) {
    this.#trace = trace;
    this.#targets = targets;
    this.#likeness = measure;
    this.#lookAlikes = lookAlikesAmong(targets.lines);
  }

  /** The open places for an old line: beside its neighbours' places, and wherever a line is like it. */
  of(old: Line): Pair[] {
    const pairs = new Set(this.#far(old));
    for (const line of [...this.#beside(old, -1), ...this.#beside(old, 1)])
      if (this.#targets.isOpen(line)) for (const pair of this.#pairs(old)(line)) pairs.add(pair);
    return [...pairs].filter(this.isOpen);
  }

  readonly isOpen = ({ old, now }: Pair): boolean =>
    every(old, this.#trace.isLost) && every(now, this.#targets.isOpen);

  readonly #far = memoize((old: Line): Pair[] => [
    ...(this.#trace.copies.get(old) ?? []).map((now): Pair => ({
      old: spanOf(old),
      now,
      text: 1,
      isCopy: true,
    })),
    ...this.#lookAlikes(old)
      .flatMap(this.#pairs(old))
      .filter(({ text }) => text >= LEAST_FAR),
  ]);

  /** The new lines after the place of the nearest linked line above (-1), or before that of the one below (1). */
  #beside(old: Line, step: 1 | -1): readonly Line[] {
    for (let far = 1; far <= REACH; far++) {
      const other = neighbour(old, step * far);
      if (!other) {
        const home = this.#trace.homes.get(old) ?? [];
        return (step < 0 ? home.slice(0, BESIDE) : home.slice(-BESIDE)).filter(saysSomething);
      }
      const link = this.#trace.links.get(other);
      if (link) return step < 0 ? this.#after(link.last) : this.#before(link.first);
    }
    return [];
  }

  readonly #after = memoize((line: Line) => within(line, 1));
  readonly #before = memoize((line: Line) => within(line, -1));

  /** An old and a new line as a pair, and their statements as another if either is wrapped. */
  readonly #pairs = memoize((old: Line) =>
    memoize((line: Line): Pair[] => {
      const pairs = [{ old: spanOf(old), now: spanOf(line), text: this.#likeness(old, line) }];
      const before = statementOf(old);
      const after = before[0] === old ? statementOf(line) : [];
      if (after.length > 0 && before.length + after.length > 2)
        pairs.push(this.#statements(before)(after));
      return pairs.filter(({ text }) => text >= LEAST_LIKENESS);
    }),
  );

  readonly #statements = memoize((before: readonly Line[]) =>
    memoize((after: readonly Line[]): Pair => ({
      old: spanOver(before),
      now: spanOver(after),
      text:
        keysOf(before).join("") === keysOf(after).join("")
          ? 1
          : likeness(this.#pieces(before), this.#pieces(after)),
    })),
  );

  readonly #pieces = memoize((lines: readonly Line[]) =>
    piecesIn(lines.map(({ text }) => text).join("\n")),
  );
}

function within(line: Line, step: 1 | -1): Line[] {
  return Array.from({ length: BESIDE }, (_, at) => neighbour(line, step * (at + 1)) ?? []).flat();
}

function spanOver(lines: readonly Line[]): Span {
  return { first: lines[0] as Line, last: lines.at(-1) as Line };
}

/** Whether all the lines of a span that say something pass. */
function every(span: Span, passes: (line: Line) => boolean): boolean {
  if (span.first === span.last) return passes(span.first);
  return linesIn(span).every((line) => !saysSomething(line) || passes(line));
}

import { equalPairs, type Pair } from "../diff.ts";
import { haveSameHeads, openerOf, parentOf } from "../outline.ts";
import { keysOf, lastOf, type Line, saysSomething, stretches, type Text } from "../text.ts";
import { type Hunk, type Span, spanOf, type Trace } from "../trace.ts";
import { slideCuts } from "./slide.ts";
import { type Counterparts, uniqueLines } from "./unique-lines.ts";

/** How many equal lines in a row are trusted though none is unique. No idiom is a page long. */
const LONG_STRETCH = 50;

type Stretch = [Pair, ...Pair[]];

/**
 * Step 1: the line diff. It also pairs lines that merely look alike, such as the `return` of a removed
 * function and that of a new one, so only stretches that can be told from any other are kept.
 */
export class LineDiff {
  readonly old: Text;
  readonly now: Text;
  readonly counterpartOf: Counterparts;
  /** The pairs that are kept, in order. */
  readonly #pairs: Pair[];
  /** For a pair that an equally good diff would have made otherwise, that other pair. */
  readonly #doubts: Map<Pair, Pair>;
  /** By old line, the index of the new line that it surely is, or -1. */
  readonly #places: Int32Array;

  constructor(old: Text, now: Text) {
    this.old = old;
    this.now = now;
    this.counterpartOf = uniqueLines(old, now);
    const pairs = equalPairs(keysOf(old.lines), keysOf(now.lines));
    this.#doubts = slideCuts(pairs, old, now);
    this.#pairs = stretches(pairs, (a, b) => b[0] === a[0] + 1 && b[1] === a[1] + 1)
      .filter((stretch) => this.#isTelling(stretch))
      .flatMap((stretch) => this.#withoutTwins(stretch));
    this.#places = new Int32Array(old.lines.length).fill(-1);
    for (const pair of this.#pairs) if (!this.#doubtAbout(pair)) this.#places[pair[0]] = pair[1];
  }

  /** Where old lines are, if all are untouched and still in a row. No later step is needed for those. */
  untouched(lines: readonly Line[]): Span | undefined {
    const start = this.#places[lines[0]?.at ?? -1] ?? -1;
    const [first, last] = [this.now.lines[start], this.now.lines[start + lines.length - 1]];
    // A closing line alone goes with its block, wherever the diff paired it.
    const isSure =
      lines.some((line) => saysSomething(line) && !openerOf(line)) &&
      lines.every(({ at }, offset) => this.#places[at] === start + offset);
    return isSure && first && last ? { first, last } : undefined;
  }

  /** Starts a trace with the lines that stayed, and gives the hunks between them. */
  recordIn(trace: Trace): Hunk[] {
    const { old, now } = this;
    const hunks: Hunk[] = [];
    let [i0, j0] = [0, 0];
    const closeHunk = (i: number, j: number) => {
      if (i > i0) hunks.push({ old: old.lines.slice(i0, i), new: now.lines.slice(j0, j) });
      if (j > j0) trace.offer(now.lines.slice(j0, j));
      [i0, j0] = [i + 1, j + 1];
    };
    for (const pair of this.#pairs) {
      closeHunk(...pair);
      const [before, after] = this.#linesOf(pair);
      const doubt = this.#doubtAbout(pair);
      if (!doubt) trace.keep(before, after);
      // One line became two equal ones. Where two became one, neither gets it, as nothing says which is gone.
      else if (doubt[0] === pair[0]) {
        trace.offer([after]);
        trace.ties.set(before, [after, this.#linesOf(doubt)[1]].map(spanOf));
      }
    }
    closeHunk(old.lines.length, now.lines.length);
    for (const hunk of hunks) for (const line of hunk.old) trace.homes.set(line, hunk.new);
    return hunks;
  }

  #linesOf([i, j]: Pair): [Line, Line] {
    return [this.old.lines[i] as Line, this.now.lines[j] as Line];
  }

  #doubtAbout(pair: Pair): Pair | undefined {
    const doubt = this.#doubts.size > 0 ? this.#doubts.get(pair) : undefined;
    return doubt && saysSomething(this.#linesOf(pair)[0]) ? doubt : undefined;
  }

  readonly #isUnique = (line: Line): boolean =>
    saysSomething(line) && [this.old, this.now].every((it) => it.withKey(line.key).length === 1);

  /** Whether a stretch can be told from any other: by an end of the file, its length or a unique line. */
  #isTelling(stretch: Stretch): boolean {
    const { old, now } = this;
    const [[i0, j0], [i1, j1]] = [stretch[0], lastOf(stretch)];
    const atAnEnd = i0 + j0 === 0 || (i1 === old.lines.length - 1 && j1 === now.lines.length - 1);
    if (atAnEnd || stretch.length >= LONG_STRETCH) return true;
    const said = old.lines.slice(i0, i1 + 1).filter(saysSomething);
    return said.length > 1 && said.some(this.#isUnique);
  }

  /**
   * A stretch may pair the lines of one block with their twins in another. Each block stays only if its unique
   * lines outnumber those that belong under another head.
   */
  #withoutTwins(stretch: Stretch): Pair[] {
    const disputed = new Set(stretch.filter((pair) => this.#isDisputed(pair, stretch)));
    if (disputed.size === 0) return stretch;
    const votes = new Map<Line | undefined, number>();
    const blockOf = (pair: Pair) => parentOf(this.#linesOf(pair)[0]);
    for (const pair of stretch) {
      const vote = disputed.has(pair) ? -1 : Number(this.#isUnique(this.#linesOf(pair)[0]));
      if (vote !== 0) votes.set(blockOf(pair), (votes.get(blockOf(pair)) ?? 0) + vote);
    }
    return stretch.filter((pair) => (votes.get(blockOf(pair)) ?? 1) > 0);
  }

  /** Whether a pair of repeated lines stands under different heads, and may belong with other lines. */
  #isDisputed(pair: Pair, stretch: Stretch): boolean {
    const [before, after] = this.#linesOf(pair);
    if (!saysSomething(before) || haveSameHeads(before, after)) return false;
    if (this.#isUnique(before) || this.#doubts.has(pair)) return false;
    const [went, came] = [this.counterpartOf(before), this.counterpartOf(after)];
    if (went || came) return went !== after;
    const [head, newHead] = [parentOf(before), parentOf(after)];
    return (
      !!head &&
      head.at < stretch[0][0] &&
      head.key !== newHead?.key &&
      stretch.length < LONG_STRETCH
    );
  }
}

import { memoize } from "../../memoize.ts";
import { neighbour, parentOf } from "../outline.ts";
import { type Line, saysSomething } from "../text.ts";
import { linesIn, type Span, type Trace } from "../trace.ts";
import { Candidates, type Pair, type Targets } from "./candidates.ts";
import { Doubts } from "./doubts.ts";
import type { Likeness } from "./likeness.ts";
import { linkWords } from "./rewrapped.ts";
import { REACH, type Support, Surroundings } from "./surroundings.ts";

/**
 * The score that makes a pair the same line: its likeness plus what its surroundings add. With no help that is
 * four words in five, beside one neighbour about half, and between two a third.
 */
const ENOUGH = 0.8;
/**
 * The scores that are linked in turn, so that sure pairs are neighbours by the time that doubtful ones are
 * weighed. The last is repeated for lines whose rival has found another place meanwhile.
 */
const ROUNDS = [1.3, 1.1, 0.95, ENOUGH, ENOUGH];
/** More is needed to join a line that is spoken for, as that is rarer than an edit. */
const MERGE_ROUNDS = [1.3, 1.1, 0.95, 0.95];
/** The lead that a pair needs over any other for the same line. Less is one short word, which is chance. */
const LEAD = 0.06;
/** The lead of one unchanged copy over another: more than an enclosing line gives, less than a neighbour. */
const COPY_LEAD = 0.15;
/** Added for the very same words, so that they lead the closest look-alike. */
const UNCHANGED = 0.08;

interface Scored {
  pair: Pair;
  support: Support;
  score: number;
}

/**
 * Step 5: the lines that are left, edited or moved or both. Each pair is scored by its own text and by what
 * became of the lines around it, and the surest are linked first. Each link is evidence for its neighbours.
 * @param measure shared with step 7, which compares many of the same lines
 */
export function matchEdits(trace: Trace, measure: Likeness): void {
  const lines = [...trace.free].filter(saysSomething);
  const pairing = new Pairing(trace, measure, { lines, isOpen: trace.isFree });
  for (const least of ROUNDS) pairing.link(least);
  pairing.recordTies();
}

/** As `matchEdits`, where several old lines may go to one new line. */
export function matchMergedEdits(trace: Trace, measure: Likeness, targets: Targets): void {
  const pairing = new Pairing(trace, measure, targets);
  for (const least of MERGE_ROUNDS) pairing.link(least);
}

class Pairing {
  readonly #trace: Trace;
  readonly #lost: readonly Line[];
  readonly #merges: Targets["merges"];
  readonly #candidates: Candidates;
  readonly #surroundings: Surroundings;
  readonly #doubts: Doubts;
  /** For each new line, the pairs that want it. */
  readonly #rivals = memoize<Line, Set<Pair>>(() => new Set());
  /** An old line's best score, until a line near it is linked. It saves weighing the line in every round. */
  readonly #best = new Map<Line | undefined, number>();

  constructor(trace: Trace, measure: Likeness, targets: Targets) {
    this.#trace = trace;
    this.#lost = targets.lines.length > 0 ? trace.openLines() : [];
    this.#merges = targets.merges;
    this.#candidates = new Candidates(trace, targets, measure);
    this.#surroundings = new Surroundings(trace, measure, targets.isOpen);
    this.#doubts = new Doubts(trace, measure, this.#surroundings);
    if (!targets.merges) for (const old of this.#lost) this.#pairsOf(old);
  }

  /** Links every line whose best place scores `least`, has a clear lead, and is no other line's just as much. */
  link(least: number): void {
    const queue = new Set(this.#lost);
    for (const old of queue) {
      queue.delete(old);
      const [best, tied] = this.#leaders(old, least);
      if (!best || tied || this.#isContested(best)) continue;
      const { old: before, now, text } = best.pair;
      if (before.first !== before.last) linkWords(this.#trace, before, now, text);
      else this.#trace.link(old, now, text === 1 ? "text" : "similarity", text);
      for (let steps = -REACH; steps <= REACH; steps++) this.#best.delete(neighbour(old, steps));
      for (const next of [neighbour(old, -1), neighbour(before.last, 1), parentOf(old)])
        if (next && this.#trace.isOpen(next)) queue.add(next);
    }
  }

  recordTies(): void {
    for (const old of this.#lost) {
      const places = this.#leaders(old, ENOUGH).map(({ pair }) => pair.now);
      if (places.length > 1) this.#trace.ties.set(old, places);
    }
  }

  #pairsOf(old: Line): Pair[] {
    const pairs = this.#candidates.of(old);
    // What could not be merged even in good company is not worth weighing.
    if (this.#merges) return pairs.filter((pair) => this.#merges?.(pair, true));
    for (const pair of pairs) for (const line of linesIn(pair.now)) this.#rivals(line).add(pair);
    return pairs;
  }

  #weigh(pair: Pair): Scored {
    const support = this.#surroundings.support(pair.old, pair.now);
    const score = pair.text + (pair.text === 1 ? UNCHANGED : 0) + support.linked + support.alike;
    return { pair, support, score };
  }

  #isCredible({ pair, support }: Scored): boolean {
    if (this.#merges?.(pair, support.touching + support.alikeSides > 0) === false) return false;
    return !this.#doubts.about(pair, support, this.#merges !== undefined);
  }

  /** The best place for a line that is still lost, if it scores `least`, and then any that are nearly as good. */
  #leaders(old: Line, least: number): Scored[] {
    if (!this.#trace.isLost(old) || (this.#best.get(old) ?? least) < least) return [];
    const all = this.#pairsOf(old).map((pair) => this.#weigh(pair));
    // A wrapped statement that stands nearby in full beats a longer one that starts like it, as an overload does.
    const whole = all.filter(({ pair }) => pair.text === 1 && pair.old.first !== pair.old.last);
    const ranked = (whole.some(({ support }) => support.isNear) ? whole : all).sort(
      (a, b) => b.score - a.score,
    );
    const best = ranked.find((it) => it.score >= least && this.#isCredible(it));
    this.#best.set(old, best?.score ?? ranked.find(({ score }) => score < least)?.score ?? 0);
    if (!best) return [];
    const leaders = [best];
    for (const other of ranked) {
      const isKnown = () => leaders.some(({ pair }) => overlap(pair.now, other.pair.now));
      if (isClose(other, best) && !isKnown() && this.#isCredible(other)) leaders.push(other);
    }
    return leaders;
  }

  #isContested(best: Scored): boolean {
    const isRival = (pair: Pair) => {
      if (overlap(pair.old, best.pair.old) || !this.#candidates.isOpen(pair)) return false;
      const rival = this.#weigh(pair);
      return rival.score > best.score - LEAD && this.#isCredible(rival);
    };
    return linesIn(best.pair.now).some((line) => [...this.#rivals(line)].some(isRival));
  }
}

/** Whether a place is nearly as good as the best. Only linked lines can tell two unchanged copies apart. */
function isClose(other: Scored, best: Scored): boolean {
  const sure = ({ support }: Scored) => Math.max(0, support.linked);
  return other.pair.isCopy && best.pair.text === 1
    ? sure(other) > sure(best) - COPY_LEAD
    : other.score > best.score - LEAD;
}

function overlap(a: Span, b: Span): boolean {
  return a.first.file === b.first.file && a.first.at <= b.last.at && b.first.at <= a.last.at;
}

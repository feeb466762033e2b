import { keepsNames, renamesBetween } from "../names.ts";
import { neighbour, parentOf } from "../outline.ts";
import { NEARLY_EQUAL } from "../similarity.ts";
import { type Line, sumOf } from "../text.ts";
import { linesIn, type Trace } from "../trace.ts";
import type { Pair } from "./candidates.ts";
import { isInNewCopy } from "./copies.ts";
import { areOtherEntries, relativesOf } from "./entries.ts";
import type { Likeness } from "./likeness.ts";
import { lookAlikesAmong } from "./look-alikes.ts";
import { ENDS, REACH, type Support, type Surroundings } from "./surroundings.ts";

/** The letters that must speak for a pair away from its neighbours. Fewer turn up anywhere by chance. */
const LEAST_LETTERS = 20;
/** What the letters of a repeated line count for. It is an idiom, and is often written anew. */
const IDIOM_WEIGHT = 0.4;
/** Below this likeness more of a line changed than stayed, and it needs a neighbour on both sides. */
const HALF = 0.5;
/** From this likeness on, a line is told by its own text, even under the head of another entry. */
const CLOSE = 0.85;
/** The share of its body that makes a head the same head, whatever else it resembles: most of it. */
const SAME_BODY = 0.5;
/** How much more like its old self than like other old code a line must be, if nothing else speaks for it. */
const FAR_LEAD = 0.1;

/** The reasons not to believe a pair, however well it scores. Each is a way in which different code looks alike. */
export class Doubts {
  readonly #trace: Trace;
  readonly #likeness: Likeness;
  readonly #surroundings: Surroundings;
  readonly #amongOld: (line: Line) => Line[];

  constructor(trace: Trace, measure: Likeness, surroundings: Surroundings) {
    this.#trace = trace;
    this.#likeness = measure;
    this.#surroundings = surroundings;
    this.#amongOld = lookAlikesAmong(trace.old.lines);
  }

  /** @param isMerge whether the new line may continue other old lines as well */
  about(pair: Pair, support: Support, isMerge: boolean): boolean {
    if (pair.isCopy) return false;
    const [old, line] = [pair.old.first, pair.now.first];
    // With only the quoted lines at hand, a like line that touches none of them may always have been there.
    if (!this.#trace.isWhole && support.touching === 0) return true;
    if (!support.isNear && this.#lettersFor(pair) < LEAST_LETTERS) return true;
    if (!isMerge && this.#isUnderOtherEntry(pair)) return true;
    if (pair.text === 1) return false;
    if (this.#hasOwnText(old, line, isMerge) && !keepsNames(old, line)) return true;
    if (support.body >= SAME_BODY) return false;
    if (pair.text < HALF && support.touching + support.alikeSides < 2) return true;
    return (
      this.#areOtherEntries(old, line) ||
      (!(isMerge && support.isNear) && this.#runsInFamily(pair, support))
    );
  }

  /** How many letters speak for a pair: its own, and those of the like lines in a row with it. */
  #lettersFor({ old, now, text }: Pair): number {
    const worth = (line: Line) =>
      line.letters.length * (this.#trace.isDistinct(line) ? 1 : IDIOM_WEIGHT);
    let letters = text * sumOf(linesIn(old), worth);
    for (const [end, step] of ENDS)
      for (let far = 1; far <= REACH && letters < LEAST_LETTERS; far++) {
        const alike = this.#surroundings.alikeAt(old[end], now[end], step * far);
        if (alike === 0) break;
        letters += alike * worth(neighbour(old[end], step * far) as Line);
      }
    return letters;
  }

  /** Whether either line stands unchanged on the other side, which beats a look-alike. */
  #hasOwnText(old: Line, line: Line, isMerge: boolean): boolean {
    const trace = this.#trace;
    const copies = trace.copies.get(old) ?? [];
    const sources = isMerge ? [] : (trace.copyOf.get(line) ?? []);
    return (
      copies.some(({ first }) => trace.isFree(first) && !isInNewCopy(trace, old, first)) ||
      sources.some((source) => source !== old && trace.isLost(source))
    );
  }

  #areOtherEntries(old: Line, line: Line): boolean {
    const isRename = this.#likeness(old, line) >= NEARLY_EQUAL && renamesBetween(old, line);
    return !isRename && areOtherEntries(old, line);
  }

  /** Whether the lines are in the bodies of two different entries, as of a removed test and a new one. */
  #isUnderOtherEntry({ old, now, text }: Pair): boolean {
    const [before, after] = [parentOf(old.first), parentOf(now.first)];
    if (!before || !after || !this.#trace.isLost(before) || !this.#trace.isFree(after))
      return false;
    if (text >= CLOSE && this.#trace.isDistinct(old.first)) return false;
    return this.#areOtherEntries(before, after);
  }

  /** Whether an old line that lives on is as like both lines as they are like each other. */
  #runsInFamily(pair: Pair, { isNear, alikeSides }: Support): boolean {
    const [old, line] = [pair.old.first, pair.now.first];
    const own = this.#likeness(old, line);
    if (own < pair.text) return false;
    const livesOn = (other: Line) =>
      other.key !== old.key && (this.#trace.links.get(other)?.first ?? line) !== line;
    // Where a file has one statement with many different names, yet another name is no sign of a rename.
    const isVariant = (other: Line) => livesOn(other) && renamesBetween(old, other)?.size === 1;
    if (!isNear && renamesBetween(old, line) && relativesOf(old).some(isVariant)) return true;
    const least = own - (isNear || alikeSides > 0 ? 0 : FAR_LEAD);
    return [...relativesOf(old), ...(isNear ? [] : this.#amongOld(line))].some(
      (other) =>
        livesOn(other) &&
        this.#likeness(other, line) >= least &&
        this.#likeness(other, old) >= least - FAR_LEAD,
    );
  }
}

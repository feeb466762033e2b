import { keepsNames, renamesBetween } from "../names.ts";
import { neighbour, parentOf } from "../outline.ts";
import { keptShare, NEARLY_EQUAL, piecesOf, similarity } from "../similarity.ts";
import { beside, type Line, sumOf } from "../text.ts";
import { linesIn, textOf, type Trace } from "../trace.ts";
import type { Pair } from "./candidates.ts";
import { isCopyOfTwin, isInNewCopy } from "./copies.ts";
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
/** What will do for lines that were replaced one for one. Unrelated ones reach a third by a keyword and a word. */
const IN_PLACE = 0.4;
/** The letters from which a line is more than a name and a value: about a sentence. */
const LONG_LINE = 40;
/** The share of such a line that must live on. With less, only its key or keyword does. */
const LEAST_KEPT = 0.2;
/** From this likeness on, a line between both its neighbours is an edit, however like its relatives it is. */
const MOSTLY = 0.75;
/** From this likeness on, a line is told by its own text, even under the head of another entry. */
const CLOSE = 0.85;
/** The share of its body that makes a head the same head, whatever else it resembles: most of it. */
const SAME_BODY = 0.5;
/** How much more like its old self than like other old code a line must be, if nothing else speaks for it. */
const FAR_LEAD = 0.1;
/** The similarity that a quoted line needs beside one neighbour: two thirds, as after a deletion the next line stands there, and is often alike. */
const QUOTED_BESIDE = 0.65;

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
    if (this.#isChance(pair, support)) return true;
    const [old, line] = [pair.old.first, pair.now.first];
    if (!isMerge && this.#isUnderOtherEntry(pair)) return true;
    if (!isMerge && support.touching === 0 && isCopyOfTwin(old, line)) return true;
    if (pair.text === 1) return false;
    if (this.#hasOwnText(old, line, isMerge) && !keepsNames(old, line)) return true;
    if (support.body >= SAME_BODY) return false;
    if (pair.text < HALF && isRewritten(pair, support)) return true;
    if (this.#areOtherEntries(old, line)) return true;
    const isVouchedFor = isMerge ? support.isNear : support.touching === 2 && pair.text >= MOSTLY;
    return !isVouchedFor && this.#runsInFamily(pair, support);
  }

  /** Whether too little speaks for a pair to tell it from a like line that is there by chance. */
  #isChance(pair: Pair, { isNear, isInPlace, touching }: Support): boolean {
    if (this.#trace.isWhole) return !isNear && this.#lettersFor(pair) < LEAST_LETTERS;
    // With only the quoted lines at hand, nothing shows that a line is new. It may always have stood beside them.
    if (isInPlace) return touching === 0 || pair.text < IN_PLACE;
    if (pair.text === 1) return touching === 0;
    return (
      !ENDS.some(([end, step]) => this.#adjoinsUnchanged(pair.old[end], pair.now[end], step)) ||
      similarity(textOf(pair.old), textOf(pair.now)) < QUOTED_BESIDE
    );
  }

  /** Whether the line above (-1) or below (1) both lines is the same unchanged one, in their own paragraph. */
  #adjoinsUnchanged(old: Line, line: Line, step: 1 | -1): boolean {
    const next = neighbour(old, step);
    const link = next && this.#trace.links.get(next);
    const isSetOff = beside(old, step, (it) => it !== next).some(({ text }) => text.trim() === "");
    return link?.score === 1 && link.first === neighbour(line, step) && !isSetOff;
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
    const isRename = this.#likeness(old, line) >= NEARLY_EQUAL;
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
  #runsInFamily(pair: Pair, { isNear, isInPlace, alikeSides }: Support): boolean {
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
        (!isInPlace || startsAlike(other, line)) &&
        this.#likeness(other, line) >= least &&
        this.#likeness(other, old) >= least - FAR_LEAD,
    );
  }
}

/** Whether a line of which most changed is other code, and not an edit that its place vouches for. */
function isRewritten(
  { old, now, text }: Pair,
  { isInPlace, touching, alikeSides }: Support,
): boolean {
  if (!(isInPlace && text >= IN_PLACE) && touching + alikeSides < 2) return true;
  return old.first.letters.length > LONG_LINE && keptShare(textOf(old), textOf(now)) < LEAST_KEPT;
}

/** Whether two lines have the same first word. Lines that only use the same names are no relatives of each other. */
function startsAlike(a: Line, b: Line): boolean {
  return piecesOf(a).words[0] === piecesOf(b).words[0];
}

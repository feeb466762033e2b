import { groupBy } from "../../collections.ts";
import { commonPairs } from "../diff.ts";
import { piecesOf } from "../similarity.ts";
import { type Line, sumOf } from "../text.ts";
import { type Hunk, linesIn, type Span, type Trace } from "../trace.ts";

/**
 * The share of a line's letters that must live on, and of its new lines' letters that must be old.
 * It is high because words are gathered from several lines, where more of them agree by chance.
 */
const KEPT_SHARE = 0.7;
/** The least letters that must live on. A word or two are found in any code. */
const LEAST_LETTERS = 12;
/** The least words that show a line to go on in the next. One may stand there by chance. */
const LEAST_SPILLED = 2;
/** The most words on either side of a diff, whose work grows with their square. */
const MOST_WORDS = 1000;

const ENDS_STATEMENT = /[;{}]\s?$/;

/** Step 6: lines that were edited and also split or joined, found by a diff of their hunk's words. */
export function matchRewrapped(trace: Trace, hunk: Hunk): void {
  const kept = keptWords(
    hunk.old.filter((line) => trace.isLost(line) && !trace.ties.has(line)),
    hunk.new.filter(trace.isFree),
  );
  const byTarget = groupBy(kept, ({ target }) => target);
  const size = (words: readonly Word[] = []) => sumOf(words, ({ word }) => word.length);
  for (const [old, words] of groupBy(kept, ({ line }) => line)) {
    const [first, last] = [words[0]?.target as Line, words.at(-1)?.target as Line];
    const lines = first.file.lines.slice(first.at, last.at + 1);
    const oldLetters = sumOf(lines, (line) => size(byTarget.get(line)));
    const isJoined = oldLetters > size(words);
    const score = Math.min(
      size(words) / old.letters.length,
      oldLetters / sumOf(lines, (line) => line.letters.length),
    );
    if ((isJoined || first !== last) && score >= KEPT_SHARE && oldLetters >= LEAST_LETTERS)
      trace.link(old, { first, last }, "similarity", score);
  }
}

interface Word {
  word: string;
  line: Line;
}

/** The words of the old lines that the new ones have in the same order, each with the line that has it now. */
function keptWords(old: readonly Line[], now: readonly Line[]): (Word & { target: Line })[] {
  if (old.length === 0 || now.length === 0 || Math.max(old.length, now.length) > MOST_WORDS)
    return [];
  const wordsOf = (line: Line) => piecesOf(line).words.map((word) => ({ word, line }));
  const [before, after] = [old.flatMap(wordsOf), now.flatMap(wordsOf)];
  if (Math.max(before.length, after.length) > MOST_WORDS) return [];
  return commonPairs(
    before.map(({ word }) => word),
    after.map(({ word }) => word),
  ).map(([i, j]) => ({ ...(before[i] as Word), target: (after[j] as Word).line }));
}

/** Links each line of a wrapped statement to the lines of its new form that have its words. */
export function linkWords(trace: Trace, old: Span, now: Span, score: number): void {
  const kept = groupBy(keptWords(linesIn(old), linesIn(now)), ({ line }) => line);
  for (const line of linesIn(old)) {
    const words = kept.get(line) ?? [];
    const first = line === old.first ? now.first : words[0]?.target;
    const last = line === old.last ? now.last : words.at(-1)?.target;
    const either = first ?? last;
    if (either)
      trace.link(line, { first: first ?? either, last: last ?? either }, "similarity", score);
  }
}

/** Widens the link of an edited line whose first words now end the line above, or whose last start the one below. */
export function widenRewrapped(trace: Trace): void {
  for (const old of trace.changedLines()) {
    const link = trace.links.get(old);
    if (link?.method !== "similarity" || link.first !== link.last) continue;
    const { words } = piecesOf(old);
    const kept = commonPairs(words, piecesOf(link.first).words).map(([at]) => at);
    const [head, tail] = [words.slice(0, kept[0] ?? 0), words.slice((kept.at(-1) ?? Infinity) + 1)];
    const first = spilledTo(trace, old, link.first, -1, head) ?? link.first;
    const last = spilledTo(trace, old, link.first, 1, tail) ?? link.first;
    if (first !== last) trace.links.set(old, { ...link, first, last });
  }
}

/** The line above (-1) or below (1) `line`, if its near end has `words` and it belongs to no other code. */
function spilledTo(
  trace: Trace,
  old: Line,
  line: Line,
  step: 1 | -1,
  words: string[],
): Line | null {
  const next = line.file.lines[line.at + step];
  if (!next || words.length < LEAST_SPILLED || ENDS_STATEMENT.test((step > 0 ? line : next).text))
    return null;
  const owner = trace.owners.get(next);
  if (owner && (owner.at !== old.at + step || trace.links.get(owner)?.method !== "similarity"))
    return null;
  const all = piecesOf(next).words;
  const near = step > 0 ? all.slice(0, words.length) : all.slice(-words.length);
  return commonPairs(words, near).length >= KEPT_SHARE * words.length ? next : null;
}

import { groupBy } from "../../collections.ts";
import { commonPairs } from "../diff.ts";
import { piecesOf } from "../similarity.ts";
import { hasLetters, type Line, sumOf } from "../text.ts";
import type { Hunk, Trace } from "../trace.ts";
import { openLines } from "./edits.ts";

/** The share of a line's letters that must live on, and of its new lines' letters that must be old. */
const KEPT_SHARE = 0.7;
/** A word or two are found in any code. */
const LEAST_LETTERS = 12;
/** Bounds the work of one diff. */
const MOST_WORDS = 1000;

/** Step 5: lines that were edited and also split or joined, found by a diff of their hunk's words. */
export function matchRewrapped(trace: Trace, hunk: Hunk): void {
  const open = openLines(trace, hunk);
  const [before, after] = [open.old, open.new].map((lines) =>
    lines.flatMap((line) =>
      trace.ties.has(line)
        ? []
        : piecesOf(line)
            .list.filter(hasLetters)
            .map((word) => ({ word, line })),
    ),
  ) as [Word[], Word[]];
  if (Math.max(before.length, after.length) > MOST_WORDS) return;
  const kept = commonPairs(
    before.map(({ word }) => word),
    after.map(({ word }) => word),
  ).map(([i, j]) => ({ ...(before[i] as Word), target: (after[j] as Word).line }));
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

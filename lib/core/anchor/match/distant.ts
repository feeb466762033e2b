import { once } from "../../memoize.ts";
import { lineSimilarity, piecesOf } from "../similarity.ts";
import { hasLetters, type Line } from "../text.ts";
import { spanOf, type Trace } from "../trace.ts";

/** With no neighbour to vouch for it, a line must be this similar, and say this much. */
const DISTANT_SIMILARITY = 0.8;
const LEAST_LETTERS = 20;
/** It must also be this far ahead of any other. */
const LEAD = 0.1;
/** Similar lines are looked up by a line's rarest words, as long as those are rare. */
const WORDS_TRIED = 3;
const MOST_OCCURRENCES = 50;
/** Among more lines than this, some pair is alike by chance. */
const MOST_LINES = 20_000;

/** Step 6: a line that both moved and changed, if it and its new self are most like each other. */
export function matchDistant(trace: Trace): void {
  const isOpen = (line: Line) => line.letters.length >= LEAST_LETTERS && !trace.echoed.has(line);
  const lost = trace.old.lines.filter(
    (line) => trace.isLost(line) && isOpen(line) && !trace.ties.has(line),
  );
  const free = [...trace.free].filter(isOpen);
  if (Math.max(lost.length, free.length) > MOST_LINES) return;
  const [amongNew, amongOld] = [lookalikes(free), lookalikes(trace.old.lines)];
  for (const old of lost) {
    const [best, ...others] = trace.isDistinct(old) ? amongNew(old) : [];
    if (!best || others.length > 0 || best.score < DISTANT_SIMILARITY || !trace.isFree(best.line))
      continue;
    // In a family of similar lines, one that goes and one that comes are not the same.
    const [source, ...family] = amongOld(best.line);
    if (source?.line === old && family.length === 0)
      trace.link(old, spanOf(best.line), "similarity", best.score);
  }
}

/** Finds which of `lines` is most like a line, followed by any that are nearly as much so. */
function lookalikes(lines: readonly Line[]) {
  const wordsOf = (line: Line) => [...piecesOf(line).weights.keys()].filter(hasLetters);
  const index = once(() => {
    const byWord = new Map<string, Line[]>();
    for (const line of lines)
      for (const word of wordsOf(line)) if (!byWord.get(word)?.push(line)) byWord.set(word, [line]);
    return byWord;
  });
  return (wanted: Line) => {
    const rarest = wordsOf(wanted)
      .map((word) => index().get(word) ?? [])
      .filter(({ length }) => length > 0 && length <= MOST_OCCURRENCES)
      .sort((a, b) => a.length - b.length);
    const scored = [...new Set(rarest.slice(0, WORDS_TRIED).flat())]
      .map((line) => ({ line, score: lineSimilarity(wanted, line, DISTANT_SIMILARITY - LEAD) }))
      .sort((a, b) => b.score - a.score);
    return scored.filter(({ score }) => score > 0 && score > (scored[0]?.score ?? 0) - LEAD);
  };
}

import { type Excerpt, splitLines } from "../changeset/content.ts";
import { similarity } from "./similarity.ts";

export interface LineRange {
  start: number;
  end: number;
}

/** How many words of a missing quote are sought, the longest first. Each costs a pass over the file. */
const WORDS_SOUGHT = 16;
/** How many ranges are compared with it in full: several times as many as are ever offered. */
const RANGES_COMPARED = 24;
/** The least similarity of a range that is offered. It is low, as a person chooses and nothing is placed by it. */
const LEAST_SIMILARITY = 0.3;

/** Every range of lines that holds `quote`. Indentation counts only if some match has it right. */
export function findQuote(runs: readonly Excerpt[], quote: string): LineRange[] {
  const wanted = linesOf(quote);
  const search = (tidy: (line: string) => string) =>
    runs.flatMap((run) => occurrences(run.start, run.lines.map(tidy), wanted.map(tidy)));
  const literal = search((line) => line);
  return literal.length > 0 ? literal : search((line) => line.trim().replace(/\s+/g, " "));
}

/** The ranges most like a quote that is not there, the best first. They are offered, never chosen. */
export function nearestToQuote(runs: readonly Excerpt[], quote: string, most: number): LineRange[] {
  const wanted = linesOf(quote);
  const compared = promising(runs, wanted)
    .map(({ run, from, to }) => ({
      start: run.start + from,
      end: run.start + to - 1,
      score: similarity(wanted.join("\n"), run.lines.slice(from, to).join("\n")),
    }))
    .filter(({ score }) => score >= LEAST_SIMILARITY)
    .sort((a, b) => b.score - a.score || a.start - b.start);
  const nearest: LineRange[] = [];
  for (const { start, end } of compared) {
    if (nearest.every((it) => end < it.start || start > it.end)) nearest.push({ start, end });
  }
  return nearest.slice(0, most);
}

/** A quote's lines, without the blank ones around it. */
function linesOf(quote: string): string[] {
  const lines = splitLines(quote);
  const hasText = (line: string) => /\S/.test(line);
  return lines.slice(lines.findIndex(hasText), lines.findLastIndex(hasText) + 1);
}

function occurrences(firstLine: number, lines: string[], wanted: string[]): LineRange[] {
  const [text, needle] = [lines.join("\n"), wanted.join("\n")];
  const found: LineRange[] = [];
  if (needle.trim() === "") return found;
  let [index, lineOffset] = [0, 0];
  const nextLineOffset = () => lineOffset + (lines[index]?.length ?? 0) + 1;
  for (let at = text.indexOf(needle); at >= 0; at = text.indexOf(needle, nextLineOffset())) {
    for (; nextLineOffset() <= at; index++) lineOffset = nextLineOffset();
    found.push({ start: firstLine + index, end: firstLine + index + wanted.length - 1 });
  }
  return found;
}

/** The ranges worth comparing: those with most words of the quote on the right line, a rare word counting more. */
function promising(runs: readonly Excerpt[], wanted: string[]) {
  const words = wanted
    .flatMap((line, row) =>
      (line.match(/\p{Lu}?\p{Ll}+|[\p{L}\p{N}]+/gu) ?? []).map((it) => ({
        word: it.toLowerCase(),
        row,
      })),
    )
    .sort((a, b) => b.word.length - a.word.length)
    .slice(0, WORDS_SOUGHT);
  const ranges = runs.flatMap((run) => {
    const lines = run.lines.map((line) => line.toLowerCase());
    const votes = new Map<number, number>();
    for (const { word, row } of words) {
      const starts: number[] = [];
      lines.forEach((line, at) => line.includes(word) && starts.push(Math.max(0, at - row)));
      for (const from of starts) votes.set(from, (votes.get(from) ?? 0) + 1 / starts.length);
    }
    return [...votes].map(([from, weight]) => {
      return { run, from, to: Math.min(from + wanted.length, lines.length), weight };
    });
  });
  return ranges.sort((a, b) => b.weight - a.weight || a.from - b.from).slice(0, RANGES_COMPARED);
}

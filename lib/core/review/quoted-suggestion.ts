// A stored suggestion always replaces whole lines. One that comes with a quote of part of a line may be
// meant for those lines, or for that part alone.
import { splitLines } from "../changeset/content.ts";
import { ReviewError } from "../error.ts";
import { shorten } from "../text/shorten.ts";
import { asSuggestion } from "./suggestion.ts";

const SHOWN_LENGTH = 160;

/**
 * The suggestion as whole lines. It is refused if the texts do not show which of the two is meant.
 * @param lines the noted lines, which hold `quote`
 */
export function wholeLineSuggestion(lines: string, quote: string, suggestion: string): string {
  const found = findPart(lines, quote);
  if (!found) return suggestion;
  const { before, part, after, isRepeated } = found;
  const text = splitLines(suggestion).join("\n");
  const inPlace = () => asSuggestion((before + text + after).split("\n"));
  if (`${before}${after}`.trim() === "") {
    // Only the indentation was left out of the quote, and perhaps out of the suggestion too.
    return before === "" || !/^\S/.test(text) || /^\s/.test(part) ? suggestion : inPlace();
  }
  const meaning = text === "" ? null : meaningOf(text, found);
  if (meaning === "lines") return suggestion;
  if (meaning === "part" && !isRepeated) return inPlace();
  throw new ReviewError(
    "invalid_input",
    `the quote is only part of \`${shorten(lines.trim(), SHOWN_LENGTH)}\`, and the suggestion could be for that part or for all of it`,
    { hint: "quote whole lines or give their numbers, and suggest whole lines" },
  );
}

interface Part {
  before: string;
  part: string;
  after: string;
  isRepeated: boolean;
}

/** The lines cut around the quote, whose spacing may differ from theirs. */
function findPart(lines: string, quote: string): Part | null {
  const exact = splitLines(quote).join("\n");
  const at = lines.indexOf(exact);
  const [start, end] = at >= 0 ? [at, at + exact.length] : (findWithoutSpaces(lines, quote) ?? []);
  if (start === undefined) return null;
  const part = lines.slice(start, end);
  const isRepeated = lines.includes(part, start + 1);
  return { before: lines.slice(0, start), part, after: lines.slice(end), isRepeated };
}

function findWithoutSpaces(lines: string, quote: string): [start: number, end: number] | null {
  const offsets = Array.from(lines.matchAll(/\S/g), ({ index }) => index);
  const wanted = quote.replace(/\s/g, "");
  const at = lines.replace(/\s/g, "").indexOf(wanted);
  return at < 0 ? null : [offsets[at] ?? 0, (offsets[at + wanted.length - 1] ?? 0) + 1];
}

/** A suggestion for the lines repeats what stands around the quote, and one for the part has none of it. */
function meaningOf(text: string, { before, part, after }: Part): "lines" | "part" | null {
  const [quoted, suggested] = [wordsOf(part), wordsOf(text)];
  const around = [...wordsOf(`${before} ${after}`)].filter((word) => !quoted.has(word));
  const repeated = around.filter((word) => suggested.has(word)).length;
  const ends = [
    { rest: before.trim(), isIn: (it: string) => it.trimStart().startsWith(before.trim()) },
    { rest: after.trim(), isIn: (it: string) => it.trimEnd().endsWith(after.trim()) },
  ].filter(({ rest }) => rest !== "");
  const keptEnds = ends.filter(({ isIn }) => isIn(text) && !isIn(part)).length;
  const isIndented = /^[ \t]/.test(text) && !/^[ \t]/.test(part);
  if (isIndented || keptEnds === ends.length || 2 * repeated > around.length) return "lines";
  const lastSign = /[^\p{L}\p{N}]$/u.exec(after.trim())?.[0];
  const endsLikeLines = lastSign && text.trimEnd().endsWith(lastSign) && !part.endsWith(lastSign);
  if (repeated > 0 || keptEnds > 0 || endsLikeLines) return null;
  const isLikePart = [...quoted].some((word) => suggested.has(word)) || !/\s/.test(text.trim());
  return isLikePart ? "part" : null;
}

function wordsOf(text: string): Set<string> {
  return new Set(text.match(/[\p{L}\p{N}_]+/gu));
}

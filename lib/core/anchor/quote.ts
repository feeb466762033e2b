import { type Excerpt, splitLines } from "../changeset/content.ts";

export interface LineRange {
  start: number;
  end: number;
}

/** Every range of lines that holds `quote`. Indentation counts only if some match has it right. */
export function findQuote(runs: readonly Excerpt[], quote: string): LineRange[] {
  const wanted = splitLines(quote.replace(/^\s*\n|\n\s*$/g, ""));
  const search = (tidy: (line: string) => string) =>
    runs.flatMap((run) => occurrences(run.start, run.lines.map(tidy), wanted.map(tidy)));
  const literal = search((line) => line);
  return literal.length > 0 ? literal : search((line) => line.trim().replace(/\s+/g, " "));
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

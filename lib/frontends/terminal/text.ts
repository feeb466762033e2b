import stringWidth from "string-width";
import wrapAnsi from "wrap-ansi";
import { visibleLine } from "../../formats/text/visible.ts";

const TAB_STOP = 4;
const PLAIN = /^[ -~]*$/;

/** One line of outside text, safe to print: whatever could steer a terminal is spelled out. */
export function safeLine(text: string): string {
  if (PLAIN.test(text)) return text;
  return expandTabs(visibleLine(text));
}

/** As `safeLine`, for a part of a line that starts at `column`. */
export function safeLineFrom(column: number, text: string): string {
  const offset = column % TAB_STOP;
  return safeLine(" ".repeat(offset) + text).slice(offset);
}

export function safeLines(text: string): string[] {
  return text.split(/\r?\n/).map(safeLine);
}

function expandTabs(text: string): string {
  let column = 0;
  return text.replace(/([^\t]*)\t|[^\t]+$/g, (whole, before?: string) => {
    if (before === undefined) return whole;
    column += width(before);
    const gap = TAB_STOP - (column % TAB_STOP);
    column += gap;
    return before + " ".repeat(gap);
  });
}

/** Terminal columns. Colour codes take none. */
export function width(text: string): number {
  return PLAIN.test(text) ? text.length : stringWidth(text);
}

function pad(text: string, columns: number): string {
  return text + " ".repeat(Math.max(0, columns - width(text)));
}

/** Shortens uncoloured text to `columns`, between characters, and marks the cut. */
export function clip(text: string, columns: number): string {
  if (text.length * 2 <= columns) return text;
  if (PLAIN.test(text))
    return text.length <= columns ? text : `${text.slice(0, Math.max(0, columns - 1))}…`;
  let [kept, used] = ["", 0];
  // No character needs more code units than this for each column, short of abuse.
  for (const { segment } of new Intl.Segmenter().segment(text.slice(0, columns * 16 + 1))) {
    used += width(segment);
    if (used > columns) return `${kept}…`;
    if (used < columns) kept += segment;
  }
  return text.length > columns * 16 ? `${kept}…` : text;
}

/** Breaks one line at spaces. Later lines keep its indentation. */
export function wrap(line: string, columns: number): string[] {
  if (line.length * 2 <= columns || width(line) <= columns) return [line];
  const indent = " ".repeat(Math.min(line.search(/\S|$/), columns >> 1));
  return wrapAnsi(line.trimStart(), columns - indent.length, { hard: true })
    .split("\n")
    .map((part) => indent + part);
}

/** Rows with their cells lined up. */
export function table(rows: readonly (readonly string[])[]): string[] {
  const widths: number[] = [];
  for (const row of rows)
    row.forEach((cell, column) => (widths[column] = Math.max(widths[column] ?? 0, width(cell))));
  return rows.map((row) =>
    row
      .flatMap((cell, column) => (widths[column] ? pad(cell, widths[column]) : []))
      .join("  ")
      .trimEnd(),
  );
}

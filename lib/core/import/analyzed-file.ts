// A file as an analyzer read it, and where the analyzer's columns and offsets lie in it.
import stringWidth from "string-width";
import { BYTE_ORDER_MARK, splitLines, withoutMark } from "../changeset/content.ts";
import { hasRawBytes } from "../text/raw-bytes.ts";
import type { Columns, Span } from "./finding.ts";

const TAB_STOP = 8;

/** Some tools end a line at these, and git does not. */
const ODD_LINE_END = /[\r\u2028\u2029]/;

/** A line from 1, and an index into its text. */
export interface Point {
  line: number;
  index: number;
}

export interface Range {
  from: Point;
  to: Point;
}

export interface Lines {
  start: number;
  end: number;
}

export class AnalyzedFile {
  /** Without line ends and the byte-order mark. */
  readonly lines: readonly string[];
  readonly endsInNewline: boolean;
  readonly #text: string;
  /** From here on, a tool's line numbers may not be ours. */
  readonly #firstOddLine: number;
  readonly #lineOffsets = new Map<Columns["unit"], number[]>();

  constructor(text: string) {
    this.#text = text;
    this.lines = splitLines(withoutMark(text));
    this.endsInNewline = text.endsWith("\n");
    this.#firstOddLine = this.lines.findIndex((line) => ODD_LINE_END.test(line)) + 1 || Infinity;
  }

  /** The lines that a span covers. One that ends at the start of a later line covers nothing of it. */
  linesOf(span: Span, columns: Columns): Lines {
    const { start, end } = "start" in span ? span : this.#positions(span, columns);
    const last = Math.max(start.line, end.line - (end.column === 1 ? 1 : 0));
    // Tools put "no newline at end of file" just past the last line.
    const clamp = (line: number) => (line === this.lines.length + 1 && line > 1 ? line - 1 : line);
    return { start: clamp(start.line), end: clamp(last) };
  }

  /** Null if an end lies inside a character or past its line, which shows that it was counted otherwise. */
  rangeOf(span: Span, given: Columns): Range | null {
    const { start, end } = "start" in span ? span : this.#positions(span, given);
    if ("start" in span && end.line >= this.#firstOddLine) return null;
    // Each tool has its own way with bytes that are not UTF-8.
    const counted = "start" in span ? this.lines.slice(start.line - 1, end.line) : [this.#text];
    if (counted.some(hasRawBytes)) return null;
    const columns = columnsOf(span, given);
    const from = this.#point(start.line, start.column ?? 1, columns);
    const to = this.#point(end.line, end.column, columns);
    return from && to && { from, to };
  }

  textOf({ from, to }: Range): string {
    const last = (this.lines[to.line - 1] ?? "").slice(0, to.index);
    return [...this.lines.slice(from.line - 1, to.line - 1), last].join("\n").slice(from.index);
  }

  /** Whether the point lies between two characters of one word. */
  splitsWord({ line, index }: Point): boolean {
    const around = this.lines[line - 1]?.slice(Math.max(0, index - 1), index + 1) ?? "";
    return index > 0 && /^[\p{L}\p{N}_]{2}$/u.test(around);
  }

  #point(line: number, column: number | undefined, columns: Columns): Point | null {
    const text = this.lines[line - 1] ?? (line === this.lines.length + 1 ? "" : null);
    if (text === null) return null;
    if (column === undefined) return { line, index: text.length };
    const mark = line === 1 && column > 1 ? this.#markLength(columns) : 0;
    const index = indexAt(text, column - 1 - (columns.countsMark ? mark : 0), columns);
    return index === null ? null : { line, index };
  }

  #markLength({ unit }: Columns): number {
    return this.#text.startsWith(BYTE_ORDER_MARK) ? lengthIn(unit, BYTE_ORDER_MARK) : 0;
  }

  #positions(span: Extract<Span, { offset: number }>, given: Columns) {
    const columns = columnsOf(span, given);
    const offsets = this.#offsets(columns.unit);
    const mark = columns.countsMark ? this.#markLength(columns) : 0;
    const at = (offset: number) => {
      const line = Math.max(1, countUpTo(offsets, offset - mark));
      return { line, column: offset + 1 - (line === 1 ? 0 : mark + (offsets[line - 1] ?? 0)) };
    };
    return { start: at(span.offset), end: at(span.offset + span.length) };
  }

  /** Where each line starts, after the byte-order mark. */
  #offsets(unit: Columns["unit"]): number[] {
    let offsets = this.#lineOffsets.get(unit);
    if (offsets) return offsets;
    this.#lineOffsets.set(unit, (offsets = [0]));
    for (const line of withoutMark(this.#text).split("\n").slice(0, -1))
      offsets.push((offsets.at(-1) ?? 0) + lengthIn(unit, line) + 1);
    return offsets;
  }
}

function columnsOf(span: Span, columns: Columns): Columns {
  return "offset" in span && span.inBytes ? { unit: "bytes", countsMark: true } : columns;
}

/** How many of the sorted numbers are at most `limit`. */
function countUpTo(sorted: readonly number[], limit: number): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((sorted[middle] ?? 0) <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

function lengthIn(unit: Columns["unit"], text: string): number {
  if (unit === "utf16") return text.length;
  return unit === "bytes" ? Buffer.byteLength(text) : Array.from(text).length;
}

/** The index that lies `count` columns into the line, or null if there is none. */
function indexAt(
  line: string,
  count: number,
  { unit, tabStop = TAB_STOP }: Columns,
): number | null {
  let [index, counted] = [0, 0];
  for (const character of line) {
    const width =
      unit === "display" ? cellsOf(character, counted, tabStop) : lengthIn(unit, character);
    if (counted >= count && width !== 0) break;
    counted += width;
    index += character.length;
  }
  return counted === count ? index : null;
}

/** NaN for the characters on whose width programs disagree. */
function cellsOf(character: string, column: number, tabStop: number): number {
  if (character === "\t") return tabStop - (column % tabStop);
  if (/[\p{Mn}\p{Me}]/u.test(character)) return 0;
  if (/[\p{C}\p{Mc}\p{Regional_Indicator}\u1160-\u11ff]/u.test(character)) return Number.NaN;
  return character < "\x7f" ? 1 : stringWidth(character);
}

// Measuring and cutting lines that are coloured already. The libraries for this take longer to load
// than the first frame may, so they are left to the lines that have wide or joined characters.
import { once } from "../../../core/memoize.ts";
import { width } from "../../terminal/text.ts";

// oxlint-disable-next-line no-control-regex -- colour codes start with one
const CODE = /(\x1b\[[\d;]*m)/;
/** ASCII and our own symbols: one column each. */
const NARROW = /^[ -~·…←-↓⋯⋮─-▟▸▾●✓✗]*$/;
const RESET = "\x1b[0m";

const segmenter = once(() => new Intl.Segmenter());
/** Wide text is slow to measure, and each frame has much the same as the last. */
const measured = new Map<string, number>();
const MOST_MEASURED = 10_000;

function plain(text: string): string {
  return text.includes("\x1b") ? text.split(CODE).filter(isText).join("") : text;
}

function isText(_: string, index: number): boolean {
  return index % 2 === 0;
}

export function cells(text: string): number {
  const bare = plain(text);
  if (NARROW.test(bare)) return bare.length;
  if (measured.size > MOST_MEASURED) measured.clear();
  const columns = measured.get(bare) ?? width(bare);
  measured.set(bare, columns);
  return columns;
}

/**
 * Breaks a line between characters, or with `atSpaces` after a space where one is near. Each part opens
 * with the colours that it needs, and closes them.
 */
export function cut(text: string, columns: number, atSpaces = false): string[] {
  if (cells(text) <= columns) return [text];
  const ends = breaksIn(plain(text), columns, atSpaces);
  const parts: string[] = [];
  let [part, at, codes] = ["", 0, [] as string[]];
  const close = () => parts.push(codes.length > 0 ? part + RESET : part);
  text.split(CODE).forEach((piece, index) => {
    if (!isText(piece, index)) {
      codes = [...codes.filter((code) => code !== piece), piece];
      part += piece;
      return;
    }
    let taken = 0;
    for (let end; (end = (ends[parts.length] ?? Infinity) - at) < piece.length; taken = end) {
      part += piece.slice(taken, end);
      close();
      part = codes.join("");
    }
    part += piece.slice(taken);
    at += piece.length;
  });
  close();
  return parts;
}

/** The indexes at which uncoloured text goes on to a new line. */
function breaksIn(text: string, columns: number, atSpaces: boolean): number[] {
  const narrow = NARROW.test(text);
  const characters = narrow ? text : Array.from(segmenter().segment(text), (it) => it.segment);
  const breaks: number[] = [];
  let [at, used] = [0, 0];
  let space: { at: number; used: number } | null = null;
  for (const character of characters) {
    const size = narrow ? 1 : cells(character);
    if (used + size > columns && used > 0) {
      breaks.push(space?.at ?? at);
      used -= space?.used ?? used;
      space = null;
    }
    at += character.length;
    used += size;
    if (atSpaces && character === " " && used > columns * 0.7) space = { at, used };
  }
  return breaks;
}

/** The line, no wider than `columns`, with a mark where it was cut. */
export function shorten(text: string, columns: number): string {
  if (cells(text) <= columns) return text;
  const [start = ""] = cut(text, columns - 1);
  return columns < 1 ? "" : `${cells(start) < columns ? start : ""}…`;
}

/** The line, cut or padded to exactly `columns`. */
export function fit(text: string, columns: number): string {
  const short = shorten(text, columns);
  return short + " ".repeat(Math.max(0, columns - cells(short)));
}

/** An uncoloured path cut to `columns` at its start, as its end says more. */
export function shortenPath(path: string, columns: number): string {
  const over = cells(path) - columns;
  if (over <= 0) return path;
  const rest = cut(path, over + 1)
    .slice(1)
    .join("");
  return shorten(`…${cells(rest) < columns ? rest : cut(rest, 1).slice(1).join("")}`, columns);
}

/** Puts items on lines, and starts a new one where the next does not fit. */
export function flow(items: readonly string[], columns: number, gap = "  "): string[] {
  const lines: string[] = [];
  for (const item of items) {
    const last = lines.at(-1);
    if (last !== undefined && cells(last + gap + item) <= columns)
      lines[lines.length - 1] = last + gap + item;
    else lines.push(...cut(item, columns));
  }
  return lines;
}

/** Inverts and underlines what `pattern`, which must be global, finds in the line. */
export function markMatches(line: string, pattern: RegExp): string {
  const edges = new Map<number, string>();
  for (const { index, 0: found } of plain(line).matchAll(pattern))
    edges.set(index, "\x1b[4;7m").set(index + found.length, "\x1b[24;27m");
  if (edges.size === 0) return line;
  let at = 0;
  const mark = (unit: string) => (edges.get(at++) ?? "") + unit;
  const marked = line
    .split(CODE)
    .map((it, index) => (isText(it, index) ? it.replace(/[^]/g, mark) : it));
  return marked.join("") + mark("");
}

import type { Position, Replacement, Span, Unit } from "./finding.ts";

export interface Lines {
  start: number;
  end: number;
}

/** A file as an analyzer counted in it. */
export interface Counted {
  lines: readonly string[];
  unit: Unit;
  lineEnd: "\n" | "\r\n";
}

function lengthIn(unit: Unit, text: string): number {
  if (unit === "utf16") return text.length;
  return unit === "bytes" ? Buffer.byteLength(text) : Array.from(text).length;
}

/** The index that lies `count` units into the line, or null if that is inside a character. */
function indexAt(line: string, count: number, unit: Unit): number | null {
  let [index, counted] = [0, 0];
  for (const character of line) {
    if (counted >= count) break;
    counted += lengthIn(unit, character);
    index += character.length;
  }
  return counted > count ? null : index;
}

function positionAt({ lines, lineEnd }: Counted, offset: number, unit: Unit): Position {
  let left = offset;
  for (const [index, text] of lines.entries()) {
    const length = lengthIn(unit, text) + lineEnd.length;
    if (left < length) return { line: index + 1, column: left + 1 };
    left -= length;
  }
  return { line: lines.length + 1, column: left + 1 };
}

function positions(file: Counted, span: Span): { start: Position; end: Position; unit: Unit } {
  if ("start" in span) return { ...span, unit: file.unit };
  const unit = span.inBytes ? "bytes" : file.unit;
  const at = (offset: number) => positionAt(file, offset, unit);
  return { start: at(span.offset), end: at(span.offset + span.length), unit };
}

/** The lines that a span covers. One that ends at the start of a later line covers nothing of it. */
export function linesOf(file: Counted, span: Span): Lines {
  const { start, end } = positions(file, span);
  const last = Math.max(start.line, end.line - (end.column === 1 ? 1 : 0));
  // Tools put "no newline at end of file" just past the last line.
  const clamp = (line: number) => (line === file.lines.length + 1 && line > 1 ? line - 1 : line);
  return { start: clamp(start.line), end: clamp(last) };
}

/** A fix as whole lines in place of whole lines. Null if it is apart from `noted`, or does not fit the file. */
export function suggestionFor(
  file: Counted,
  noted: Lines,
  fix: readonly Replacement[],
): (Lines & { lines: string[] }) | null {
  let { start, end } = noted;
  const ranges = fix.map(({ span }) => linesOf(file, span));
  if (!ranges.some((it) => it.start <= end + 1 && it.end >= start - 1)) return null;
  for (const range of ranges)
    [start, end] = [Math.min(start, range.start), Math.max(end, range.end)];
  if (end > file.lines.length) return null;

  const old = file.lines.slice(start - 1, end);
  const offsets = [0];
  for (const line of old) offsets.push((offsets.at(-1) ?? 0) + line.length + 1);
  const indexOf = ({ line, column }: Position, unit: Unit, isEnd: boolean) => {
    const text = old[line - start] ?? "";
    const within = column ? indexAt(text, column - 1, unit) : isEnd ? text.length : 0;
    return (offsets[line - start] ?? Number.NaN) + (within ?? Number.NaN);
  };
  const edits = fix.map(({ span, text }) => {
    const at = positions(file, span);
    return { from: indexOf(at.start, at.unit, false), to: indexOf(at.end, at.unit, true), text };
  });

  const before = `${old.join("\n")}\n`;
  let [after, done] = ["", 0];
  for (const { from, to, text } of edits.sort((a, b) => a.from - b.from || a.to - b.to)) {
    if (!(from >= done && to >= from)) return null;
    after += before.slice(done, from) + text.replaceAll("\r\n", "\n");
    done = to;
  }
  after += before.slice(done);
  if (after === before) return null;
  // A fix that takes away the last line end joins the next line on.
  if (after !== "" && !after.endsWith("\n") && end < file.lines.length)
    after += `${file.lines[end++]}\n`;
  return { start, end, lines: after === "" ? [] : after.replace(/\n$/, "").split("\n") };
}

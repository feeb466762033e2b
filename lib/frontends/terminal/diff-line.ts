import type { DiffLine } from "../../core/changeset/changeset.ts";
import { SIGNS } from "../../core/changeset/diff-lines.ts";
import type { Span } from "../../core/changeset/word-diff.ts";
import type { Token } from "../../formats/text/highlight.ts";
import type { Look } from "./look.ts";
import type { Paint, Palette } from "./palette.ts";
import { safeLineFrom, width } from "./text.ts";

export interface LineStyle {
  /** The width of each of the two line numbers. */
  digits: number;
  tokens?: readonly Token[] | undefined;
  changed?: readonly Span[] | undefined;
  /** Marks a line that a note is on. */
  noted?: boolean | undefined;
}

/** Both numbers, the sign and the code. It is safe to print, and never shortened. */
export function drawDiffLine(look: Look, line: DiffLine, style: LineStyle): string {
  const [gutter, code] = [drawGutter(look, line, style), drawCode(look, line, style)];
  return code === "" ? gutter.trimEnd() : gutter + code;
}

/** Both line numbers and the sign, in `2 * digits + 5` columns. */
function drawGutter({ paint }: Look, line: DiffLine, { digits, noted }: LineStyle): string {
  const numbers = [line.old, line.new].map((it) => String(it ?? "").padStart(digits)).join(" ");
  const tint = line.kind === "context" ? paint.faint : ink(paint, line);
  const rule = noted ? paint.caution(">") : paint.faint("│");
  return `${tint(numbers)} ${rule}${ink(paint, line)(SIGNS[line.kind])} `;
}

/**
 * A line's code. Removed code is all red, and the rest has its syntax. A line end shows only if it is what
 * changed.
 */
export function drawCode(
  { paint }: Look,
  line: DiffLine,
  { tokens, changed = [] }: LineStyle,
): string {
  const endChanged = changed.at(-1)?.[1] === line.text.length;
  const text = endChanged ? line.text : line.text.replace(/\r$/, "");
  const stress = line.kind === "added" ? paint.addedWord : paint.removedWord;
  const kinds = line.kind === "removed" ? [] : tokenEnds(tokens ?? []);
  const cuts = new Set([...kinds.map(({ end }) => end), ...changed.flat(), text.length]);
  let [drawn, start, column] = ["", 0, 0];
  for (const end of [...cuts].filter((it) => it <= text.length).sort((a, b) => a - b)) {
    const piece = safeLineFrom(column, text.slice(start, end));
    const kind = kinds.find((token) => token.end >= end)?.kind;
    const isChanged = changed.some(([from, to]) => from <= start && end <= to);
    drawn += (isChanged ? stress : kind ? paint[kind] : ink(paint, line))(piece);
    if (text.includes("\t", end)) column += width(piece);
    start = end;
  }
  return drawn;
}

function tokenEnds(tokens: readonly Token[]) {
  let end = 0;
  return tokens.map(({ text, kind }) => ({ end: (end += text.length), kind }));
}

function ink(paint: Palette, { kind }: DiffLine): Paint {
  return kind === "added" ? paint.good : kind === "removed" ? paint.bad : (text) => text;
}

import type { ChangedFile, DiffLine, Side } from "../../../core/changeset/changeset.ts";
import { SIGNS } from "../../../core/changeset/diff-lines.ts";
import { isLong, rowKey, shownPart } from "../../model/long-lines.ts";
import type { RowOf } from "../../model/rows.ts";
import type { Section } from "../../model/sections.ts";
import { drawCode, type LineStyle } from "../../terminal/diff-line.ts";
import { digitsFor, lineStyles } from "../../terminal/diff-style.ts";
import type { Look } from "../../terminal/look.ts";
import { type Paint, painter } from "../../terminal/palette.ts";
import type { Colours, State } from "../model/state.ts";
import { cut, fit } from "./cells.ts";
import { pageWidth } from "./geometry.ts";
import { memo } from "./memo.ts";

/** On a narrower page a line has one number, not two. */
const BOTH_NUMBERS_FROM = 70;

/** The backgrounds of a changed line, and of the words in it that changed. */
const TINTS = {
  dark: { added: ["18;46;30", "28;92;50"], removed: ["58;24;28", "116;40;46"] },
  light: { added: ["226;250;232", "166;236;184"], removed: ["255;233;231", "255;188;186"] },
} as const;

const inverse = painter("inverse", true);
const stylesOf = memo((file: ChangedFile, { highlight }: Colours) => lineStyles(file, highlight));
const digitsOf = memo(({ file, rows }: Section) =>
  Math.max(3, file ? digitsFor(file) : 0, String(rows().at(-1)?.at).length),
);

/** The columns that a section's line numbers take. */
export function gutterWidth(state: State, section: Section): number {
  const both = !state.display.split && pageWidth(state) >= BOTH_NUMBERS_FROM;
  return (digitsOf(section) + 1) * (both ? 2 : 1);
}

/** A row of code, with long lines continued below. `marker` goes before the half that the cursor is in. */
export function drawCodeRow(
  state: State,
  section: Section,
  row: RowOf<"code">,
  marker: string | null,
): string[] {
  const columns = pageWidth(state);
  if (!state.display.split)
    return drawLine(state, section, row, row.new ? "new" : "old", columns, marker);
  const rooms = { old: columns >> 1, new: columns - (columns >> 1) };
  const markerOn = (side: Side) => (side === state.side ? marker : null);
  const half = (side: Side) => drawLine(state, section, row, side, rooms[side], markerOn(side));
  const [left, right] = [half("old"), half("new")];
  return Array.from(
    { length: Math.max(left.length, right.length) },
    (_, y) =>
      fit(left[y] ?? markerOn("old") ?? "", rooms.old) + (right[y] ?? markerOn("new") ?? ""),
  );
}

function drawLine(
  state: State,
  section: Section,
  row: RowOf<"code">,
  side: Side,
  columns: number,
  marker: string | null,
): string[] {
  const { paint } = state.look;
  const line = row[side];
  if (!line) return [];
  const [digits, gutter] = [digitsOf(section), gutterWidth(state, section)];
  const numbers = gutter > digits + 1 ? [line.old, line.new] : [line[side]];
  const label = numbers.map((it) => `${String(it ?? "").padStart(digits)} `).join("");
  const ink =
    line.kind === "context" ? paint.faint : line.kind === "added" ? paint.good : paint.bad;
  const { look, tint } = tinted(state, line);
  const room = Math.max(2, columns - gutter - 3);
  const { text, style, before, after } = visibleCode(state, section, row, line);
  const ending = after + (line.noNewline && line.kind !== "context" ? " (no newline)" : "");
  // Removed code is drawn all red, unless its background says what it is.
  const kind = state.colours.theme && line.kind === "removed" ? "added" : line.kind;
  const code = paint.faint(before) + drawCode(look, { ...line, kind, text }, style);
  return cut(code + paint.faint(ending), room, true).map((part, y) => {
    const number = y === 0 ? label : " ".repeat(gutter);
    const sign = y === 0 ? ink(SIGNS[line.kind]) : paint.faint("·");
    const shown = marker && paint.enabled ? inverse(number) : ink(number);
    return (marker ?? " ") + shown + tint(`${sign} ${fit(part, room)}`);
  });
}

/** A line's text and style. Of a long one it is a part, with words for what is left out on each side. */
function visibleCode(state: State, section: Section, row: RowOf<"code">, line: DiffLine) {
  if (!isLong(line))
    return { text: line.text, style: styleOf(state, section, row, line), before: "", after: "" };
  const turns = state.display.turns?.get(rowKey(section.path, row)) ?? 0;
  const { part, changed } = shownPart(line, row.piece, turns);
  const [start, rest] = [part[0], line.text.length - part[1]];
  return {
    text: line.text.slice(...part),
    style: { digits: 0, changed },
    before: start > 0 ? `${start} characters … ` : "",
    after: rest > 0 ? `… ${rest} more characters` : "",
  };
}

function styleOf(
  { colours }: State,
  { file, path }: Section,
  { piece }: RowOf<"code">,
  line: DiffLine,
): LineStyle {
  const style = file && piece && stylesOf(file, colours)(piece, piece.lines.indexOf(line));
  const tokens = style?.tokens ?? colours.highlight(path, [line.text])[0];
  return { digits: 0, ...style, tokens };
}

/** Where the background is known, a change shows in it, and the text keeps the colours of its syntax. */
function tinted({ look, colours }: State, { kind }: DiffLine): { look: Look; tint: Paint } {
  const same: Paint = (text) => text;
  if (!colours.theme || kind === "context") return { look, tint: same };
  const [line, word] = TINTS[colours.theme][kind].map((colour) => `\x1b[48;2;${colour}m`);
  const stress: Paint = (text) => `${word}${text}${line}`;
  const paint = { ...look.paint, good: same, bad: same, addedWord: stress, removedWord: stress };
  return {
    look: { ...look, paint },
    tint: (text) => `${line}${text.replaceAll("\x1b[0m", `\x1b[0m${line}`)}\x1b[49m`,
  };
}

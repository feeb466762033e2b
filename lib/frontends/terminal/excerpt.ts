import { quotedLines } from "../../core/anchor/anchor.ts";
import { type Excerpt, splitLines } from "../../core/changeset/content.ts";
import type { AnchorView } from "../../core/review/view.ts";
import { plural } from "../../core/text/wording.ts";
import type { Look } from "./look.ts";
import { clip, safeLine } from "./text.ts";

/** Of a longer selection, the start and the end are enough to know it by. */
const MOST_LINES = 24;
/** Even in a pipe, a minified line is of no use whole. */
const MOST_COLUMNS = 400;

interface Row {
  mark: string;
  number: number | null;
  text: string;
}

/** A note's code: as it is now, with the earlier text if that differs, or as it was if it has no place. */
export function drawNotedCode(
  look: Look,
  { origin, current, code, edited }: AnchorView,
  whole = false,
): string[] {
  const digits = String(Math.max(current?.end ?? 0, origin.end ?? 0) + 2).length;
  const draw = (rows: Row[]) => drawRows(look, rows, digits, whole);
  if (code && current) {
    const now = draw(marked(code, current));
    return edited ? [...now, ...drawEarlierText(look, origin, digits)] : now;
  }
  const quoted = quotedLines(origin);
  if (!quoted || origin.text === "") return [];
  return [look.paint.faint("written on:"), ...draw(marked(quoted, origin))];
}

export function drawEarlierText(
  look: Look,
  { text, start }: AnchorView["origin"],
  digits = 0,
): string[] {
  if (text === null || start === null) return [];
  const rows = text
    .split("\n")
    .map((line, index) => ({ mark: "-", number: start + index, text: line }));
  return [look.paint.faint("was:"), ...drawRows(look, rows, digits, false)];
}

export function drawSuggestion(look: Look, suggestion: string): string[] {
  if (suggestion === "") return [look.paint.faint("suggests removing these lines")];
  const rows = splitLines(suggestion).map((text) => ({ mark: "+", number: null, text }));
  return [look.paint.faint("suggests:"), ...drawRows(look, rows, 0, true)];
}

function marked(
  { start, lines }: Excerpt,
  noted: { start: number | null; end: number | null },
): Row[] {
  const isNoted = (number: number) => number >= (noted.start ?? 0) && number <= (noted.end ?? 0);
  return lines.map((text, index) => ({
    mark: isNoted(start + index) ? ">" : " ",
    number: start + index,
    text,
  }));
}

function drawRows(look: Look, rows: Row[], digits: number, whole: boolean): string[] {
  const { paint } = look;
  const room = Math.min(look.columns - digits - " > │ ".length, MOST_COLUMNS);
  const [bareRule, spacedRule] = [paint.faint(" │"), paint.faint(" │ ")];
  const draw = ({ mark, number, text }: Row) => {
    const code = clip(safeLine(text.slice(0, room * 16 + 1)), room);
    const gutter = number === null ? mark : `${mark} ${String(number).padStart(digits)}`;
    const rule = code === "" ? bareRule : spacedRule;
    if (mark === " ") return paint.faint(gutter) + rule + paint.faint(code);
    if (mark === ">") return paint.caution(gutter) + rule + code;
    const colour = mark === "+" ? paint.good : paint.bad;
    return colour(gutter) + rule + colour(code);
  };
  if (whole || rows.length <= MOST_LINES + 1) return rows.map(draw);
  const skipped = paint.faint(
    `${" ".repeat(digits + 3)}⋮ ${plural(rows.length - MOST_LINES, "more line")}`,
  );
  return [
    ...rows.slice(0, MOST_LINES / 2).map(draw),
    skipped,
    ...rows.slice(-MOST_LINES / 2).map(draw),
  ];
}

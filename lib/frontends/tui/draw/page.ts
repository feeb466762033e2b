import type { Row } from "../../model/rows.ts";
import { searchPattern } from "../../model/search.ts";
import { selectedRows } from "../model/selection.ts";
import {
  neighbour,
  type Position,
  rowAt,
  samePosition,
  sectionAt,
  type State,
} from "../model/state.ts";
import { drawBox } from "./card.ts";
import { markMatches } from "./cells.ts";
import { drawCodeRow } from "./code.ts";
import { pageHeight } from "./geometry.ts";
import { cardPlace, drawRow } from "./row.ts";

/** One line of the page: the `line`th of a row. */
export interface PageLine {
  position: Position;
  line: number;
}

function linesAt(state: State, position: Position): string[] {
  return drawRow(rowAt(state, position), state, sectionAt(state, position));
}

/** The text box, which hangs under the cursor's row. It leaves room for the heading and one line. */
function boxAt(state: State, position: Position) {
  if (state.mode.name !== "compose" || !samePosition(position, state.cursor)) return null;
  const { left, look } = cardPlace(state, sectionAt(state));
  const { lines, caret } = drawBox(state.mode, look, pageHeight(state) - 2);
  return {
    lines: lines.map((line) => " ".repeat(left + 1) + line),
    caret: { x: caret.x + left + 1, y: caret.y + linesAt(state, position).length },
  };
}

export function heightAt(state: State, position: Position): number {
  return linesAt(state, position).length + (boxAt(state, position)?.lines.length ?? 0);
}

/** What is on each line of the page. The first is always the heading of the file that it is in. */
export function pageLines(state: State): PageLine[] {
  let position: Position | null = state.cursor;
  let y = state.offset;
  for (let above; y > 0 && (above = neighbour(state, position, -1)); position = above)
    y -= heightAt(state, above);
  const lines: PageLine[] = [];
  const height = pageHeight(state);
  for (; position && y < height; position = neighbour(state, position, 1)) {
    const own = heightAt(state, position);
    for (let line = Math.max(0, -y); line < own && y + line < height; line++)
      lines.push({ position, line });
    y += own;
  }
  const [first] = lines;
  if (first && height > 4) lines[0] = { position: { ...first.position, row: 0 }, line: 0 };
  return lines;
}

/** The page's lines, with the cursor, the selection, the text box and what a search finds. */
export function drawPage(state: State) {
  const { cursor, look, mode } = state;
  const box = boxAt(state, cursor);
  const query = mode.name === "search" ? mode.box.text : state.query;
  const pattern = look.paint.enabled ? searchPattern(query, "g") : null;
  const lines = pageLines(state).map(({ position, line }) => {
    const own = linesAt(state, position);
    if (line >= own.length) return box?.lines[line - own.length] ?? "";
    const text = marked(state, position, line) ?? own[line] ?? "";
    return pattern ? markMatches(text, pattern) : text;
  });
  return { lines, caret: box && { x: box.caret.x, y: box.caret.y + state.offset } };
}

/** A line of a row that has the cursor, is selected or is noted by the cursor's thread. */
function marked(state: State, position: Position, line: number): string | undefined {
  if (position.section !== state.cursor.section) return undefined;
  const { paint } = state.look;
  const [first, last] = selectedRows(state);
  const [row, text] = [rowAt(state, position), linesAt(state, position)[line]];
  if (position.row < first || position.row > last)
    return isNotedAtCursor(state, row) ? text?.replace(/^ /, paint.type("┆")) : undefined;
  const marker = state.mark === null ? paint.place("▌") : paint.caution("█");
  if (row.kind === "code") return drawCodeRow(state, sectionAt(state), row, marker)[line];
  return text?.replace(" ", marker);
}

function isNotedAtCursor(state: State, row: Row): boolean {
  const thread = rowAt(state);
  const place = thread.kind === "thread" && !thread.alone && thread.note.anchor?.current;
  const number = place && row.kind === "code" && row[place.side]?.[place.side];
  return Boolean(place && number && number >= (place.start ?? 0) && number <= (place.end ?? 0));
}

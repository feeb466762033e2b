import { pageHeight } from "../draw/geometry.ts";
import { heightAt, pageLines } from "../draw/page.ts";
import { neighbour, type Position, samePosition, type State } from "../model/state.ts";

/** Lines kept in view beyond the cursor. The first line of the page is the file's heading. */
const MARGIN = 3;

export function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(value, most));
}

/** How many lines lie above or below the cursor's row. Counting stops at `enough`. */
function linesBeyond(state: State, by: 1 | -1, enough: number): number {
  let [lines, position]: [number, Position | null] = [0, state.cursor];
  while (lines < enough && (position = neighbour(state, position, by)))
    lines += heightAt(state, position);
  return lines;
}

/** Scrolls so that no blank lines lie above the page's start. */
function hang(state: State, offset: number): State {
  return { ...state, offset: Math.min(offset, linesBeyond(state, -1, offset)) };
}

/** Scrolls so that no blank lines lie below the page's end, if there is enough above to fill the screen. */
function fill(state: State, offset: number): State {
  const room = pageHeight(state) - heightAt(state, state.cursor);
  return hang(state, Math.max(offset, room - linesBeyond(state, 1, room - offset)));
}

/** Scrolls no more than it takes to have some of the cursor's row, and all of a text box, in view. */
export function keepInView(state: State): State {
  const [page, own] = [pageHeight(state), heightAt(state, state.cursor)];
  const most = state.mode.name === "compose" ? page - own : page - 1;
  const least = state.mode.name === "compose" ? Math.min(1, most) : 2 - own;
  return hang(
    state,
    clamp(state.offset, state.cursor.row === 0 ? Math.min(0, least) : least, most),
  );
}

/** Scrolls to show all of the cursor's row with a margin, or as much as fits. */
export function reveal(state: State): State {
  const room = pageHeight(state) - heightAt(state, state.cursor);
  if (room < 1) return hang(state, clamp(state.offset, room, 1));
  const margin = Math.min(MARGIN, room >> 1);
  const below = Math.min(margin, linesBeyond(state, 1, margin));
  return hang(state, clamp(state.offset, Math.max(1, margin), room - below));
}

/** Puts the cursor on a row. A selection ends when the cursor leaves its file. */
function place(state: State, cursor: Position, offset: number): State {
  const mark = cursor.section === state.cursor.section ? state.mark : null;
  return { ...state, cursor, offset, mark };
}

/** One row on, or one line through a row that is taller than the page. */
export function step(state: State, by: 1 | -1): State {
  const { offset, cursor } = state;
  const [page, own] = [pageHeight(state), heightAt(state, cursor)];
  if (own >= page && (by > 0 ? offset + own > page : offset < 1)) return hang(state, offset - by);
  const next = neighbour(state, cursor, by);
  if (!next || (state.mark !== null && next.section !== cursor.section)) return state;
  return reveal(place(state, next, by > 0 ? offset + own : offset - heightAt(state, next)));
}

/** Goes to a row, and scrolls only if it is not in view. */
export function jump(state: State, to: Position): State {
  const lines = pageLines(state);
  const y = lines.findIndex(({ position, line }) => line === 0 && samePosition(position, to));
  const moved = place(state, to, y);
  return reveal(y < 0 ? fill(moved, Math.floor(pageHeight(state) / 3)) : moved);
}

/** Goes to a section's heading, and puts it at the top. */
export function jumpToSection(state: State, section: number): State {
  if (!state.sections[section]) return state;
  return fill(place(state, { section, row: 0 }, 0), 0);
}

/** Puts the cursor on whichever row has line `y` of the page, or on the last. Nothing scrolls. */
export function pointAt(state: State, y: number): State {
  let { cursor, offset } = state;
  for (;;) {
    const own = heightAt(state, cursor);
    const by = y < offset ? -1 : 1;
    const next = y < offset || y >= offset + own ? neighbour(state, cursor, by) : null;
    if (!next) return place(state, cursor, offset);
    [cursor, offset] = [next, by > 0 ? offset + own : offset - heightAt(state, next)];
  }
}

function shift(state: State, lines: number): State {
  if (lines < 0) return hang(state, state.offset - lines);
  return { ...state, offset: Math.min(state.offset, fill(state, state.offset - lines).offset) };
}

/** Moves the page under the cursor, which stays on its row for as long as that is in view. */
export function scroll(state: State, lines: number): State {
  const moved = shift(state, lines);
  const top = moved.cursor.row === 0 && moved.offset === 0 ? 0 : 1;
  return pointAt(moved, clamp(moved.offset, top, pageHeight(state) - 1));
}

/** Moves the page and the cursor together. At an end, the cursor goes on alone. */
export function turn(state: State, pages: number): State {
  const page = pageHeight(state);
  const lines = Math.sign(pages) * Math.max(1, Math.floor(Math.abs(pages) * (page - 2)));
  const moved = shift(state, lines);
  const y = moved.offset === state.offset ? state.offset + lines : state.offset;
  return pointAt(moved, clamp(y, lines < 0 && y < 0 ? 0 : 1, page - 1));
}

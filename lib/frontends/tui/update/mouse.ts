import { PAGE_TOP, pageHeight, pageLeft, pageWidth, treeCoversPage } from "../draw/geometry.ts";
import { pageLines } from "../draw/page.ts";
import type { Input } from "../io/input.ts";
import { READ, rowAt, samePosition, type State } from "../model/state.ts";
import { toggle } from "./rearrange.ts";
import { jumpToSection, pointAt, scroll, step } from "./viewport.ts";

export const WHEEL_LINES = 3;

/** The wheel scrolls, a click points, and a drag selects. A second click folds or unfolds. */
export function onMouse(state: State, { action, x, y: line }: Input & { type: "mouse" }): State {
  const y = line - PAGE_TOP;
  const inTree = treeCoversPage(state) || x < pageLeft(state);
  if (action === "wheel-up" || action === "wheel-down") {
    const lines = action === "wheel-up" ? -WHEEL_LINES : WHEEL_LINES;
    return inTree ? { ...state, treeTop: state.treeTop + lines } : scroll(state, lines);
  }
  if (action === "drag") return inTree ? state : drag(state, y);
  if (y < 0 || y >= pageHeight(state)) return state;
  const read = { ...state, mode: READ, mark: null };
  if (inTree) return jumpToSection(read, state.tree.entries[state.treeTop + y]?.section ?? -1);
  const target = pageLines(state)[y]?.position;
  if (!target) return read;
  const side = x - pageLeft(state) < pageWidth(state) >> 1 ? "old" : "new";
  const pointed = pointAt({ ...read, side: state.display.split ? side : state.side }, y);
  // The first line may be a heading that only stands in for a row.
  if (!samePosition(pointed.cursor, target)) return jumpToSection(read, target.section);
  return rowAt(pointed).kind === "gap" || samePosition(target, state.cursor)
    ? toggle(pointed)
    : pointed;
}

/** Past an edge of the page, the selection scrolls it. */
function drag(state: State, y: number): State {
  const selecting = { ...state, mark: state.mark ?? state.cursor.row };
  const moved =
    y < 1
      ? step(selecting, -1)
      : y >= pageHeight(state)
        ? step(selecting, 1)
        : pointAt(selecting, y);
  return moved.cursor.section !== state.cursor.section || samePosition(moved.cursor, state.cursor)
    ? state
    : moved;
}

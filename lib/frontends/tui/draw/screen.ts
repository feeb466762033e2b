import type { Frame } from "../io/terminal.ts";
import type { State } from "../model/state.ts";
import { drawFooter, drawHeader, drawSearch } from "./bars.ts";
import { fit, shorten } from "./cells.ts";
import { PAGE_TOP, pageHeight, pageLeft, treeCoversPage } from "./geometry.ts";
import { drawHelp } from "./help.ts";
import { drawPage } from "./page.ts";
import { drawPanel } from "./panel.ts";
import { drawTree } from "./tree.ts";

/** The whole screen: as many lines as it has rows, and none wider than it. */
export function drawScreen(state: State): Frame {
  const { mode, size } = state;
  const body = drawBody(state);
  const search = mode.name === "search" ? drawSearch(state, mode.box) : null;
  const lines = [
    drawHeader(state),
    ...Array.from({ length: pageHeight(state) }, (_, y) => body.lines[y] ?? ""),
    ...drawPanel(state),
    search?.line ?? drawFooter(state),
  ];
  return {
    lines: lines.slice(-size.rows).map((line) => shorten(line, size.columns)),
    caret: search ? { x: search.x, y: size.rows - 1 } : body.caret,
  };
}

function drawBody(state: State): Frame {
  const { mode, size, look } = state;
  if (mode.name === "help") return { lines: drawHelp(state).slice(mode.top), caret: null };
  if (treeCoversPage(state)) return { lines: drawTree(state, size.columns), caret: null };
  const left = pageLeft(state);
  const page = drawPage(state);
  const caret = page.caret && { x: page.caret.x + left, y: page.caret.y + PAGE_TOP };
  if (left === 0) return { lines: page.lines, caret };
  const tree = drawTree(state, left - 1);
  const beside = (_: unknown, y: number) =>
    fit(tree[y] ?? "", left - 1) + look.paint.faint("│") + (page.lines[y] ?? "");
  return { lines: Array.from({ length: pageHeight(state) }, beside), caret };
}

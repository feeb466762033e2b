import type { Frame } from "../io/terminal.ts";
import type { State } from "../model/state.ts";
import { drawFooter, drawHeader, drawSearch } from "./bars.ts";
import { shorten } from "./cells.ts";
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
    ...within([drawHeader(state)], size.columns),
    ...Array.from({ length: pageHeight(state) }, (_, y) => body.lines[y] ?? ""),
    ...within([...drawPanel(state), search?.line ?? drawFooter(state)], size.columns),
  ];
  return {
    lines: lines.slice(-size.rows),
    caret: search ? { x: search.x, y: size.rows - 1 } : body.caret,
  };
}

function within(lines: string[], columns: number): string[] {
  return lines.map((line) => shorten(line, columns));
}

function drawBody(state: State): Frame {
  const { mode, size, look } = state;
  if (mode.name === "help")
    return { lines: within(drawHelp(state).slice(mode.top), size.columns), caret: null };
  if (treeCoversPage(state)) return { lines: drawTree(state, size.columns), caret: null };
  const left = pageLeft(state);
  const page = drawPage(state);
  const lines = within(page.lines, size.columns - left);
  const caret = page.caret && { x: page.caret.x + left, y: page.caret.y + PAGE_TOP };
  if (left === 0) return { lines, caret };
  const tree = drawTree(state, left - 1);
  const beside = (_: unknown, y: number) =>
    (tree[y] ?? " ".repeat(left - 1)) + look.paint.faint("│") + (lines[y] ?? "");
  return { lines: Array.from({ length: pageHeight(state) }, beside), caret };
}

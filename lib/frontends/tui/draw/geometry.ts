import type { State } from "../model/state.ts";
import { drawPanel } from "./panel.ts";

/** On a narrower screen the tree shows only while it has the keys, and then covers the page. */
const TREE_BESIDE_FROM = 100;

/** The header is above the page. */
export const PAGE_TOP = 1;

/** The columns that the tree and its border take from the page. */
export function pageLeft({ size, showTree, mode }: State): number {
  const beside = size.columns >= TREE_BESIDE_FROM && (showTree || mode.name === "tree");
  return beside ? Math.min(40, Math.floor(size.columns / 5) + 2) : 0;
}

export function treeCoversPage(state: State): boolean {
  return state.mode.name === "tree" && pageLeft(state) === 0;
}

export function pageWidth(state: State): number {
  return state.size.columns - pageLeft(state);
}

/** What the header, the panel and the footer leave. */
export function pageHeight(state: State): number {
  return Math.max(1, state.size.rows - 2 - drawPanel(state).length);
}

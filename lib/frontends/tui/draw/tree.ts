import type { Section } from "../../model/sections.ts";
import type { TreeEntry } from "../../model/tree.ts";
import { safeLine } from "../../terminal/text.ts";
import type { State } from "../model/state.ts";
import { cells, fit } from "./cells.ts";
import { pageHeight } from "./geometry.ts";
import { memo } from "./memo.ts";

const STATUS_MARKS = {
  added: ["A", "good"],
  copied: ["C", "good"],
  deleted: ["D", "bad"],
  modified: ["M", "caution"],
  renamed: ["R", "type"],
} as const;

/** The entries that are in view, each as wide as `columns`. */
export function drawTree(state: State, columns: number): string[] {
  const entries = state.tree.entries.slice(state.treeTop, state.treeTop + pageHeight(state));
  const draw = (entry: TreeEntry) =>
    entry.section === state.cursor.section ? drawEntry : drawOther;
  return entries.map((entry) => draw(entry)(entry, state, columns));
}

/** Draws an entry that does not have the cursor, once. An entry is made anew whenever its section is. */
const drawOther = memo(drawEntry, (_, columns) => [columns]);

function drawEntry(entry: TreeEntry, state: State, columns: number): string {
  const { paint } = state.look;
  const indent = " ".repeat(Math.min(entry.depth * 2, columns >> 2));
  const label = safeLine(entry.label);
  if (entry.folder) return fit(` ${indent}${paint.faint(label)}`, columns);
  const { kind, file, open, viewed } = state.sections[entry.section] as Section;
  const here = entry.section === state.cursor.section;
  const marker = !here ? " " : state.mode.name === "tree" ? paint.place("▌") : paint.faint("▸");
  const [letter, tone] = file ? STATUS_MARKS[file.status] : (["·", "faint"] as const);
  const status = kind === "file" ? `${paint[tone](letter)} ` : "";
  const name = here ? paint.strong(label) : viewed ? paint.faint(label) : label;
  const tail = `${open > 0 ? paint.caution(` ●${open}`) : ""}${viewed ? paint.good(" ✓") : ""} `;
  return fit(marker + indent + status + name, columns - cells(tail)) + tail;
}

import type { ChangedFile } from "../../../core/changeset/changeset.ts";
import { countLines } from "../../../core/changeset/diff-lines.ts";
import { plural } from "../../../core/text/wording.ts";
import type { Row, RowOf } from "../../model/rows.ts";
import { isFolded, type Section } from "../../model/sections.ts";
import { fileFacts } from "../../../formats/text/file-facts.ts";
import { fileName } from "../../terminal/diff-heading.ts";
import type { Look } from "../../terminal/look.ts";
import { safeLine } from "../../terminal/text.ts";
import { drawText, indent, narrowed } from "../../terminal/thread.ts";
import { drawVerdict } from "../../terminal/verdict.ts";
import type { State } from "../model/state.ts";
import { drawThread } from "./card.ts";
import { cells, cut, shortenPath } from "./cells.ts";
import { drawCodeRow, gutterWidth } from "./code.ts";
import { pageWidth } from "./geometry.ts";
import { memo } from "./memo.ts";

/** Prose is hard to read in longer lines. */
const WIDEST_CARD = 100;
const INDENTED_FROM = 70;
const TITLES = { overview: "Overview", unplaced: "Unplaced notes" };

/** Where a thread or the text box starts after the cursor's column, and the look to draw it with. */
export function cardPlace(state: State, section: Section): { left: number; look: Look } {
  const room = pageWidth(state) - 1;
  const left = section.kind === "file" && room >= INDENTED_FROM ? gutterWidth(state, section) : 0;
  return { left, look: { ...state.look, columns: Math.min(WIDEST_CARD, room - left) } };
}

/** A row's lines while the cursor is elsewhere. Each starts with a blank column for it. */
export const drawRow = memo(
  (row: Row, state: State, section: Section): string[] => {
    if (row.kind === "code") return drawCodeRow(state, section, row, null);
    if (row.kind === "heading") return [drawHeading(state, section)];
    if (row.kind === "gap") return [drawGap(state, section, row)];
    const { left, look } = cardPlace(state, section);
    const lines =
      row.kind === "thread"
        ? drawThread(look, row, isFolded(state.display, row.note))
        : drawProse(look, row);
    return lines.map((line) => " ".repeat(left + 1) + line);
  },
  (state, section) => [section, pageWidth(state), state.look, state.colours],
);

function drawProse(look: Look, row: RowOf<"text" | "verdict">): string[] {
  if (row.kind === "text") return drawText(look, row.text);
  const { body } = row.verdict;
  return [
    ...cut(drawVerdict(look, { ...row.verdict, body: null }), look.columns),
    ...(body ? indent(drawText(narrowed(look, 2), body)) : []),
  ];
}

const countsOf = memo((file: ChangedFile) => countLines([file]));

function drawHeading(state: State, { kind, path, file, open, viewed, folded }: Section): string {
  const { look, shown } = state;
  const { paint } = look;
  const columns = pageWidth(state);
  // A folded file is not even parsed.
  const { added = 0, removed = 0 } = file && !folded ? countsOf(file) : {};
  const facts = [
    viewed ? paint.good("✓ viewed") : "",
    shown.lapsed.has(path) ? paint.caution("changed since viewed") : "",
    open > 0 ? paint.caution(`${open} open`) : "",
    paint.faint(kind !== "file" ? "" : file ? fileFacts(file).join(", ") : "unchanged"),
    [added && paint.good(`+${added}`), removed && paint.bad(`-${removed}`)]
      .filter(Boolean)
      .join(" "),
  ].filter(Boolean);
  const name = kind !== "file" ? TITLES[kind] : file ? fileName(look, file) : safeLine(path);
  const tail = () => facts.map((it) => `  ${it}`).join("");
  while (facts.length > 0 && Math.min(cells(name), columns >> 1) + cells(tail()) + 6 > columns)
    facts.pop();
  const label = paint.place(shortenPath(name, columns - cells(tail()) - 6));
  const start = ` ${paint.faint(kind !== "file" ? "━" : folded ? "▸" : "▾")} ${label}${tail()} `;
  return start + paint.faint("━".repeat(Math.max(0, columns - cells(start))));
}

function drawGap(state: State, section: Section, { at, end, before }: RowOf<"gap">): string {
  const { paint } = state.look;
  const hidden = end === null ? "the rest of the file" : plural(end - at + 1, "hidden line");
  const dots = "⋯ ".padStart(gutterWidth(state, section) + 1);
  return `${paint.type(`${dots}  ${hidden}`)}  ${paint.faint(safeLine(before?.section ?? ""))}`;
}

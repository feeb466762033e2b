// Moving the cursor, and opening whatever hides the row that it goes to.
import { pathOn, type Side } from "../../../../core/changeset/changeset.ts";
import type { Target } from "../../../../core/review/draft.ts";
import { hrefOf, type Spot } from "./address.ts";
import { tell } from "./notices.ts";
import { draftKey, hasLine, HEADING, type Item, type ItemOf, type Part } from "./parts.ts";
import { redraw } from "./redraw.ts";
import type { ReviewPage } from "./review-page.ts";
import type { Alignment, RowId } from "./viewport.ts";

/** How many hidden lines one step shows. */
export const EXPAND_BY = 20;
const AROUND = 3;

export function setCursor(page: ReviewPage, row: RowId, align?: Alignment): void {
  if (page.cursor?.part !== row.part) page.mark = null;
  page.cursor = page.viewport.preferred = row;
  if (align) page.viewport.scrollTo(row, align);
  page.wantsFocus = align !== undefined;
  redraw();
}

/** The cursor if it is on the screen, else the first row there. */
export function here(page: ReviewPage): RowId | undefined {
  const { cursor, viewport } = page;
  return cursor && viewport.isVisible(cursor) ? cursor : viewport.visible()[0];
}

/** Makes the address that of a spot, without a step in the history. */
export function pointAt({ scope }: ReviewPage, spot: Spot): void {
  history.replaceState(null, "", hrefOf({ scope, spot }));
}

/** A part's rows, once its code has come. */
export async function loaded(page: ReviewPage, part: Part, unfold: boolean): Promise<Item[]> {
  if (unfold && part.section.folded) page.fold(part.section.path, false);
  if (page.part(part.key)?.hasCode) await page.code.load(part.section.path);
  return page.part(part.key)?.items() ?? [];
}

export interface Sought {
  /** Whether a part may have such a row. Others are not fetched. */
  within?: (part: Part) => boolean;
  is?: (item: Item) => boolean;
  unfold?: boolean;
  align?: Alignment;
}

/** Moves the cursor to the next such row, and says whether there is one. */
export async function seek(page: ReviewPage, by: 1 | -1, sought: Sought): Promise<boolean> {
  const { within = () => true, is = () => true, unfold = false, align = "nearest" } = sought;
  const { parts } = page;
  const from = here(page);
  const start = parts.findIndex(({ key }) => key === from?.part);
  for (let at = start, part; (part = parts[at]); at += by) {
    if (!within(part)) continue;
    const items = await loaded(page, part, unfold);
    const own = at === start ? items.findIndex(({ key }) => key === from?.item) : -1;
    const found =
      by > 0
        ? items.slice(own + 1).find(is)
        : items.slice(0, own < 0 ? undefined : own).findLast(is);
    if (!found) continue;
    setCursor(page, { part: part.key, item: found.key }, align);
    return true;
  }
  return false;
}

export async function goToEnd(page: ReviewPage, end: "first" | "last"): Promise<void> {
  const part = page.parts.at(end === "first" ? 0 : -1);
  const item = part && (await loaded(page, part, false)).at(end === "first" ? 0 : -1);
  if (part && item) setCursor(page, { part: part.key, item: item.key }, "nearest");
}

export async function goToSpot(page: ReviewPage, spot: Spot): Promise<void> {
  page.mark = null;
  if ("thread" in spot) return goToThread(page, spot.thread);
  const { path, side = "new", start, end } = spot;
  const part =
    page.parts.find(({ section }) => section.file && pathOn(side, section.file) === path) ??
    page.parts.find(({ section }) => section.path === path);
  if (!part) return tell(`This diff has no file ${path}.`, "caution");
  if (!start) return setCursor(page, { part: part.key, item: HEADING }, "start");

  const find = async (line: number) =>
    (await loaded(page, part, true)).find((item) => hasLine(item, side, line));
  if (!(await find(start)) || !(await find(end ?? start))) {
    const shift = side === "old" ? shiftAt(page.part(part.key), start) : 0;
    await expand(page, part.section.path, start + shift - AROUND, (end ?? start) + shift + AROUND);
  }
  const [first, last] = [await find(start), await find(end ?? start)];
  if (!first) tell(`There is no line ${start} in ${path}.`, "caution");
  setCursor(page, { part: part.key, item: first?.key ?? HEADING }, first ? "center" : "start");
  page.half = side;
  page.linked = page.cursor;
  page.mark = first && last !== first ? (last?.key ?? null) : null;
}

/** What to add to an unchanged line's old number to get its new one. */
function shiftAt(part: Part | undefined, old: number): number {
  const before = part?.code?.hunks.filter(({ oldStart }) => oldStart < old) ?? [];
  return before.reduce((sum, { oldLines, newLines }) => sum + newLines - oldLines, 0);
}

async function goToThread(
  page: ReviewPage,
  id: string,
  align: Alignment = "center",
): Promise<void> {
  const [note, ...others] = page.shown.notes.filter((it) => it.id.startsWith(id));
  if (!note || others.length > 0)
    return tell(`This ${page.shown.commit ? "commit" : "review"} has no thread ${id}.`, "caution");
  page.fold(note.id, false);
  const part = page.parts.find(({ section }) => section.notes.includes(note));
  if (!part) return tell("That thread is on a file that this diff leaves out.", "caution");
  await loaded(page, part, true);
  setCursor(page, { part: part.key, item: note.id }, align);
}

/** Shows a text box, and leaves the keyboard to it. */
export async function goToDraft(page: ReviewPage, target: Target): Promise<void> {
  const key = draftKey(target);
  const path = target.type === "note" ? target.place?.path : undefined;
  const likely = ({ section }: Part) =>
    section.kind === "overview" || section.path === path || section.file?.oldPath === path;
  const part = page.parts.find((it) => likely(it) && it.items().some((item) => item.key === key));
  if (part) {
    await loaded(page, part, false);
    page.viewport.preferred = { part: part.key, item: key };
    page.viewport.scrollTo({ part: part.key, item: key }, "nearest");
  } else if ("note" in target) await goToThread(page, target.note, "nearest");
  page.wantsFocus = false;
  redraw();
}

/** Shows the new side's lines `start` to `end`. */
export async function expand(page: ReviewPage, path: string, start: number, end: number) {
  const lines = (await page.code.load(path, true))?.lines;
  if (!lines) return tell(`The other lines of ${path} are not at hand.`, "caution");
  const spans = [...(page.expansions.get(path)?.spans ?? []), [Math.max(1, start), end] as const];
  page.expansions = new Map(page.expansions).set(path, { lines, spans });
  redraw();
}

/** Shows lines at the top of a gap or at its bottom, or all of them. */
export function expandGap(
  page: ReviewPage,
  { section }: Part,
  { at, end }: ItemOf<"gap">,
  which: "top" | "bottom" | "all",
): Promise<void> {
  const last = end ?? Infinity;
  const start = which === "bottom" ? Math.max(at, last - EXPAND_BY + 1) : at;
  return expand(
    page,
    section.path,
    start,
    which === "top" ? Math.min(last, at + EXPAND_BY - 1) : last,
  );
}

export function toggleFile(page: ReviewPage, { key, section }: Part): void {
  page.fold(section.path, !section.folded);
  page.viewport.scrollTo({ part: key, item: HEADING }, "nearest");
}

export function chooseHalf(page: ReviewPage, half: Side): void {
  page.half = half;
  redraw();
}

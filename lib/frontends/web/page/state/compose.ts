// From what is selected, to a text box for it.
import type { Side } from "../../../../core/changeset/changeset.ts";
import type { Draft, Target } from "../../../../core/review/draft.ts";
import type { Reply } from "../../../../core/review/review.ts";
import {
  asSuggestion,
  joinSuggestion,
  suggestionsOf,
  takesSuggestion,
} from "../../../../core/review/suggestion.ts";
import type { NoteView } from "../../../../core/review/view.ts";
import { type Selection, selectFile, selectLines } from "../../../model/selection.ts";
import { goToDraft, pointAt, setCursor } from "./navigate.ts";
import { tell } from "./notices.ts";
import { hasLine, itemKey, type Part } from "./parts.ts";
import { redraw } from "./redraw.ts";
import type { ReviewPage } from "./review-page.ts";
import type { RowId } from "./viewport.ts";
import { moveNote } from "./writes.ts";

export function compose(page: ReviewPage, target: Target, start?: Partial<Draft>): void {
  page.drafts.open(target, start);
  void goToDraft(page, target);
}

export function edit(page: ReviewPage, note: NoteView, comment: Reply): void {
  const { severity, kind, suggestion } = note;
  const text = joinSuggestion({
    body: comment.body,
    suggestion: comment.id === note.id ? suggestion : null,
  });
  compose(page, { type: "edit", note: note.id, comment: comment.id }, { text, severity, kind });
}

/** The lines from the mark to the cursor, or else the cursor's file or the whole review. */
export function selected(page: ReviewPage): Selection | null {
  const { cursor, mark, shown, display, half } = page;
  const section = page.part(cursor?.part)?.section;
  if (!cursor || !section) return null;
  const keys = section.rows().map(itemKey);
  const ends = [cursor.item, mark ?? cursor.item]
    .map((key) => keys.indexOf(key))
    .filter((it) => it >= 0);
  const range: [number, number] = [Math.min(...ends), Math.max(...ends)];
  return (
    selectLines(shown, section, range, display.split ? half : undefined) ??
    selectFile(shown, section)
  );
}

/** Opens a box on the selection, or gives it to what waits for a place. */
export function useSelection(
  page: ReviewPage,
  selection: Selection | null,
  start?: Partial<Draft>,
): void {
  if (!selection) return;
  const { place, seen } = selection;
  const { placing, drafts } = page;
  if (place?.side === "old" && place.start && page.shown.since)
    return tell(
      "These removed lines are not the base's. Comment on them in the whole change.",
      "caution",
    );
  const { commit } = page.shown;
  const target = { type: "note", place, seen, ...(commit && { commit: commit.id }) } as const;
  if (place && page.scope.until)
    return tell(
      "This diff ends at an earlier version. Comment on the code as it is now.",
      "caution",
    );
  page.mark = null;
  if (place) pointAt(page, place);
  if (placing && "note" in placing) {
    if (commit) return tell("A note is placed in the whole change, not in one commit.", "caution");
    if (place) void moveNote(page, placing.note, place, seen);
    return;
  }
  page.placing = null;
  const quote = selection.lines ?? undefined;
  const moved = placing && drafts.get(placing.draft);
  if (moved) {
    drafts.remove(moved.target);
    const text = [drafts.get(target)?.text, moved.text].filter(Boolean).join("\n\n");
    drafts.set({ ...moved, target, text, quote });
  }
  compose(page, target, { ...start, quote });
}

export function commentOnFile(page: ReviewPage, { section }: Part): void {
  useSelection(page, selectFile(page.shown, section));
}

export function suggestionBlock(lines: readonly string[]): string {
  return joinSuggestion({ body: "", suggestion: asSuggestion(lines) });
}

/** Where typing goes on in a draft: at its end, but inside a suggestion that ends it. */
export function caretIn(text: string): number {
  const fence = /\n`{3,}$/.exec(text);
  return fence && suggestionsOf({ body: text }).length > 0 ? fence.index : text.length;
}

export function suggest(page: ReviewPage): void {
  const selection = selected(page);
  if (!selection?.lines || !takesSuggestion(selection.place))
    return tell(
      "A suggestion replaces lines of the new side. Select some that are all shown.",
      "caution",
    );
  useSelection(page, selection, { text: suggestionBlock(selection.lines), kind: "suggestion" });
}

/** The lines that a note's box is on, if they are all shown and can be replaced. */
export function linesOf(part: Part, target: Target): string[] | null {
  const place = target.type === "note" ? target.place : null;
  if (!place?.start || !place.end || !takesSuggestion(place)) return null;
  const items = part.items();
  const [first = -1, last = -1] = [place.start, place.end].map((line) =>
    items.findIndex((item) => hasLine(item, "new", line)),
  );
  const lines = items
    .slice(first, last + 1)
    .flatMap((item) => (item.kind === "code" && item.new ? item.new.text.replace(/\r$/, "") : []));
  return first >= 0 && lines.length === place.end - place.start + 1 ? lines : null;
}

/**
 * A press on a line's number starts a selection, or with Shift extends one. Letting go opens the box, and
 * one that was open on the shorter selection moves there with its text.
 */
export function startDrag(page: ReviewPage, row: RowId, half: Side, extend: boolean): void {
  const isExtending = extend && page.cursor?.part === row.part;
  const box = isExtending ? boxAtCursor(page, row) : undefined;
  const from = box?.farEnd ?? (isExtending ? (page.mark ?? page.cursor?.item) : row.item);
  setCursor(page, row);
  Object.assign(page, { half, mark: from, isDragging: true });
  const finish = () => {
    page.isDragging = false;
    const { placing } = page;
    if (box && !page.drafts.isUntouched(box.target)) page.placing ??= { draft: box.target };
    useSelection(page, selected(page));
    if (!placing) page.placing = null;
  };
  addEventListener("mouseup", finish, { once: true });
}

/** The box whose lines have the cursor, with the one of its two end rows that is farther from `row`. */
function boxAtCursor(page: ReviewPage, row: RowId) {
  const items = page.part(row.part)?.items() ?? [];
  const [cursor = -1, to = -1] = [page.cursor, row].map((it) =>
    items.findIndex(({ key }) => key === it?.item),
  );
  for (const item of items) {
    if (item.kind !== "draft" || item.adrift || item.target.type !== "note") continue;
    const { side = "new", start, end } = item.target.place ?? {};
    const [first = -1, last = -1] = [start, end].map((line) =>
      items.findIndex((it) => line && hasLine(it, side, line)),
    );
    if (first >= 0 && first <= cursor && cursor <= last)
      return { target: item.target, farEnd: items[to < first ? last : first]?.key };
  }
  return undefined;
}

export function dragTo(page: ReviewPage, row: RowId): void {
  if (page.isDragging && row.part === page.cursor?.part) setCursor(page, row);
}

export function startPlacing(page: ReviewPage, placing: ReviewPage["placing"]): void {
  page.placing = placing;
  redraw();
}

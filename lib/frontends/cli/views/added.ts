import type { PlacePreview, NotesWritten } from "../../../core/review/view.ts";
import { plural, shortId } from "../../../core/text/wording.ts";
import { type Look, placeLabel } from "../../terminal/look.ts";
import { clip, safeLine, width } from "../../terminal/text.ts";

/** The most places that are listed after a batch. `--json` has them all. */
const MOST_LISTED = 20;

export function drawAdded(
  { notes, places = [], review, commit }: NotesWritten,
  look: Look,
): string[] {
  return notes.flatMap(({ id, changed }, at) => [
    changed
      ? `Added note ${look.paint.id(shortId(id))} to review ${review.id}${commit ? `, on commit ${commit.number}: ${safeLine(commit.subject)}` : ""}`
      : `Note ${look.paint.id(shortId(id))} has that key already`,
    ...(places[at] ? [drawPlace(look, "  ", places[at])] : []),
  ]);
}

export function drawBatchAdded({ notes, places = [], review }: NotesWritten, look: Look): string[] {
  const added = notes.flatMap(({ id, changed }, at) => (changed ? { id, place: places[at] } : []));
  const [known, unlisted] = [notes.length - added.length, added.length - MOST_LISTED];
  return [
    `Added ${plural(added.length, "note")} to review ${review.id}${known > 0 ? `; ${known} already there` : ""}`,
    ...added.slice(0, MOST_LISTED).map(({ id, place }) => {
      const start = `  ${look.paint.id(shortId(id))}  `;
      return place ? drawPlace(look, start, place) : `${start}whole review`;
    }),
    ...(unlisted > 0 ? [look.paint.faint(`  and ${unlisted} more`)] : []),
  ];
}

export function drawMoved({ notes, places = [] }: NotesWritten, look: Look): string[] {
  return notes.flatMap(({ id, changed }, at) => {
    const start = `Note ${look.paint.id(shortId(id))} is ${changed ? "now" : "already"} at `;
    return places[at] ? drawPlace(look, start, places[at]) : [];
  });
}

/** A place with the start of its code, after `start`. */
function drawPlace(look: Look, start: string, preview: PlacePreview): string {
  const { paint, columns } = look;
  const side = preview.side === "old" ? paint.faint(" (old side)") : "";
  const place = start + paint.place(placeLabel(look, preview)) + side;
  if (preview.firstLine === null) return place;
  const code = clip(safeLine(preview.firstLine.trim()), Math.max(20, columns - width(place) - 3));
  return `${place} ${paint.faint("│")} ${code}`.trimEnd();
}

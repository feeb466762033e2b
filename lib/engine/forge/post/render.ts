// Where a review's comments go in a pull request's head, and how they read there.
import type { Place } from "../../../core/anchor/anchor.ts";
import { latestWording, type LocalComment } from "../../../core/forge/local-comments.ts";
import type { ForgeComment, ForgeDiff } from "../../../core/forge/model.ts";
import { type Level, type Route, routePast, routeTo } from "../../../core/forge/route.ts";
import type { Author } from "../../../core/review/event.ts";
import type { Note } from "../../../core/review/review.ts";
import { fitsElsewhere } from "../../../core/review/suggestion.ts";
import type { AnchorView } from "../../../core/review/view.ts";
import type { BodyParts } from "../../../formats/forge/body.ts";
import {
  commentHeadings,
  placeHeading,
  replyHeading,
  writeWords,
} from "../../../formats/forge/words.ts";
import { vettePostBehind } from "../vette-links.ts";

/** The notes as they lie in the pull request's head. */
export interface PlacedNotes {
  head: string;
  /** By the id of the note. */
  anchors: ReadonlyMap<string, AnchorView | null>;
  /** Who posts. Anyone else's words get a heading with their name. */
  poster: Author;
}

const LOST = "its lines are not in the pull request's head";

/** Where the note is in the head, else where it was put. */
export function placeInPullRequest({ anchors }: PlacedNotes, note: Note): Place | null {
  return anchors.get(note.id)?.current ?? note.followed?.anchor ?? null;
}

export function routeOf(placed: PlacedNotes, note: Note, diff: ForgeDiff): Route {
  const place = placeInPullRequest(placed, note);
  if (!place) return { spots: [], reasons: [] };
  return placed.anchors.get(note.id)?.current
    ? routeTo(place, placed.head, diff)
    : routePast(place, LOST, placed.head, diff);
}

/** The first comment of a thread. One that sits at a worse `level` than its own names its place. */
export function renderNote(placed: PlacedNotes, local: LocalComment, level: Level): BodyParts {
  const place = placeInPullRequest(placed, local.note);
  const anchor = placed.anchors.get(local.id);
  const isThere = level === "line" || (level === "file" && place?.start === null);
  const caveat = anchor?.current ? "" : " (as it was when this was written)";
  const headings = place && !isThere ? [placeHeading(place, caveat)] : [];
  return render(placed, local, headings, level === "line" && fitsElsewhere(anchor, local.note));
}

/** @param first the forge's first comment of its thread */
export function renderReply(
  placed: PlacedNotes,
  local: LocalComment,
  first: ForgeComment | undefined,
): BodyParts {
  return render(placed, local, first && !first.position ? [replyHeading(first.url)] : [], false);
}

function render(
  { poster }: PlacedNotes,
  local: LocalComment,
  headings: string[],
  applicable: boolean,
): BodyParts {
  const wording = latestWording(local);
  // What was pulled stands under its author's name already.
  const more = local.source === null ? commentHeadings(local, poster) : [];
  return {
    heading: [...headings, ...more].join(" · ") || null,
    text: writeWords(wording, applicable),
    marker: { id: local.id, version: wording.version, ...vettePostBehind(local)?.marker },
  };
}

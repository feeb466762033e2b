// Where a review's comments go in a pull request's head, and how they read there.
import type { Place } from "../../../core/anchor/anchor.ts";
import { latestWording, type LocalComment } from "../../../core/forge/local-comments.ts";
import type { Abilities, ForgeComment } from "../../../core/forge/model.ts";
import {
  type Head,
  levelOf,
  lineCount,
  type Route,
  routePast,
  routeTo,
} from "../../../core/forge/route.ts";
import type { Author } from "../../../core/review/event.ts";
import type { Note, NoteEvent } from "../../../core/review/review.ts";
import { fitsElsewhere } from "../../../core/review/suggestion.ts";
import type { AnchorView } from "../../../core/review/view.ts";
import type { BodyParts } from "../../../formats/forge/body.ts";
import {
  commentHeadings,
  commitHeading,
  decisionInWords,
  editorsHeading,
  placeHeading,
  replyHeading,
  writeWords,
} from "../../../formats/forge/words.ts";
import { vettePostBehind } from "../vette-links.ts";

/** The notes as they lie in the pull request's head. */
export interface PlacedNotes extends Head {
  abilities: Abilities;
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

export function routeOf(placed: PlacedNotes, note: Note): Route {
  const place = placeInPullRequest(placed, note);
  if (!place) return { targets: [], reasons: [] };
  if (!placed.anchors.get(note.id)?.current) return routePast(place, LOST, placed);
  const route = routeTo(place, placed);
  if (
    note.suggestion !== null &&
    levelOf(route.targets[0]) === "line" &&
    !mayApplyAt(placed, place)
  )
    route.reasons.push("the forge cannot apply this suggestion, so it is a code block");
  return route;
}

function mayApplyAt({ abilities }: PlacedNotes, place: Place): boolean {
  return lineCount(place) <= abilities.suggestionLines;
}

/** The first comment of a thread. One whose `target` is not all of its place names that. */
export function renderNote(
  placed: PlacedNotes,
  local: LocalComment,
  target: Place | null | undefined,
): BodyParts {
  const place = placeInPullRequest(placed, local.note);
  const anchor = placed.anchors.get(local.id);
  const isThere = place && target && lineCount(target) === lineCount(place);
  const caveat = anchor?.current ? "" : " (as it was when this was written)";
  const headings = place && !isThere ? [placeHeading(place, caveat)] : [];
  if (local.note.commit) headings.push(commitHeading(local.note.commit));
  const applicable = isThere && mayApplyAt(placed, place) && fitsElsewhere(anchor, local.note);
  return render(placed, local, headings, applicable === true);
}

/** @param first the forge's first comment of its thread */
export function renderReply(
  placed: PlacedNotes,
  local: LocalComment,
  first: ForgeComment | undefined,
): BodyParts {
  return answering(first, render(placed, local, [], false));
}

/** A decision without a reason, for a forge that cannot be told of it otherwise. */
export function renderDecision(
  { poster }: PlacedNotes,
  decision: NoteEvent,
  first: ForgeComment | undefined,
): BodyParts {
  return answering(first, {
    heading: null,
    text: decisionInWords(decision, poster),
    marker: { decision: decision.id },
  });
}

/** What cannot go under the comment that it answers links back to it. */
function answering(first: ForgeComment | undefined, parts: BodyParts): BodyParts {
  if (!first || first.takesReplies) return parts;
  return {
    heading: [replyHeading(first.url), parts.heading].filter(Boolean).join(" · "),
    text: parts.text,
    marker: { ...parts.marker, thread: first.id },
  };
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
    heading: [...headings, ...more, ...editorsHeading(local, poster)].join(" · ") || null,
    text: writeWords(wording, applicable),
    marker: { id: local.id, version: wording.version, ...vettePostBehind(local)?.marker },
  };
}

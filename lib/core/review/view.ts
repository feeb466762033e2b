import * as z from "zod/mini";
import { Anchor, Place, placeOf, Placement } from "../anchor/anchor.ts";
import { Fingerprint, ObjectId } from "../changeset/changeset.ts";
import { Excerpt } from "../changeset/content.ts";
import { CommitName, CommitView, LostCommit } from "../series/commit.ts";
import { shorten } from "../text/shorten.ts";
import { Id } from "./event.ts";
import { Note, type NoteEvent, type Reply, Review } from "./review.ts";

/** The version of the JSON that commands print. */
export const SCHEMA = 1;

export const AnchorView = z.extend(Placement, {
  origin: Anchor,
  /** The lines at `current` with their context. Null for a file, and where the code is not at hand. */
  code: z.nullable(Excerpt),
});
export type AnchorView = z.infer<typeof AnchorView>;

/** A note as it stands on today's code. */
export const NoteView = z.extend(
  z.omit(Note, { origin: true, followed: true, lastSpeaker: true, commit: true }),
  {
    anchor: z.nullable(AnchorView),
    /** The commit that it is about, as that is now. */
    commit: z.nullable(CommitName),
    /** In place of `commit`, if that cannot be found. */
    lostCommit: z.optional(LostCommit),
    /** For a note on a commit's message, its place there. It is the `anchor` too where that commit is shown. */
    message: z.optional(AnchorView),
  },
);
export type NoteView = z.infer<typeof NoteView>;

/** A review with today's code. `fingerprint` is null if this clone cannot work it out. */
export const ReviewView = z.extend(z.omit(Review, { notes: true, events: true }), {
  base: z.nullable(ObjectId),
  head: z.nullable(ObjectId),
  uncommitted: z.boolean(),
  fingerprint: z.nullable(Fingerprint),
  /** Set if this code is behind: the commit that the branch has gone on to elsewhere. */
  newer: z.optional(ObjectId),
});
export type ReviewView = z.infer<typeof ReviewView>;

export const Shown = z.object({
  schema: z.literal(SCHEMA),
  review: z.nullable(ReviewView),
  notes: z.array(NoteView),
  /** The commit whose notes and line numbers these are, if one was chosen. */
  commit: z.optional(CommitView),
  /** With `stack`: each review of the stack with its notes, the lowest first. */
  stack: z.optional(
    z.array(z.object({ review: z.nullable(ReviewView), notes: z.array(NoteView) })),
  ),
  /** How to get reviews, in a clone that has none. */
  hint: z.optional(z.string()),
});
export type Shown = z.infer<typeof Shown>;

export const ReviewRevision = z.object({ id: z.string(), revision: z.int() });
export type ReviewRevision = z.infer<typeof ReviewRevision>;

/** Where a note was put. `firstLine` is the start of its code, to see that it is the code that was meant. */
export const PlacePreview = z.object({ ...Place.shape, firstLine: z.nullable(z.string()) });
export type PlacePreview = z.infer<typeof PlacePreview>;

const FIRST_LINE_LENGTH = 160;

export function placePreview(anchor: Place & Pick<Anchor, "text">): PlacePreview {
  const line = anchor.text?.split("\n", 1)[0];
  return {
    ...placeOf(anchor),
    firstLine: line === undefined ? null : shorten(line, FIRST_LINE_LENGTH),
  };
}

/** What every write to notes returns, with the notes in the order given. */
export const NotesWritten = z.object({
  schema: z.literal(SCHEMA),
  review: ReviewRevision,
  notes: z.array(z.object({ id: Id, changed: z.boolean(), proposal: z.optional(z.literal(true)) })),
  /** After adding or moving: where each of `notes` is. Null for the whole review, and where the code is gone. */
  places: z.optional(z.array(z.nullable(PlacePreview))),
  /** After adding: the commit that the notes are about, if any. */
  commit: z.optional(CommitName),
  /** After a write that was guarded by thread: the revision that each of `notes` has now. */
  threadRevisions: z.optional(z.array(z.int())),
});
export type NotesWritten = z.infer<typeof NotesWritten>;

/** The noted lines as they are now. Null for a note without lines, and where the code is not at hand. */
export function currentText({ current, code }: AnchorView): string | null {
  if (!current?.start || !current.end || !code) return null;
  return code.lines.slice(current.start - code.start, current.end + 1 - code.start).join("\n");
}

/** Where the note is, else where it was written. Null for a note on the whole review. */
export function lastPlace({ anchor }: Pick<NoteView, "anchor">): Place | null {
  return anchor && (anchor.current ?? anchor.origin);
}

/** Replies and events in one list for display. Each keeps its own order, and times only decide how they mix. */
export function interleave(
  replies: readonly Reply[],
  events: readonly NoteEvent[],
): (Reply | NoteEvent)[] {
  const mixed: (Reply | NoteEvent)[] = [];
  let next = 0;
  for (const reply of replies) {
    for (
      let event = events[next];
      event && Date.parse(event.at) < Date.parse(reply.createdAt);
      event = events[++next]
    )
      mixed.push(event);
    mixed.push(reply);
  }
  return mixed.concat(events.slice(next));
}

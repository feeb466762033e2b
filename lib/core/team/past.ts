// A thread from any review, and what a search looks at in it.
import * as z from "zod/mini";
import { ObjectId } from "../changeset/changeset.ts";
import type { Note } from "../review/review.ts";
import type { Speaker } from "../review/speaker.ts";
import { STATUS_AFTER } from "../review/status.ts";
import { NoteView, SCHEMA } from "../review/view.ts";

/** What became of a thread's review. `closed` is one that is not known to have landed. */
export const Outcome = z.object({
  review: z.string(),
  title: z.nullable(z.string()),
  outcome: z.enum(["open", "landed", "closed"]),
  /** The commit with which the change landed. */
  landedCommit: z.nullable(ObjectId),
});
export type Outcome = z.infer<typeof Outcome>;

export const PastThread = z.extend(NoteView, Outcome.shape);
export type PastThread = z.infer<typeof PastThread>;

export const PastThreads = z.object({
  schema: z.literal(SCHEMA),
  /** The most recently active review first. */
  notes: z.array(PastThread),
  /** In `blame`: how many other threads were once on this file, and have no sure place in it now. */
  unplaced: z.optional(z.int()),
  hint: z.optional(z.string()),
});
export type PastThreads = z.infer<typeof PastThreads>;

/** What is said in a thread as it reads now: no text that was edited away or withdrawn. */
export function sayingsOf(note: Note): (Speaker & { text: string })[] {
  const reasons = note.events.filter(({ type, body }) => type in STATUS_AFTER && body);
  const own = note.withdrawn ? [] : [{ ...note, body: `${note.body}\n${note.suggestion ?? ""}` }];
  return [...own, ...note.replies, ...reasons].map(({ author, provenance, body }) => {
    return { author, provenance, text: searchable(body ?? "") };
  });
}

/** A text without its case, and with a line break as good as a space. */
export function searchable(text: string): string {
  return text.normalize("NFC").toUpperCase().replace(/\s+/g, " ");
}

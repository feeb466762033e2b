import * as z from "zod/mini";
import { addNotes } from "../../actions/add.ts";
import { decideNotes } from "../../actions/decide.ts";
import { editNote } from "../../actions/edit.ts";
import { moveNote } from "../../actions/move.ts";
import { replyToNote } from "../../actions/reply.ts";
import { RepositoryPath } from "../../core/path.ts";
import { Decision, Kind, Severity } from "../../core/review/event.ts";
import { lenient, LocationInput, NoteInput } from "../../core/review/note-input.ts";
import { NotesWritten } from "../../core/review/view.ts";
import { Count, described, optional, REVIEW, tool } from "./tool.ts";

/** The most notes in one call. The answer names every note, so this bounds its size. */
const MOST_NOTES = 200;

const several = <Schema extends z.ZodMiniType>(schema: Schema) =>
  z.array(schema).check(z.minLength(1), z.maxLength(MOST_NOTES));

const NoteId = described(z.string(), "A note's id, or the start of it.");

const GUARDED = {
  revision: described(Count, "The review's revision, from your last read or write."),
  ...REVIEW,
};

const add = tool({
  name: "add_notes",
  title: "Add notes",
  description:
    "Adds review notes, all or none. Place each by a `quote` of the code, which is safer than line numbers, and give each a `key` that names the finding, so that a second run adds nothing twice. A quote that is missing or occurs twice is refused with candidates.",
  input: z.strictObject({
    notes: several(lenient(NoteInput)),
    fingerprint: optional(
      z.string(),
      "The review's fingerprint: fails if the code has changed since.",
    ),
    revision: optional(Count, "Fails if the review is no longer at this revision."),
    ...REVIEW,
  }),
  output: NotesWritten,
  run: ({ notes, revision, fingerprint }, call) =>
    addNotes(notes, { ...call, revision, fingerprint }),
});

const reply = tool({
  name: "reply_to_note",
  title: "Reply to a note",
  description: "Adds to a note's thread, and leaves its status as it is.",
  input: z.strictObject({
    note: NoteId,
    body: described(z.string(), "The reply, in Markdown."),
    key: optional(z.string(), "Replying with the same key again changes nothing."),
    ...GUARDED,
  }),
  output: NotesWritten,
  run: ({ note, body, key, revision }, call) => replyToNote(note, body, { ...call, key, revision }),
});

const decide = tool({
  name: "decide_notes",
  title: "Resolve, dismiss or reopen notes",
  description:
    "Settles or reopens notes, all or none. On a person's note this is a proposal: the answer says `proposal`, and the status stays until they confirm it. Do not repeat it.",
  input: z.strictObject({
    notes: several(NoteId),
    decision: described(
      Decision,
      "resolve: dealt with. dismiss: mistaken. accept-risk: true, but left as it is.",
    ),
    body: optional(z.string(), "What you did, or why."),
    ...GUARDED,
  }),
  output: NotesWritten,
  run: ({ notes, decision, body, revision }, call) =>
    decideNotes(decision, notes, { ...call, body, revision }),
});

const edit = tool({
  name: "edit_note",
  title: "Correct a note",
  description:
    "Changes a note or reply that an agent wrote. What is left out stays, and the old text is kept in the history.",
  input: z.strictObject({
    note: described(z.string(), "The id of a note or a reply, or the start of it."),
    body: optional(z.string(), "The new text."),
    severity: optional(Severity, "The new severity."),
    kind: optional(Kind, "The new kind."),
    suggestion: optional(z.string(), "Lines to replace the noted ones."),
    ...GUARDED,
  }),
  output: NotesWritten,
  run: ({ note, body, severity, kind, suggestion, revision }, call) =>
    editNote(note, { body, severity, kind, suggestion }, { ...call, revision }),
});

const move = tool({
  name: "move_note",
  title: "Place a note",
  description: "Puts a note whose anchor is stale or ambiguous on the code that it is about.",
  input: lenient(
    z.strictObject({
      note: NoteId,
      ...LocationInput.shape,
      path: described(RepositoryPath, "Relative to the repository's root."),
      ...GUARDED,
    }),
  ),
  output: NotesWritten,
  run: ({ note, path, side, start, end, quote, revision }, call) =>
    moveNote(note, { path, side, start, end, quote }, { ...call, revision }),
});

export const WRITING_TOOLS = [add, reply, decide, edit, move];

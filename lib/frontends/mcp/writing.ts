import * as z from "zod/mini";
import { addNotes } from "../../actions/add.ts";
import { Answer, answerNotes } from "../../actions/answer.ts";
import { decideNotes } from "../../actions/decide.ts";
import { editNote } from "../../actions/edit.ts";
import { moveNote } from "../../actions/move.ts";
import { replyToNote } from "../../actions/reply.ts";
import { ReviewError } from "../../core/error.ts";
import { RepositoryPath } from "../../core/path.ts";
import { Decision, Kind, Severity } from "../../core/review/event.ts";
import { lenient, LocationInput, NoteInput } from "../../core/review/note-input.ts";
import { NotesWritten } from "../../core/review/view.ts";
import type { ThreadWriteOptions } from "../../engine/write/thread-guard.ts";
import { printedBytes } from "../../formats/text/json-line.ts";
import { Count, DEFAULT_BYTES, described, optional, REVIEW, tool } from "./tool.ts";

/** The most notes in one call. The answer names every note, so this bounds its size. */
const MOST_NOTES = 200;

const several = <Schema extends z.ZodMiniType>(schema: Schema) =>
  z.array(schema).check(z.minLength(1), z.maxLength(MOST_NOTES));

const NoteId = described(z.string(), "A note's id, or the start of it.");

const GUARDED = {
  threadRevision: optional(
    Count,
    "The thread's `revision`, as last read. Needed unless revision is given.",
  ),
  revision: optional(Count, "The review's, which any write or commit changes."),
  ...REVIEW,
};

type Guards = Pick<ThreadWriteOptions, "revision" | "threadRevision">;

/** An agent must show that it has read what it answers. */
function guards({ revision, threadRevision }: Guards): Guards {
  if (revision !== undefined || threadRevision !== undefined) return { revision, threadRevision };
  throw new ReviewError("invalid_input", "threadRevision or revision is required", {
    hint: "get_threads gives each thread's revision",
    issues: [{ path: "threadRevision", message: "is required, unless revision is given" }],
  });
}

/** A result within the budget. Of many notes, the places are worth more than their first lines. */
function withinBudget(written: NotesWritten): NotesWritten {
  if (printedBytes(written) <= DEFAULT_BYTES) return written;
  return { ...written, places: written.places?.map((it) => it && { ...it, firstLine: null }) };
}

const add = tool({
  name: "add_notes",
  title: "Add notes",
  description:
    "Adds review notes, all or none, and says where each landed. Place each by a `quote` of the code, which is safer than line numbers, and give each a `key` that names the finding, so that a second run adds nothing twice.",
  input: z.strictObject({
    notes: several(lenient(NoteInput)),
    fingerprint: optional(
      z.string(),
      "The review's fingerprint: fails if the code has changed since.",
    ),
    revision: optional(Count, "Fails if the review is no longer at this revision."),
    commit: optional(
      z.string(),
      "The commit whose lines these are. Its message is the path COMMIT_MSG.",
    ),
    ...REVIEW,
  }),
  output: NotesWritten,
  run: async ({ notes, revision, fingerprint, commit }, call) =>
    withinBudget(await addNotes(notes, { ...call, revision, fingerprint, commit })),
});

const answer = tool({
  name: "answer_notes",
  title: "Answer threads",
  description:
    "Gives each thread its own reply, decision or both, all or none. On a person's note a decision is a proposal, and the status stays until they confirm it. Your own commits do not change a thread's revision.",
  input: z.strictObject({
    answers: several(
      z.extend(Answer, {
        threadRevision: described(Count, "The thread's `revision`, as last read."),
      }),
    ),
    ...REVIEW,
  }),
  output: NotesWritten,
  run: ({ answers }, call) => answerNotes(answers, call),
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
  run: ({ note, body, key, ...given }, call) =>
    replyToNote(note, body, { ...call, key, ...guards(given) }),
});

const decide = tool({
  name: "decide_notes",
  title: "Resolve, dismiss or reopen notes",
  description: "One decision for several notes, all or none. On a person's note it is a proposal.",
  input: z.strictObject({
    notes: several(NoteId),
    decision: Decision,
    body: optional(z.string(), "What you did, or why."),
    ...GUARDED,
  }),
  output: NotesWritten,
  run: ({ notes, decision, body, ...given }, call) =>
    decideNotes(decision, notes, { ...call, body, ...guards(given) }),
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
    fingerprint: optional(z.string(), "With a suggestion: fails if the code has changed since."),
    ...GUARDED,
  }),
  output: NotesWritten,
  run: ({ note, body, severity, kind, suggestion, fingerprint, ...given }, call) =>
    editNote(
      note,
      { body, severity, kind, suggestion },
      { ...call, fingerprint, ...guards(given) },
    ),
});

const move = tool({
  name: "move_note",
  title: "Place a note",
  description:
    "Puts an unplaced note, whose anchor is stale or ambiguous, on the code that it is about.",
  input: lenient(
    z.strictObject({
      note: NoteId,
      ...LocationInput.shape,
      path: described(RepositoryPath, "Relative to the repository's root."),
      ...GUARDED,
    }),
  ),
  output: NotesWritten,
  run: ({ note, path, side, start, end, quote, ...given }, call) =>
    moveNote(note, { path, side, start, end, quote }, { ...call, ...guards(given) }),
});

export const WRITING_TOOLS = [add, answer, reply, decide, edit, move];

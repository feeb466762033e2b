import { isDeepStrictEqual } from "node:util";
import * as z from "zod/mini";
import { ReviewError } from "../core/error.ts";
import { Kind, Severity } from "../core/review/event.ts";
import { findComment } from "../core/review/find-note.ts";
import { checkBody, checkSuggestion } from "../core/review/note-input.ts";
import { mayEdit } from "../core/review/permissions.ts";
import { suggestionFit, suggestionsOf } from "../core/review/suggestion.ts";
import type { NotesWritten } from "../core/review/view.ts";
import { requireReview } from "../engine/open/open.ts";
import { editedLines, placeNotes } from "../engine/place/place.ts";
import { warnOfUnsentText } from "../engine/sync/erase.ts";
import { type ThreadWriteOptions, writeThreads } from "../engine/write/thread-guard.ts";
import { checkArgument, checkOptions, THREAD_OPTIONS } from "./arguments.ts";

/** What is left out stays as it is. A reply has only a body. */
export interface NoteEdit {
  body?: string | undefined;
  severity?: Severity | undefined;
  kind?: Kind | undefined;
  /** Null removes the suggestion. */
  suggestion?: string | null | undefined;
}

const NoteEditInput = z.object({
  body: z.optional(z.string()),
  severity: z.optional(Severity),
  kind: z.optional(Kind),
  suggestion: z.nullish(z.string()),
});

/** Changes the note or reply whose id starts with `comment`. The old text stays in its history. */
export async function editNote(
  comment: string,
  edit: NoteEdit,
  options: ThreadWriteOptions = {},
): Promise<NotesWritten> {
  checkArgument("comment", z.string(), comment);
  edit = checkArgument("edit", NoteEditInput, edit);
  options = checkOptions(THREAD_OPTIONS, options);
  if (edit.body !== undefined) checkBody(edit.body);
  return writeThreads([comment], options, { onUnsaved: true }, async (transaction) => {
    const { note, reply } = findComment(requireReview(transaction.open), comment);
    if (note.withdrawn && !reply) {
      throw new ReviewError("invalid_input", "that note was withdrawn", {
        hint: "reply to its thread, or add another note",
      });
    }
    const ifNew = <Value>(value: Value | undefined, old: Value) =>
      value === old ? undefined : value;
    const body = ifNew(edit.body, (reply ?? note).body);
    // The same suggestion again is new if the lines are no longer those that it was made for.
    const [view] =
      typeof edit.suggestion === "string" ? await placeNotes(transaction.open, [note]) : [];
    const renews = Boolean(view?.anchor?.code) && !suggestionFit(view?.anchor, note).fits;
    const fields = {
      severity: ifNew(edit.severity, note.severity),
      kind: ifNew(edit.kind, note.kind),
      suggestion: renews ? edit.suggestion : ifNew(edit.suggestion, note.suggestion),
    };
    const changesFields = Object.values(fields).some((value) => value !== undefined);
    if (reply && changesFields) {
      throw new ReviewError("invalid_input", "a reply has only a body to edit", {
        hint: "name the thread's note instead",
      });
    }
    const rewords = body !== undefined || fields.suggestion !== undefined;
    if (!mayEdit(transaction.permissions, note, { reply, rewords })) {
      throw new ReviewError(
        "invalid_input",
        "an agent can edit only what an agent wrote, and no person has decided on",
        {
          hint: "reply to it instead",
        },
      );
    }
    if (typeof fields.suggestion === "string")
      checkSuggestion(fields.suggestion, note.followed?.anchor ?? null);
    const changed = changesFields || body !== undefined;
    if (!changed) return { notes: [{ id: note.id, changed }] };
    const old = reply ?? note;
    const edited = {
      ...old,
      body: body ?? old.body,
      ...(fields.suggestion !== undefined && fields),
    };
    const suggests = renews || !isDeepStrictEqual(suggestionsOf(edited), suggestionsOf(old));
    const replaces = suggests ? await editedLines(transaction.open, note, edited) : undefined;
    const rewritesText = body !== undefined || (rewords && note.suggestion !== null);
    if (rewritesText) await warnOfUnsentText(transaction.open, { note, reply }, options);
    transaction.append({
      type: "edit",
      note: note.id,
      reply: reply?.id,
      body,
      ...fields,
      replaces,
    });
    return { notes: [{ id: note.id, changed }] };
  });
}

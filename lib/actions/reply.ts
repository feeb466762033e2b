import * as z from "zod/mini";
import { ReviewError } from "../core/error.ts";
import { findNote } from "../core/review/find-note.ts";
import { checkBody } from "../core/review/note-input.ts";
import type { NotesWritten } from "../core/review/view.ts";
import { requireReview } from "../engine/open/open.ts";
import { notesWritten } from "../engine/open/view.ts";
import type { WriteOptions } from "../engine/options.ts";
import { editedLines } from "../engine/place/place.ts";
import { writeReview } from "../engine/write/write.ts";
import { checkArgument, checkOptions, WRITE_OPTIONS } from "./arguments.ts";

export interface ReplyOptions extends WriteOptions {
  /** Replying with the same key again changes nothing. */
  key?: string | undefined;
}

/** Adds to the thread of the note whose id starts with `note`. */
export async function replyToNote(
  note: string,
  body: string,
  options: ReplyOptions = {},
): Promise<NotesWritten> {
  checkArgument("note", z.string(), note);
  checkArgument("body", z.string(), body);
  options = checkOptions({ ...WRITE_OPTIONS, key: z.string() }, options);
  checkBody(body);
  const { key } = options;
  if (key === "")
    throw new ReviewError("invalid_input", "the key is empty", {
      hint: "give one, or leave it out",
    });
  const written = await writeReview(options, { onUnsaved: true }, async (transaction) => {
    const thread = findNote(requireReview(transaction.open), note);
    const { id, replies } = thread;
    const changed = key === undefined || !replies.some((reply) => reply.key === key);
    const replaces = await editedLines(transaction.open, thread, { body });
    if (changed) transaction.append({ type: "reply", note: id, key, body, replaces });
    return [{ id, changed }];
  });
  return notesWritten(written);
}

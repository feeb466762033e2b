import { ReviewError } from "../core/error.ts";
import { findNote } from "../core/review/find-note.ts";
import { checkBody } from "../core/review/note-input.ts";
import type { NotesWritten } from "../core/review/view.ts";
import { requireReview } from "../engine/open/open.ts";
import { notesWritten } from "../engine/open/view.ts";
import type { WriteOptions } from "../engine/options.ts";
import { writeReview } from "../engine/write/write.ts";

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
  checkBody(body);
  const { key } = options;
  if (key === "")
    throw new ReviewError("invalid_input", "the key is empty", {
      hint: "give one, or leave it out",
    });
  const written = await writeReview(options, {}, (transaction) => {
    const { id, replies } = findNote(requireReview(transaction.open), note);
    const changed = key === undefined || !replies.some((reply) => reply.key === key);
    if (changed) transaction.append({ type: "reply", note: id, key, body });
    return [{ id, changed }];
  });
  return notesWritten(written);
}

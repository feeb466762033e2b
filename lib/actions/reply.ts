import * as z from "zod/mini";
import { ReviewError } from "../core/error.ts";
import { findNote } from "../core/review/find-note.ts";
import { checkBody } from "../core/review/note-input.ts";
import type { NotesWritten } from "../core/review/view.ts";
import { requireReview } from "../engine/open/open.ts";
import { appendReply } from "../engine/write/reply.ts";
import { type ThreadWriteOptions, writeThreads } from "../engine/write/thread-guard.ts";
import { checkArgument, checkOptions, THREAD_OPTIONS } from "./arguments.ts";

export interface ReplyOptions extends ThreadWriteOptions {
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
  options = checkOptions({ ...THREAD_OPTIONS, key: z.string() }, options);
  checkBody(body);
  const { key } = options;
  if (key === "")
    throw new ReviewError("invalid_input", "the key is empty", {
      hint: "give one, or leave it out",
    });
  return writeThreads([note], options, { onUnsaved: true }, async (transaction) => {
    const thread = findNote(requireReview(transaction.open), note);
    return {
      notes: [{ id: thread.id, changed: await appendReply(transaction, thread, body, key) }],
    };
  });
}

import type { Note } from "../../core/review/review.ts";
import { editedLines } from "../place/place.ts";
import type { Transaction } from "./transaction.ts";

/** Adds a reply to the thread. False if it has one with this key already. */
export async function appendReply(
  transaction: Transaction,
  note: Note,
  body: string,
  key: string | undefined,
): Promise<boolean> {
  if (key !== undefined && note.replies.some((reply) => reply.key === key)) return false;
  const replaces = await editedLines(transaction.open, note, { body });
  transaction.append({ type: "reply", note: note.id, key, body, replaces });
  return true;
}

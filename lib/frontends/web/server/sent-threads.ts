import { randomUUID } from "node:crypto";
import type { NoteView } from "../../../core/review/view.ts";

const MOST_KEPT = 4;

/** The threads of the last few answers. A page reads again after every note, and need not get the others again. */
export class SentThreads {
  /** By the key of an answer, the oldest first: each thread's JSON by its id. */
  readonly #answers = new Map<string, Map<string, string>>();

  /**
   * The threads, with its id in place of each that is as it was in the answer `after`.
   * @returns also this answer's key
   */
  changed(notes: readonly NoteView[], after = "") {
    const before = this.#answers.get(after);
    const now = new Map(notes.map((note) => [note.id, JSON.stringify(note)]));
    const threadsKey = randomUUID();
    this.#answers.delete(after);
    const [oldest = ""] = this.#answers.set(threadsKey, now).keys();
    if (this.#answers.size > MOST_KEPT) this.#answers.delete(oldest);
    return {
      threadsKey,
      notes: notes.map((note) => (before?.get(note.id) === now.get(note.id) ? note.id : note)),
    };
  }
}

// The guard on one thread. New code and writes to other threads do not trip it, as they do the review's.
import { groupBy } from "../../core/collections.ts";
import { ReviewError } from "../../core/error.ts";
import { findNote } from "../../core/review/find-note.ts";
import type { Note } from "../../core/review/review.ts";
import { type NotesWritten, SCHEMA } from "../../core/review/view.ts";
import { action, option, phrase } from "../../core/text/phrase.ts";
import { shortId } from "../../core/text/wording.ts";
import { inReviewOf } from "../memory/by-note.ts";
import { requireReview } from "../open/open.ts";
import type { WriteOptions } from "../options.ts";
import type { Transaction } from "./transaction.ts";
import { type WriteIntent, writeReview } from "./write.ts";

export interface ThreadWriteOptions extends WriteOptions {
  /** Fails with `revision_conflict` unless the thread is at this revision. The result then has its new one. */
  threadRevision?: number | undefined;
}

export function checkThread({ id, revision }: Note, expected: number | undefined): void {
  if (expected === undefined || expected === revision) return;
  throw new ReviewError(
    "revision_conflict",
    `thread ${shortId(id)} is at revision ${revision}, not ${expected}`,
    {
      hint: phrase`read it again with ${action("show", shortId(id))}, then repeat what still applies`,
    },
  );
}

/** The revision that each thread has once the transaction is stored. */
export function threadRevisions({ entries }: Transaction, notes: readonly Note[]): number[] {
  const added = groupBy(entries, ({ event }) => event && "note" in event && event.note);
  return notes.map(({ id, revision }) => revision + (added.get(id)?.length ?? 0));
}

/** A write to the threads that `names` mean, under the guard on one thread if there is one. */
export async function writeThreads(
  names: readonly string[],
  options: ThreadWriteOptions,
  intent: WriteIntent,
  plan: (transaction: Transaction) => Planned | Promise<Planned>,
): Promise<NotesWritten> {
  const { threadRevision } = options;
  const guarded = async (transaction: Transaction): Promise<Planned> => {
    if (threadRevision === undefined) return plan(transaction);
    const notes = names.map((name) => findNote(requireReview(transaction.open), name));
    if (new Set(notes).size > 1) {
      throw new ReviewError("usage", phrase`${option("threadRevision")} guards one thread`, {
        hint: phrase`${action("answer")} takes a guard for each`,
      });
    }
    for (const note of notes) checkThread(note, threadRevision);
    return { ...(await plan(transaction)), threadRevisions: threadRevisions(transaction, notes) };
  };
  const { review, result } = await inReviewOf(names, options, (chosen) =>
    writeReview(chosen, intent, guarded),
  );
  return { schema: SCHEMA, review, ...result };
}

type Planned = Pick<NotesWritten, "notes" | "places" | "threadRevisions">;

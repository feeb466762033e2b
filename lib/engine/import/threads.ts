import type { Anchor } from "../../core/anchor/anchor.ts";
import { digestOf } from "../../core/digest.ts";
import { combineFaults, ReviewError } from "../../core/error.ts";
import { addThread, type Importer, withFields } from "../../core/import/add-thread.ts";
import { changedFields } from "../../core/import/changes.ts";
import { asExported, asLastKnown } from "../../core/import/history.ts";
import type { Incoming, IncomingThread, Origin } from "../../core/import/incoming.ts";
import { keyMaker, matchThreads } from "../../core/import/match.ts";
import { keyPrefix } from "../../core/import/patch-key.ts";
import { updateThread } from "../../core/import/update-thread.ts";
import type { Note, Review } from "../../core/review/review.ts";
import { action, option, phrase } from "../../core/text/phrase.ts";
import type { OpenReview } from "../open/open-review.ts";
import { placeNotes } from "../place/place.ts";
import { checkRevision } from "../write/guards.ts";
import type { Transaction } from "../write/transaction.ts";
import { anchorThreads } from "./anchors.ts";
import { type ImportCounts, noCounts, record } from "./counts.ts";
import { warnOfMoves } from "./leanreview-moves.ts";

/**
 * Adds the threads that are new, and to the others what the file has changed.
 * @param brought the events of earlier imports of this very file, which it may take back
 */
export async function importThreads(
  transaction: Transaction,
  base: Importer,
  incoming: Incoming,
  origin: Origin | undefined,
  brought: readonly string[] = [],
): Promise<ImportCounts> {
  const { open } = transaction;
  const { format, threads, patch, blur } = incoming;
  const events = new Set(open.stored.entries.map(({ id }) => id));
  const knowsExport = origin?.review === open.id && origin.events.every((id) => events.has(id));
  const importer = { ...base, blur, knowsExport };
  const known = asLastKnown(open.stored, [format], origin?.events);
  const exported = knowsExport ? asExported(open.stored, origin.events, brought) : null;
  const exportedNotes = notesById(exported);
  const [anchors, views] = await Promise.all([anchorThreads(open, incoming), placeNotes(open)]);
  const anchorOf = (thread: IncomingThread): Anchor | null => {
    const anchor = anchors.get(thread) ?? null;
    return anchor instanceof ReviewError ? null : anchor;
  };
  const matches = matchThreads(
    incoming,
    views,
    (thread) => anchorOf(thread) ?? thread.place,
    exportedNotes,
    transaction.stamp.author,
  );
  if (matches.size < threads.length) checkBatchRevision(open, incoming);
  const faults = [...anchors].flatMap(([thread, error]) =>
    error instanceof ReviewError && !matches.has(thread) ? { path: thread.item, error } : [],
  );
  if (faults.length > 0) throw combineFaults(faults, "the batch");

  await warnOfMoves(open, importer, incoming, matches, anchorOf);
  describe(transaction, importer, incoming, known, exported);
  if (patch && !open.review && open.source.kind === "patch") {
    transaction.attachments.push(patch.text);
    transaction.begin();
  }
  const [notes, knownNotes] = [notesById(open.review), notesById(known)];
  const nextKey = keyMaker(keyPrefix(format, patch?.files), views);
  const counts = noCounts();
  for (const thread of threads) {
    const note = notes.get(matches.get(thread)?.id ?? "");
    if (note) {
      // A note that is known by its wording alone was not edited, however the format rewords it.
      const said = incoming.reword ? { ...thread, body: note.body } : thread;
      record(
        transaction,
        counts,
        updateThread(
          importer,
          said,
          note,
          knownNotes.get(note.id) ?? note,
          exportedNotes.get(note.id),
        ),
      );
      continue;
    }
    const anchor = anchorOf(thread);
    const key = nextKey(thread.id ?? thread.body, thread.place, thread.author?.name);
    if (anchor && anchor.end !== thread.place?.end)
      importer.warn(`${thread.item} runs past the end of its hunk, and was cut there`);
    record(transaction, counts, addThread(importer, thread, key, anchor));
  }
  return counts;
}

/**
 * Refuses a batch that was written for another revision, as its line numbers may be of other code. A review
 * that came from the other tool has that tool's numbers, which say nothing here.
 */
function checkBatchRevision({ review, stored }: OpenReview, { format, revision }: Incoming): void {
  if (revision === undefined || !review) return;
  if (review.notes.some(({ foreign }) => foreign?.format === format && foreign.id !== null)) return;
  checkRevision(stored, revision);
}

export function notesById(review: Review | null): Map<string, Note> {
  return new Map(review?.notes.map((note) => [note.id, note]));
}

/** Brings in the title, the summary and the file's own fields. */
function describe(
  transaction: Transaction,
  importer: Importer,
  incoming: Incoming,
  known: Review | null,
  exported: Review | null,
): void {
  const { id, review } = transaction.open;
  const { format, provenance } = importer;
  const changed = (name: "title" | "summary") => {
    const text = incoming[name];
    // An export gives a review without a title its id for one.
    const had = [
      review?.[name],
      known?.[name],
      undefined,
      name === "title" && (incoming.origin?.review ?? id),
    ];
    if (had.includes(text)) return undefined;
    if (text !== exported?.[name]) return text;
    importer.warn(
      phrase`the review keeps the ${name} from an earlier import, as this file has the exported one; to take it back, use ${action("start", option(name))}`,
    );
    return undefined;
  };
  const old = review?.foreign ?? { format, id: null };
  const foreign = old.format === format ? withFields(old, changedFields(incoming, exported)) : old;
  const hasNewFields = digestOf(foreign) !== digestOf(old);
  const heading = {
    title: changed("title"),
    summary: changed("summary"),
    ...(hasNewFields && { foreign }),
  };
  if (Object.values(heading).every((value) => value === undefined)) return;
  if (review) transaction.append({ type: "describe", ...heading, provenance });
  else {
    transaction.heading = heading;
    transaction.begin();
  }
}

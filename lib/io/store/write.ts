import { unique } from "../../core/collections.ts";
import type { Author } from "../../core/review/event.ts";
import { inFoldOrder } from "../../core/review/order.ts";
import { encodeManifest, hasLine, type StoredEntry } from "../../formats/store/stored-review.ts";
import { independent } from "../git/history.ts";
import { type Entry, MODES } from "../git/object-reader.ts";
import type { ObjectWriter } from "../git/object-writer.ts";
import type { RefUpdate } from "../git/refs.ts";
import type { Repository } from "../git/repository.ts";
import { fileKey, type StoredReview } from "./read.ts";
import { holdRef, sharedRef } from "./tips.ts";

/** A file of events ends after an id below this: one in 64 is. */
const LAST_ID_BELOW = "04";
const FILE_BYTES = 1024 * 1024;

/** What a new tip adds to those before it. */
export interface NewTip {
  writer: string;
  author: Author;
  message: string;
  entries: readonly StoredEntry[];
  /** Blobs in this repository to share with the review. */
  blobs: Iterable<string>;
}

/** Writes a commit that holds all known events and the new ones, and says which refs to move to it. */
export async function prepareTip(
  repo: Repository,
  objects: ObjectWriter,
  stored: StoredReview,
  { writer, author, message, entries, blobs }: NewTip,
): Promise<RefUpdate[]> {
  // The remote's tip for this writer differs from ours only in a copied clone, and is then joined.
  const ownTips = unique(stored.tips.filter((tip) => tip.writer === writer).map(({ oid }) => oid));
  const [parents, tree] = await Promise.all([
    independent(repo, ownTips),
    writeTree(objects, stored, entries, unique([...stored.blobs, ...blobs])),
  ]);
  return moveOwnTip(
    repo,
    stored.id,
    writer,
    await objects.commit({ tree, parents, author, message }),
  );
}

export function moveOwnTip(
  repo: Repository,
  review: string,
  writer: string,
  to: string,
): RefUpdate[] {
  return [holdRef(review, writer), sharedRef(review, writer)]
    .map((ref) => ({ ref, from: repo.refs.oids.get(ref) ?? null, to }))
    .filter(({ from }) => from !== to);
}

function fileEntry(oid: string): Entry {
  return { mode: MODES.file, oid };
}

async function writeTree(
  objects: ObjectWriter,
  stored: StoredReview,
  added: readonly StoredEntry[],
  blobs: string[],
): Promise<string> {
  const files = new Map<string, Entry>();
  for (const entries of intoFiles(inFoldOrder([...stored.entries, ...added]).filter(hasLine))) {
    const oid =
      stored.files.get(fileKey(entries)) ??
      (await objects.blob(entries.map(({ line }) => `${line}\n`).join("")));
    files.set(`${oid}.jsonl`, fileEntry(oid));
  }
  const root = new Map([
    ["review.json", fileEntry(await objects.blob(encodeManifest(stored.id)))],
    ["events", { mode: MODES.tree, oid: await objects.tree(files) }],
  ]);
  if (blobs.length > 0) {
    root.set("blobs", {
      mode: MODES.tree,
      oid: await objects.tree(new Map(blobs.map((oid) => [oid, fileEntry(oid)]))),
    });
  }
  return objects.tree(root);
}

/**
 * Splits events into files, at ids that depend on the events alone. So writers with the same events make
 * the same files, a new event rewrites only the last, and notes added one by one read as fast as a batch.
 */
function* intoFiles(ordered: readonly StoredEntry[]): Generator<StoredEntry[]> {
  let [file, size]: [StoredEntry[], number] = [[], 0];
  for (const entry of ordered) {
    file.push(entry);
    size += entry.bytes;
    if (entry.id >= LAST_ID_BELOW && size < FILE_BYTES) continue;
    yield file;
    [file, size] = [[], 0];
  }
  if (file.length > 0) yield file;
}

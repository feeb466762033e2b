import { closeSync, openSync, readSync } from "node:fs";
import { join } from "node:path";
import type { Speaker } from "../../../core/review/speaker.ts";
import { lastPlace, type NoteView } from "../../../core/review/view.ts";
import { findReader } from "../../../engine/identity.ts";
import { withRepository } from "../../../io/git/repository.ts";
import { contentOf } from "../../../io/git/snapshot.ts";
import { isWorkFile } from "../../../io/git/work-files.ts";
import type { WorkTree } from "../work-tree.ts";
import type { Threads } from "./protocol.ts";
import { type Position, threadView } from "./thread-view.ts";

const OVERVIEW: Position = { document: { kind: "overview" }, lines: null };
const SNIFFED_BYTES = 8000;

const readers = new WeakMap<WorkTree, { state: string; reader: Speaker | null }>();

/** Every thread of the review, each in some document, so that none is hidden. */
export async function readThreads(tree: WorkTree): Promise<Threads> {
  const { review, notes } = await tree.threads();
  if (!review) return { review: null, threads: [] };
  const reader = await readerAt(tree, `${review.id} ${review.revision}`);
  return {
    review: { id: review.id, revision: review.revision },
    threads: notes.map((note) => threadView(note, positionOf(tree, note), reader)),
  };
}

/** Who reads. It is asked again after each write, and not at each keystroke. */
async function readerAt(tree: WorkTree, state: string): Promise<Speaker | null> {
  const known = readers.get(tree);
  if (known?.state === state) return known.reader;
  const reader = await tree.run((it) => withRepository(it, (repo) => findReader(repo, it)));
  readers.set(tree, { state, reader });
  return reader;
}

/** A thread that has lost its lines stays at the top of its file, where the fix for it is being typed. */
function positionOf(tree: WorkTree, note: NoteView): Position {
  const place = lastPlace(note);
  if (!place) return OVERVIEW;
  const { path, side, start, end } = place;
  const lines = note.anchor?.current && note.anchor.code && start && end ? { start, end } : null;
  if (side === "old") return lines ? { document: { kind: "old", path }, lines } : OVERVIEW;
  const canOpen = isWorkFile(tree.root, path) && (lines !== null || isText(join(tree.root, path)));
  return canOpen ? { document: { kind: "new", uri: tree.uriOf(path) }, lines } : OVERVIEW;
}

/** An editor shows threads only in a text. */
function isText(path: string): boolean {
  let file: number | undefined;
  try {
    const start = Buffer.alloc(SNIFFED_BYTES);
    file = openSync(path, "r");
    return contentOf("", start.subarray(0, readSync(file, start))).kind === "text";
  } catch {
    return false;
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

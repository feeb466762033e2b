import { type Anchor, type Place, placeOf } from "../../core/anchor/anchor.ts";
import { createAnchor, detachedAnchor } from "../../core/anchor/create-anchor.ts";
import {
  type ChangedFile,
  hunkAt,
  ObjectId,
  pathOn,
  type Side,
} from "../../core/changeset/changeset.ts";
import { patchContent } from "../../core/changeset/patch-content.ts";
import { unique } from "../../core/collections.ts";
import { ReviewError } from "../../core/error.ts";
import type { Incoming, IncomingThread } from "../../core/import/incoming.ts";
import { readBlob } from "../../io/git/snapshot.ts";
import type { OpenReview } from "../open/open-review.ts";
import { type Locate, locator } from "../place/create-anchor.ts";

export function tryLocate(locate: Locate, place: Place): Anchor | ReviewError | null {
  try {
    return locate(placeOf(place));
  } catch (error) {
    if (error instanceof ReviewError) return error;
    throw error;
  }
}

/** Each thread's anchor, or for a strict format, why it has none. Lines count in the file's own patch, if any. */
export async function anchorThreads(
  open: OpenReview,
  { threads, patch, strict }: Incoming,
): Promise<Map<IncomingThread, Anchor | ReviewError | null>> {
  const quote = patch && (await patchQuoter(open, patch.files, threads));
  const quotes = new Map(threads.map((thread) => [thread, thread.place && quote?.(thread.place)]));
  const locate = await locator(
    open,
    threads.flatMap((it) => quotes.get(it) ?? it.place ?? []).map(placeOf),
  );
  const anchorOf = (thread: IncomingThread) => {
    const { place, snippet, unplaced, fits } = thread;
    if (!place) return null;
    const quoted = quotes.get(thread);
    // On a range that had to be cut, a suggestion would replace too few lines.
    const isUnsafe = quoted && quoted.end !== place.end && typeof thread.suggestion === "string";
    if (unplaced || isUnsafe || (quote && !quoted)) return detachedAnchor(place, snippet);
    const found = tryLocate(locate, quoted ?? place);
    const here = found instanceof ReviewError ? null : found;
    // Where the code has changed since the patch was made, the note starts on the patch and is followed.
    if (quoted) return here && isSameCode(here, quoted) ? here : quoted;
    if (here && (fits?.(here.text?.split("\n") ?? []) ?? true)) return here;
    return strict ? found : detachedAnchor(place, snippet);
  };
  return new Map(threads.map((thread) => [thread, anchorOf(thread)]));
}

/** Whether two anchors quote the same code. The one from a patch may show less context. */
function isSameCode(here: Anchor, quoted: Anchor): boolean {
  return (
    here.text === quoted.text &&
    quoted.after.every((line, at) => line === here.after[at]) &&
    quoted.before.toReversed().every((line, at) => line === here.before.at(-1 - at))
  );
}

/** Makes anchors from the lines that a patch shows. A range is cut at the end of the hunk that it starts in. */
async function patchQuoter(
  { repo }: OpenReview,
  files: readonly ChangedFile[],
  threads: readonly IncomingThread[],
): Promise<(place: Place) => Anchor | null> {
  // A renamed file is known by either of its names.
  const byPath = new Map([
    ...files.map((file) => [file.oldPath, file] as const),
    ...files.map((file) => [file.path, file] as const),
  ]);
  const onOldSide = new Map(
    files.filter(({ status }) => status !== "copied").map((file) => [file.oldPath, file]),
  );
  const fileOf = ({ path, side }: Place) =>
    (side === "old" && onOldSide.get(path)) || byPath.get(path);
  const noted = unique(threads.flatMap(({ place }) => (place && fileOf(place)) ?? []));
  const read = async (file: ChangedFile, side: Side) => {
    const blob = ObjectId.safeParse(side === "old" ? file.oldBlob : file.newBlob).data;
    return { shown: patchContent(file, side), whole: blob ? await readBlob(repo, blob) : null };
  };
  const contents = new Map(
    await Promise.all(
      noted.map(
        async (file) =>
          [file, { old: await read(file, "old"), new: await read(file, "new") }] as const,
      ),
    ),
  );
  return (place) => {
    const { side, start, end } = place;
    const file = fileOf(place);
    const [path, content] = [file && pathOn(side, file), file && contents.get(file)?.[side]];
    const hunk = file && start ? hunkAt(file, side, start, start) : undefined;
    if (!path || !content || !hunk || !end) return null;
    const last =
      side === "old" ? hunk.oldStart + hunk.oldLines - 1 : hunk.newStart + hunk.newLines - 1;
    const cut = { path, side, start, end: Math.min(end, last) };
    const known = { commit: null, hunkFingerprint: hunk.fingerprint };
    const shown = createAnchor(cut, content.shown, known);
    // With the whole file that the patch names, the note can be followed by diff.
    const whole = content.whole && createAnchor(cut, content.whole, known);
    return shown && whole && isSameCode(whole, shown) ? whole : shown && { ...shown, blob: null };
  };
}

import type { Browsed } from "../../actions/browse.ts";

/** The review as it is on the screen. Its threads are kept fresh; its code changes only on a key. */
export interface ShownReview extends Browsed {
  /** Whether the code has changed since `files` were read. */
  outdated: boolean;
  /** Notes that came after that, whose line numbers may not be those of `files`. */
  unmatched: ReadonlySet<string>;
}

export function shownReview(browsed: Browsed): ShownReview {
  return { ...browsed, outdated: false, unmatched: new Set() };
}

/** Shows another part of the change. One commit is not all of it, so news of the rest is still only offered. */
export function afterShowing(shown: ShownReview, next: Browsed): ShownReview {
  if (!next.commit || next.id !== shown.id) return shownReview(next);
  const { wholeFingerprint } = shown;
  return {
    ...shownReview(next),
    wholeFingerprint,
    outdated: next.wholeFingerprint !== wholeFingerprint,
  };
}

/** Lays newer threads over the code that is on the screen. */
export function withThreads(shown: ShownReview, fresh: Browsed): ShownReview {
  const { files, since, fingerprint, wholeFingerprint } = shown;
  // A reworded commit has the same code, but another message and id.
  if (fresh.fingerprint === fingerprint && fresh.commit?.id === shown.commit?.id) {
    const outdated = fresh.wholeFingerprint !== wholeFingerprint;
    return { ...shownReview(fresh), files, since, wholeFingerprint, outdated };
  }
  const anchors = new Map(shown.notes.map(({ id, anchor }) => [id, anchor]));
  const blobs = new Map(
    fresh.files.map(({ path, oldBlob, newBlob }) => [path, [oldBlob, newBlob]]),
  );
  const same = new Set(
    files
      .filter(({ path, oldBlob, newBlob }) => blobs.get(path)?.join() === [oldBlob, newBlob].join())
      .map(({ path }) => path),
  );
  const unmatched = new Set(shown.unmatched);
  const notes = fresh.notes.map((note) => {
    if (same.has(note.anchor?.current?.path ?? "")) return note;
    const anchor = anchors.get(note.id);
    if (anchor === undefined) unmatched.add(note.id);
    return anchor === undefined ? note : { ...note, anchor };
  });
  return { ...shown, review: fresh.review, notes, outdated: true, unmatched };
}

import type { Browsed } from "../../actions/browse.ts";

/** The review as it is on the screen. Its threads are kept fresh; its code changes only on a key. */
export interface Sheet extends Browsed {
  /** Whether the code has changed since `files` were read. */
  outdated: boolean;
  /** Notes that came after that, whose line numbers may not be those of `files`. */
  adrift: ReadonlySet<string>;
}

export function sheetOf(browsed: Browsed): Sheet {
  return { ...browsed, outdated: false, adrift: new Set() };
}

/** Lays newer threads over the code that is on the screen. */
export function withThreads(sheet: Sheet, fresh: Browsed): Sheet {
  const { files, since, fingerprint } = sheet;
  if (fresh.fingerprint === fingerprint) return { ...sheetOf(fresh), files, since };
  const shown = new Map(sheet.notes.map(({ id, anchor }) => [id, anchor]));
  const blobs = new Map(
    fresh.files.map(({ path, oldBlob, newBlob }) => [path, [oldBlob, newBlob]]),
  );
  const same = new Set(
    files
      .filter(({ path, oldBlob, newBlob }) => blobs.get(path)?.join() === [oldBlob, newBlob].join())
      .map(({ path }) => path),
  );
  const adrift = new Set(sheet.adrift);
  const notes = fresh.notes.map((note) => {
    if (same.has(note.anchor?.current?.path ?? "")) return note;
    const anchor = shown.get(note.id);
    if (anchor === undefined) adrift.add(note.id);
    return anchor === undefined ? note : { ...note, anchor };
  });
  return { ...sheet, review: fresh.review, notes, outdated: true, adrift };
}

import type { FileChange } from "../../core/anchor/other-files.ts";
import { wholeText } from "../../core/changeset/content.ts";
import { unique } from "../../core/collections.ts";
import { pathHash } from "../../core/digest.ts";
import { type Entry, MODES } from "../../io/git/object-reader.ts";
import type { Repository } from "../../io/git/repository.ts";
import type { Change, Snapshot } from "../../io/git/snapshot.ts";
import type { WrittenOn } from "./written-on.ts";

/** The largest file that is searched for moved code. Larger ones are generated. */
const SEARCHED_BYTES = 1024 * 1024;

/** Gives the size of each entry's content without reading it: Infinity if there is none to read. */
export async function sizer(
  repo: Repository,
  files: Snapshot,
  entries: readonly (Entry | null)[],
): Promise<(entry: Entry | null) => number> {
  const stored = entries.flatMap((entry) =>
    entry && entry.mode !== MODES.submodule && !files.unstored.has(entry.oid) ? entry.oid : [],
  );
  const sizes = await repo.objects.sizes(unique(stored));
  return (entry) =>
    (entry ? (files.unstored.get(entry.oid)?.size ?? sizes.get(entry.oid)) : undefined) ?? Infinity;
}

/** Both texts of each changed file that code may have moved to or from, all asked for together. */
export async function changedTexts(
  repo: Repository,
  writtenOn: WrittenOn,
  files: Snapshot,
  changes: readonly Change[],
): Promise<FileChange[]> {
  // The content of an untracked file without a note was not kept, and no remote has it.
  const committed = ({ path, old }: Change) => (writtenOn.files.overlay.has(path) ? null : old);
  const sizeOf = await sizer(
    repo,
    files,
    changes.flatMap((change) => [committed(change), change.new]),
  );
  const removedSizes = changes
    .flatMap((change) => (change.new ? [] : sizeOf(committed(change))))
    .filter(Number.isFinite);
  // A new file may be a large one renamed. Half of it must be the old one, so it is twice that size at most.
  const renamedBytes = removedSizes.reduce(
    (most, size) => Math.max(most, 2 * size),
    SEARCHED_BYTES,
  );
  const searched = changes.filter(
    (change) => change.new && sizeOf(change.new) <= (change.old ? SEARCHED_BYTES : renamedBytes),
  );
  const removed = searched.some(({ old }) => !old)
    ? changes.filter(
        (change) => !change.new && (!committed(change) || sizeOf(change.old) <= SEARCHED_BYTES),
      )
    : [];
  const linesOf = async (snapshot: Snapshot, entry: Entry | null) =>
    entry && entry.mode !== MODES.submodule
      ? wholeText((await snapshot.blob(entry.oid)) ?? undefined)
      : null;
  return Promise.all(
    [...searched, ...removed].map(async ({ path, old, new: entry }) => {
      const [before, after] = await Promise.all([
        linesOf(writtenOn.files, old),
        linesOf(files, entry),
      ]);
      const existed = old !== null || writtenOn.unseen?.has(pathHash(path)) === true;
      return {
        path,
        before: before ?? (existed ? [] : null),
        after,
        guessed: writtenOn.unseen !== null || (existed && !before),
      };
    }),
  );
}

import { ReviewError } from "../../core/error.ts";
import { checkLimit } from "../../core/limits.ts";
import { fold } from "../../core/review/fold.ts";
import type { Note } from "../../core/review/review.ts";
import type { ReviewRevision } from "../../core/review/view.ts";
import { option, phrase } from "../../core/text/phrase.ts";
import { fieldFault } from "../../formats/foreign-values.ts";
import { type Bundle, DAMAGED_BUNDLE_HINT } from "../../formats/store/review-bundle.ts";
import { withErased } from "../../formats/store/stored-review.ts";
import { objectId, type Repository } from "../../io/git/repository.ts";
import { loadReview } from "../catalog/load.ts";
import { stampFor } from "../identity.ts";
import { branchOf } from "../open/choose.ts";
import { withCode } from "../open/match.ts";
import { checkOpened, requireReview } from "../open/open.ts";
import type { OpenReview } from "../open/open-review.ts";
import { readWorkspace } from "../open/workspace.ts";
import { warn, type WriteOptions } from "../options.ts";
import { checkGuards } from "../write/guards.ts";
import { writeMany } from "../write/write-many.ts";
import { type ImportCounts, noCounts } from "./counts.ts";
import { notesById } from "./threads.ts";

const GAP_WARNING = phrase`the file lacks events that others in it follow, so threads may be incomplete; if it was edited, ${DAMAGED_BUNDLE_HINT}`;

export async function bundleOf(open: OpenReview): Promise<Bundle> {
  const { id } = requireReview(open);
  const { entries, blobs } = open.stored;
  const read = await Promise.all(
    [...blobs].map(async (oid) => [oid, await open.repo.objects.blob(oid)] as const),
  );
  return {
    id,
    entries,
    blobs: new Map(read.flatMap(([oid, data]) => (data ? [[oid, data] as const] : []))),
  };
}

/** Joins the bundle's events with those of the same review here, as a fetch would. */
export function importBundle(
  { id, entries: all, blobs }: Bundle,
  options: WriteOptions,
): Promise<{ review: ReviewRevision; counts: ImportCounts; isDefault: boolean }> {
  if (options.review !== undefined && options.review !== id) {
    throw new ReviewError("usage", `the file holds review ${id}, and cannot go into another`, {
      hint: phrase`leave ${option("review")} out`,
    });
  }
  return writeMany(options, async (repo) => {
    const { stored, review: before } = await loadReview(repo, id);
    const had = new Set(stored.entries.map((entry) => entry.id));
    const entries = all.filter((entry) => !had.has(entry.id));
    const review = fold(id, withErased([...stored.entries, ...entries]));
    if (!review) throw fieldFault("events", "no event starts the review", DAMAGED_BUNDLE_HINT);
    checkLimit("notes", review.notes.length, "the review");
    checkLimit(
      "eventBytes",
      entries.reduce((sum, { bytes }) => sum + bytes, stored.bytes),
      "the review",
    );
    checkBlobs(repo, blobs);
    if (hasGaps(withErased(entries), had)) warn(options, GAP_WARNING);

    const { source } = review;
    const workspace = await readWorkspace(repo, options);
    const patch = source.kind === "patch" ? blobs.get(source.blob)?.toString() : undefined;
    const open = await withCode(
      workspace,
      { stored, review },
      source,
      await branchOf(repo, review),
      patch,
    );
    checkGuards(await checkOpened(workspace, open), options);

    const counts = noCounts();
    const earlier = notesById(before);
    const length = ({ replies, events }: Note) => replies.length + events.length;
    for (const note of review.notes) {
      const old = earlier.get(note.id);
      counts[!old ? "added" : length(old) === length(note) ? "unchanged" : "updated"]++;
    }
    const fresh = [...blobs].flatMap(([oid, data]) => (stored.blobs.has(oid) ? [] : [data]));
    const isDefault = open.branch !== null && open.branch.local === repo.refs.current;
    return {
      result: { review: { id, revision: review.revision }, counts, isDefault },
      author: (await stampFor(repo, options)).author,
      additions: [{ stored, source, entries, blobs: fresh }],
    };
  });
}

/**
 * Whether an event names a parent that is nowhere. An id is the hash of a text, so an event that was
 * edited in the file goes missing.
 */
function hasGaps(entries: Bundle["entries"], had: ReadonlySet<string>): boolean {
  const brought = new Set(entries.map(({ id }) => id));
  return entries.some(({ parents }) => parents.some((id) => !brought.has(id) && !had.has(id)));
}

function checkBlobs(repo: Repository, blobs: Bundle["blobs"]): void {
  for (const [oid, data] of blobs) {
    const actual = objectId(repo, "blob", data);
    if (actual.length !== oid.length) {
      throw new ReviewError(
        "repository_mismatch",
        "the review is from a repository with another hash function",
        {
          hint: "import it into a clone of its own repository",
        },
      );
    }
    if (actual !== oid)
      throw fieldFault(`blobs.${oid}`, "is not the content with that id", DAMAGED_BUNDLE_HINT);
  }
}

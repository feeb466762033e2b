import type { Author } from "../../core/review/event.ts";
import type { StoredEntry } from "../../formats/store/stored-review.ts";
import { type ObjectWriter, objectWriter } from "../../io/git/object-writer.ts";
import { type RefUpdate, swapRefs } from "../../io/git/refs.ts";
import type { Repository } from "../../io/git/repository.ts";
import { queueWrite } from "../../io/store/lock.ts";
import type { StoredReview } from "../../io/store/read.ts";
import { prepareTip } from "../../io/store/write.ts";
import { ensureWriter } from "../../io/store/writer.ts";

/** New events for one review. */
export interface Addition {
  stored: StoredReview;
  author: Author;
  /** The commit message of the new tip. */
  message: string;
  entries: readonly StoredEntry[];
  /** The ids of blobs to share with the review. */
  blobs: readonly string[];
}

/** What one attempt at a write stores. */
export interface Changes<Result> {
  result: Result;
  additions?: readonly Addition[];
  /** Other refs to move in the same swap. */
  updates?: readonly RefUpdate[];
}

/**
 * The one path by which a review's refs change. It takes this clone's lock, asks `plan` what to store,
 * writes the objects, syncs them, and moves all refs in one compare-and-swap. If another writer came
 * first, `plan` runs again on the newer refs, so it must have no other effect than writing `objects`.
 */
export function storeChanges<Result>(
  opened: Repository,
  plan: (repo: Repository, objects: ObjectWriter) => Promise<Changes<Result>>,
): Promise<Result> {
  return queueWrite(opened, async (repo) => {
    const objects = objectWriter(repo);
    const { result, additions = [], updates = [] } = await plan(repo, objects);
    const tips = additions.length > 0 ? await prepareTips(repo, objects, additions) : [];
    await objects.flush();
    return (await swapRefs(repo, [...tips, ...updates])) ? { result } : null;
  });
}

async function prepareTips(
  repo: Repository,
  objects: ObjectWriter,
  additions: readonly Addition[],
) {
  const writer = await ensureWriter(repo);
  const updates: RefUpdate[] = [];
  for (const { stored, ...addition } of additions)
    updates.push(...(await prepareTip(repo, objects, stored, { ...addition, writer })));
  return updates;
}

import { gitText } from "../git/process.ts";
import type { Repository } from "../git/repository.ts";
import { readStoredReview, type StoredReview } from "./read.ts";
import { holdRef } from "./tips.ts";
import { findWriter } from "./writer.ts";

/**
 * The ids of events that this clone surely had at `revision`: those in its last write up to then, as
 * each of its commits holds all that it knew.
 */
export async function ownEventsAt(
  repo: Repository,
  { id, tips, entries }: StoredReview,
  revision: number,
): Promise<string[]> {
  const hold = holdRef(id, findWriter(repo.config) ?? "");
  const tip = tips.find(({ ref }) => ref === hold);
  if (!tip || revision === 0) return [];
  // Each write adds an event, so no more of them than this can have come since.
  const limit = `--max-count=${entries.length - revision + 1}`;
  const commits = (await gitText(repo, ["rev-list", "--first-parent", limit, tip.oid, "--"])).split(
    "\n",
  );
  let [newer, older, found] = [-1, commits.length, [] as string[]];
  while (older - newer > 1) {
    const middle = (newer + older) >> 1;
    const then = await readStoredReview(repo, id, [{ ...tip, oid: commits[middle] as string }]);
    if (then.entries.length > revision) newer = middle;
    else [older, found] = [middle, then.entries.map((entry) => entry.id)];
  }
  return found;
}

import { unique } from "../../core/collections.ts";
import { hasLine } from "../../formats/store/stored-review.ts";
import { independent } from "../git/history.ts";
import type { RefUpdate } from "../git/refs.ts";
import type { Repository } from "../git/repository.ts";
import { holdsReview, tryStoredReview } from "./read.ts";
import { holdRef, sharedRef, tipsOf } from "./tips.ts";
import { moveOwnTip } from "./write.ts";

export interface Repairs {
  /** Puts back tips that a fetch rewound or pruned, and catches up with a copy of this clone. */
  updates: RefUpdate[];
  /** Reviews whose tips under this writer's id went separate ways, or lost events, and need a commit that joins them. */
  diverged: string[];
}

/** Whether the two names that this clone gives its tip have come apart. */
export function isDisplaced({ refs }: Repository, review: string, writer: string): boolean {
  return refs.oids.get(holdRef(review, writer)) !== refs.oids.get(sharedRef(review, writer));
}

/** What it takes for each of `reviews` to have one tip that holds all that this writer wrote. */
export async function planRepairs(
  repo: Repository,
  writer: string,
  reviews: readonly string[],
): Promise<Repairs> {
  const candidates = await Promise.all(
    reviews.map(async (review) => ({ review, oids: await ownCommits(repo, review, writer) })),
  );
  const newest = new Set(
    await independent(
      repo,
      candidates.flatMap(({ oids }) => (oids.length > 1 ? oids : [])),
    ),
  );
  const repairs: Repairs = { updates: [], diverged: [] };
  for (const { review, oids } of candidates) {
    const [tip, other] = oids.length > 1 ? oids.filter((oid) => newest.has(oid)) : oids;
    if (other || (tip && (await lacksOwnEvents(repo, review, writer, tip))))
      repairs.diverged.push(review);
    else if (tip) repairs.updates.push(...moveOwnTip(repo, review, writer, tip));
  }
  return repairs;
}

/** Whether `oid` has less than this clone's tip. A commit may descend from it and still have an older tree. */
async function lacksOwnEvents(
  repo: Repository,
  review: string,
  writer: string,
  oid: string,
): Promise<boolean> {
  const tips = tipsOf(repo, review).filter((tip) => tip.writer === writer);
  const local = tips.filter(({ remote }) => remote === null);
  const own = local.find(({ ref }) => ref === holdRef(review, writer)) ?? local[0];
  if (!own || own.oid === oid) return false;
  const [before, after] = await Promise.all(
    [own, { ...own, oid }].map((tip) => tryStoredReview(repo, review, [tip])),
  );
  const held = new Set(after?.entries.filter(hasLine).map(({ id }) => id));
  return (
    !before ||
    before.entries.filter(hasLine).some(({ id }) => !held.has(id)) ||
    [...before.blobs].some((blob) => !after?.blobs.has(blob))
  );
}

async function ownCommits(repo: Repository, review: string, writer: string): Promise<string[]> {
  const tips = tipsOf(repo, review).filter((tip) => tip.writer === writer);
  // A review that was deleted here and fetched again has no tip of ours to repair.
  if (tips.every(({ remote }) => remote !== null)) return [];
  const oids = unique(tips.map(({ oid }) => oid));
  if (oids.length === 1) return oids;
  const holds = await Promise.all(oids.map((oid) => holdsReview(repo, review, { oid })));
  return oids.filter((_, index) => holds[index]);
}

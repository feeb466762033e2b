// A fetched tip that leaves its remote is first kept under another name, and let go only once it is known
// to hold nothing of its own. So neither a failed fetch nor a kill loses the last copy of a note.
import { groupBy } from "../../core/collections.ts";
import { hasLine } from "../../formats/store/stored-review.ts";
import type { RefUpdate } from "../../io/git/refs.ts";
import type { Repository } from "../../io/git/repository.ts";
import { tryStoredReview } from "../../io/store/read.ts";
import { allTips, isKept, keptRef, type Tip, tipsOf } from "../../io/store/tips.ts";

/** Holds the tips among `refs`, which are about to be removed or overwritten. */
export function keepTips(repo: Repository, refs: readonly string[]): RefUpdate[] {
  const leaving = new Set(refs);
  const kept = allTips(repo)
    .filter(({ ref }) => leaving.has(ref))
    .map(({ review, oid }) => [keptRef(review, oid), oid] as const);
  return [...new Map(kept)]
    .filter(([ref]) => !repo.refs.oids.has(ref))
    .map(([ref, to]) => ({ ref, from: null, to }));
}

export function removeRefs({ refs }: Repository, names: readonly string[]): RefUpdate[] {
  return names.map((ref) => ({ ref, from: refs.oids.get(ref) ?? null, to: null }));
}

/** Lets go of each kept tip that is unreadable, or has no event that the review's other tips lack. */
export async function releaseKeptTips(repo: Repository): Promise<RefUpdate[]> {
  const needless: string[] = [];
  for (const [id, kept] of groupBy(allTips(repo).filter(isKept), ({ review }) => review))
    needless.push(...(await needlessOf(repo, id, kept)).map(({ ref }) => ref));
  return removeRefs(repo, needless);
}

async function needlessOf(repo: Repository, id: string, kept: Tip[]): Promise<Tip[]> {
  const others = tipsOf(repo, id).filter((tip) => !isKept(tip));
  const unique = kept.filter((tip) => others.every(({ oid }) => oid !== tip.oid));
  if (unique.length === 0) return kept;
  const rest = await tryStoredReview(repo, id, others);
  const held = new Set(rest?.entries.filter(hasLine).map((entry) => entry.id));
  const invalid = new Set(rest?.invalid.map((event) => event.id));
  const needed: Tip[] = [];
  for (const tip of unique) {
    const stored = await tryStoredReview(repo, id, [tip]);
    const more = stored?.entries.filter((entry) => entry.event && !held.has(entry.id)) ?? [];
    // Removing a damaged ref from the remote is the cure for it, unless it is all that is left.
    const isCured = held.size > 0 && stored?.invalid.some((event) => !invalid.has(event.id));
    if (more.length === 0 || isCured) continue;
    needed.push(tip);
    for (const entry of more) held.add(entry.id);
  }
  return kept.filter((tip) => !needed.includes(tip));
}

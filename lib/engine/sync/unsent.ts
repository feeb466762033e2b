import { hasLine, type StoredEntry } from "../../formats/store/stored-review.ts";
import type { Repository } from "../../io/git/repository.ts";
import { RemoteRecords } from "../../io/local/remote-records.ts";
import { eventIdsIn, holdsReview, type StoredReview } from "../../io/store/read.ts";
import type { Tip } from "../../io/store/tips.ts";
import { findWriter } from "../../io/store/writer.ts";

/** Those of the tips that are this clone's own, here and not on a remote. */
export function ownTips({ config }: Repository, tips: readonly Tip[]): Tip[] {
  const writer = findWriter(config);
  return tips.filter((tip) => tip.writer === writer && tip.remote === null);
}

/**
 * This clone's events that no remote is known to have, or to have had. No remote is asked.
 * @param elsewhere more commits of the review that are known to have left
 */
export async function unsentEvents(
  repo: Repository,
  stored: StoredReview,
  elsewhere: readonly string[] = [],
): Promise<StoredEntry[]> {
  const own = ownTips(repo, stored.tips);
  const [tip] = own;
  if (!tip) return [];
  const others = stored.tips.filter((it) => !own.includes(it)).map(({ oid }) => oid);
  if (own.every(({ oid }) => others.includes(oid))) return [];
  const sent = [...others];
  for (const oid of [...new RemoteRecords(repo).sentTips(stored.id), ...elsewhere])
    if (!sent.includes(oid) && (await holdsReview(repo, stored.id, oid))) sent.push(oid);
  const left = await eventIdsIn(
    repo,
    stored,
    sent.map((oid) => ({ ...tip, oid })),
  );
  return stored.entries.filter((entry) => hasLine(entry) && !left.has(entry.id));
}

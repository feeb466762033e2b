import { hasLine, type StoredEntry } from "../../formats/store/stored-review.ts";
import type { Repository } from "../../io/git/repository.ts";
import { RemoteRecords } from "../../io/local/remote-records.ts";
import { eventIdsIn, holdsReview, type StoredReview } from "../../io/store/read.ts";
import type { Tip } from "../../io/store/tips.ts";
import { findWriter } from "../../io/store/writer.ts";

/** A tip that a remote has, whether or not a ref here does. */
export type SentTip = Pick<Tip, "oid" | "archived">;

/** Those of the tips that are this clone's own, here and not on a remote. */
export function ownTips({ config }: Repository, tips: readonly Tip[]): Tip[] {
  const writer = findWriter(config);
  return tips.filter((tip) => tip.writer === writer && tip.remote === null);
}

/**
 * This clone's events that no remote is known to have, or to have had. No remote is asked.
 * @param elsewhere more tips of the review that are known to have left
 */
export async function unsentEvents(
  repo: Repository,
  stored: StoredReview,
  elsewhere: readonly SentTip[] = [],
): Promise<StoredEntry[]> {
  const own = ownTips(repo, stored.tips);
  const [tip] = own;
  if (!tip) return [];
  const sent = stored.tips.filter((it) => !own.includes(it));
  if (own.every(({ oid }) => sent.some((it) => it.oid === oid))) return [];
  const recorded = new RemoteRecords(repo).sentTips(stored.id).map((oid) => ({ oid }));
  for (const it of [...recorded, ...elsewhere])
    if (sent.every(({ oid }) => oid !== it.oid) && (await holdsReview(repo, stored.id, it)))
      sent.push({ ...tip, ...it });
  const left = await eventIdsIn(repo, stored, sent);
  return stored.entries.filter((entry) => hasLine(entry) && !left.has(entry.id));
}

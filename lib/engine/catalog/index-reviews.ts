import { unique } from "../../core/collections.ts";
import type { Review } from "../../core/review/review.ts";
import type { Repository } from "../../io/git/repository.ts";
import { type CacheName, readSummaries, saveSummaries } from "../../io/local/summary-cache.ts";
import type { StoredReview } from "../../io/store/read.ts";
import { catalogOf } from "../../io/store/tips.ts";
import { type RepositoryOptions, warn } from "../options.ts";
import { mapReviews, skippedWarning } from "./load.ts";

/** From this many reviews on, what was read of them is kept in a file. Fewer are read about as fast. */
const CACHED_FROM = 100;

/** For an action that looks at all reviews. */
export interface IndexOptions extends RepositoryOptions {
  /** Is told how far it is, while it reads many reviews that no cache has yet. */
  onProgress?: ((done: number, total: number) => void) | undefined;
}

/**
 * What `digest` makes of each readable review. A review follows from its tips, so it is read again only when
 * they move.
 */
export async function indexReviews<Digest>(
  repo: Repository,
  cache: CacheName,
  digest: (review: Review, stored: StoredReview) => Digest,
  options: IndexOptions,
): Promise<Digest[]> {
  const { tips } = catalogOf(repo.refs);
  const isCached = tips.size >= CACHED_FROM;
  const saved = isCached ? readSummaries<Digest>(repo, cache) : new Map<string, Digest>();
  const keyOf = (id: string) =>
    [id, ...unique((tips.get(id) ?? []).map(({ oid }) => oid))].join(" ");
  const sound = new Map<string, Digest>();
  const unread = new Map<string, string>();
  for (const [id, own] of tips) {
    const key = keyOf(id);
    const kept = saved.get(key);
    if (kept) sound.set(key, kept);
    else for (const { ref, oid } of own) unread.set(ref, oid);
  }
  const known = [...sound.values()];
  const total = tips.size - known.length;
  let done = 0;
  const fresh = await mapReviews(
    { ...repo, refs: { ...repo.refs, oids: unread } },
    ({ review, stored }) => {
      const warning = skippedWarning(stored);
      const made = review ? digest(review, stored) : undefined;
      if (warning) warn(options, warning);
      else if (made) sound.set(keyOf(stored.id), made);
      if (total >= CACHED_FROM) options.onProgress?.(++done, total);
      return made;
    },
    (error) => warn(options, error.message),
  );
  if (isCached && (sound.size !== known.length || sound.size !== saved.size))
    saveSummaries(repo, cache, sound);
  return [...known, ...fresh];
}

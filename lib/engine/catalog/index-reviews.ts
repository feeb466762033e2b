import { unique } from "../../core/collections.ts";
import type { Review } from "../../core/review/review.ts";
import type { Repository } from "../../io/git/repository.ts";
import {
  type CacheName,
  type ExtractFile,
  readSummaries,
  saveSummaries,
} from "../../io/local/summary-cache.ts";
import type { StoredReview } from "../../io/store/read.ts";
import { catalogOf, tipsOf } from "../../io/store/tips.ts";
import { type RepositoryOptions, warn } from "../options.ts";
import { type Loaded, mapReviews, skippedWarning } from "./load.ts";

/** From this many reviews on, what was read of them is kept in a file. Fewer are read about as fast. */
export const CACHED_FROM = 100;

/** For an action that looks at all reviews. */
export interface IndexOptions extends RepositoryOptions {
  /** Is told how far it is, while it reads many reviews that no cache has yet. */
  onProgress?: ((done: number, total: number) => void) | undefined;
}

/** What is kept of a review, and the file that it is kept in. */
export interface Index<Digest> {
  cache: CacheName;
  digest: (review: Review, stored: StoredReview) => Digest;
}

/** A review's id with the tips that it was read from, and what was made of it. */
type Indexed<Digest> = [key: string, digest: Digest];

/**
 * What `digest` makes of each readable review. A review follows from its tips, so it is read again only when
 * they move.
 */
export async function indexReviews<Digest>(
  repo: Repository,
  cache: CacheName,
  digest: Index<Digest>["digest"],
  options: IndexOptions,
): Promise<Digest[]> {
  const { unarchived } = catalogOf(repo.refs);
  const current = await indexUnarchived(repo, { cache, digest }, options);
  const { indexed } = await indexArchives(repo, { cache, digest }, options);
  const past = indexed.filter(([key]) => !unarchived.has(key.slice(0, key.indexOf(" "))));
  return [...current, ...past.map(([, made]) => made)];
}

/**
 * As `indexReviews`, but of an archived review only what `extract` keeps. Archives are most of a long history,
 * so that much of them is saved in a file of its own.
 */
export async function indexExtracts<Digest, Extract extends { id: string }>(
  repo: Repository,
  index: Index<Digest>,
  { file, extract }: { file: ExtractFile; extract: (digest: Digest) => Extract | [] },
  options: IndexOptions,
): Promise<(Digest | Extract)[]> {
  const { unarchived } = catalogOf(repo.refs);
  const current = await indexUnarchived(repo, index, options);
  const key = archivesKey(repo);
  let past = key === "" ? [] : readSummaries<Extract[]>(repo, file).get(key);
  if (!past) {
    const { indexed, isSound } = await indexArchives(repo, index, options);
    past = indexed.flatMap(([, made]) => extract(made));
    if (isSound && indexed.length >= CACHED_FROM) saveSummaries(repo, file, new Map([[key, past]]));
  }
  return [...current, ...past.filter(({ id }) => !unarchived.has(id))];
}

/** As `indexReviews`, for the reviews that have refs, with what archives hold of them. */
async function indexUnarchived<Digest>(
  repo: Repository,
  index: Index<Digest>,
  options: IndexOptions,
): Promise<Digest[]> {
  const ids = [...catalogOf(repo.refs).unarchived.keys()];
  const isCached = ids.length >= CACHED_FROM;
  const saved = isCached ? readSummaries<Digest>(repo, index.cache) : new Map<string, Digest>();
  const { sound, faulty, read } = await update(repo, ids, saved, index, options);
  if (isCached && (read > 0 || sound.length !== saved.size))
    saveSummaries(repo, index.cache, new Map(sound));
  return [...sound, ...faulty].map(([, made]) => made);
}

/** Stays the same while the archives do. Empty if there are none. */
function archivesKey(repo: Repository): string {
  return unique(catalogOf(repo.refs).archives.map(({ oid }) => oid))
    .sort()
    .join(" ");
}

/** The same for the reviews as the archives alone have them. `isSound` if none gave a warning. */
async function indexArchives<Digest>(
  repo: Repository,
  index: Index<Digest>,
  options: IndexOptions,
): Promise<{ indexed: Indexed<Digest>[]; isSound: boolean }> {
  const [key, file] = [archivesKey(repo), `${index.cache}-archived`] as const;
  if (key === "") return { indexed: [], isSound: true };
  const saved = readSummaries<Indexed<Digest>[]>(repo, file);
  const whole = saved.get(key);
  if (whole) return { indexed: whole, isSound: true };
  const oids = new Map(catalogOf(repo.refs).archives.map(({ ref, oid }) => [ref, oid]));
  const alone = { ...repo, refs: { ...repo.refs, oids } };
  const ids = [...catalogOf(alone.refs).tips.keys()];
  const earlier = new Map([...saved.values()].flat());
  const { sound, faulty, read } = await update(alone, ids, earlier, index, options);
  const isSound = sound.length === ids.length;
  if (ids.length >= CACHED_FROM && (isSound || read > 0))
    saveSummaries(repo, file, new Map([[isSound ? key : "", sound]]));
  return { indexed: [...sound, ...faulty], isSound };
}

/** Reads those of the reviews that `saved` lacks. One that gives a warning is `faulty`, and is never saved. */
async function update<Digest>(
  repo: Repository,
  ids: readonly string[],
  saved: ReadonlyMap<string, Digest>,
  { digest }: Index<Digest>,
  options: IndexOptions,
) {
  const keyOf = (id: string) => [id, ...unique(tipsOf(repo, id).map(({ oid }) => oid))].join(" ");
  const [sound, faulty, unread]: [Indexed<Digest>[], Indexed<Digest>[], string[]] = [[], [], []];
  for (const id of ids) {
    const key = keyOf(id);
    const kept = saved.get(key);
    if (kept) sound.push([key, kept]);
    else unread.push(id);
  }
  let done = 0;
  const visit = ({ review, stored }: Loaded) => {
    const warning = skippedWarning(stored);
    if (warning) warn(options, warning);
    if (unread.length >= CACHED_FROM) options.onProgress?.(++done, unread.length);
    return review ? { id: stored.id, made: digest(review, stored), warning } : undefined;
  };
  const fresh = await mapReviews(repo, visit, (error) => warn(options, error.message), unread);
  for (const { id, made, warning } of fresh) (warning ? faulty : sound).push([keyOf(id), made]);
  return { sound, faulty, read: fresh.length - faulty.length };
}

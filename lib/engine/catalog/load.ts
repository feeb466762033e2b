import { mapAtMost } from "../../core/collections.ts";
import { ReviewError } from "../../core/error.ts";
import { fold } from "../../core/review/fold.ts";
import { generations } from "../../core/review/ids.ts";
import type { Review } from "../../core/review/review.ts";
import { action, phrase, type Sentence, spell } from "../../core/text/phrase.ts";
import { plural } from "../../core/text/wording.ts";
import type { Repository } from "../../io/git/repository.ts";
import { readStoredReview, type StoredReview } from "../../io/store/read.ts";
import { catalogOf } from "../../io/store/tips.ts";

export interface Loaded {
  stored: StoredReview;
  /** Null if nothing readable says what the review is about. */
  review: Review | null;
}

/** Reads and folds a review's events. A live review keeps the fold while the review's tips stand. */
export function loadReview(repo: Repository, id: string): Promise<Loaded> {
  const tips = catalogOf(repo.refs).tips.get(id) ?? [];
  const load = async () => {
    const stored = await readStoredReview(repo, id, tips);
    return { stored, review: fold(id, stored.entries) };
  };
  const state = () => tips.map(({ ref, oid }) => `${oid} ${ref}`).join("\n");
  return repo.held?.cache.get(`review ${id}`, [state()], load) ?? load();
}

/** The newest review that is named for a branch, whatever work it is about. Null if it cannot be read. */
export async function latestReviewOf(repo: Repository, branch: string): Promise<Review | null> {
  const [id] = generations({ label: branch, name: branch }, catalogOf(repo.refs).tips).ids;
  return id === undefined ? null : ((await loadIfReadable(repo, id))?.review ?? null);
}

/** As `loadReview`, for a review that was not asked for: one that is refused stops nothing. */
export function loadIfReadable(repo: Repository, id: string): Promise<Loaded | null> {
  return loadReview(repo, id).catch((error: unknown) => {
    if (!(error instanceof ReviewError) || error.code === "git_failed") throw error;
    return null;
  });
}

/** One sentence for all that was skipped, or null. */
export function skippedWarning({ problems }: StoredReview): Sentence | null {
  const first = problems[0]?.message;
  if (first === undefined) return null;
  const more = problems.length > 1 ? `, with ${plural(problems.length - 1, "more fault")}` : "";
  return phrase`${first}${more} (see ${action("doctor")})`;
}

/** Reviews are read this many at a time: enough to keep git busy, few enough to let go of each. */
const AT_ONCE = 128;

/** `Promise.all` over reviews, some at a time. */
export function forReviews<Result>(
  ids: readonly string[],
  use: (id: string) => Promise<Result>,
  onProgress?: (done: number, total: number) => void,
): Promise<Result[]> {
  let done = 0;
  return mapAtMost(AT_ONCE, ids, (id) => use(id).finally(() => onProgress?.(++done, ids.length)));
}

/**
 * Calls `use` with every review, in the order of their ids. One that cannot be read is reported, and stops
 * no other.
 * @param only some of the reviews, in place of all
 */
export async function mapReviews<Result>(
  repo: Repository,
  use: (loaded: Loaded) => Result | undefined,
  onRefused: (error: ReviewError, id: string) => void,
  only: Iterable<string> = catalogOf(repo.refs).tips.keys(),
): Promise<Result[]> {
  // A walk over all reviews would push those in use out of a live review's cache.
  const uncached = { ...repo, held: undefined };
  const visit = (id: string) =>
    loadReview(uncached, id).then(use, (error: unknown) => {
      if (!(error instanceof ReviewError) || error.code === "git_failed") throw error;
      onRefused(error, id);
      return undefined;
    });
  const results = await forReviews([...only].sort(), visit);
  return results.filter((result) => result !== undefined);
}

/** What to tell a clone that has remotes but no reviews. */
export function noReviewsHint(repo: Repository): Sentence | undefined {
  const { unarchived, archives } = catalogOf(repo.refs);
  if (unarchived.size + archives.length > 0 || repo.config.remotes.length === 0) return undefined;
  return phrase`a clone starts without reviews: ${action("sync")} fetches them, and after ${action("setup")} so does every \`git fetch\``;
}

/** The same as the `hint` field of a result. */
export function howToGetReviews(repo: Repository): { hint?: string } {
  const hint = noReviewsHint(repo);
  return hint ? { hint: spell(hint) } : {};
}

import { ReviewError } from "../../core/error.ts";
import { fold } from "../../core/review/fold.ts";
import type { Review } from "../../core/review/review.ts";
import { plural } from "../../core/text/wording.ts";
import type { Repository } from "../../io/git/repository.ts";
import { readStoredReview, type StoredReview } from "../../io/store/read.ts";
import { catalogOf } from "../../io/store/tips.ts";

export interface Loaded {
  stored: StoredReview;
  /** Null if nothing readable says what the review is about. */
  review: Review | null;
}

export async function loadReview(repo: Repository, id: string): Promise<Loaded> {
  const stored = await readStoredReview(repo, id);
  return { stored, review: fold(id, stored.entries) };
}

/** One sentence for all that was skipped, or null. */
export function skippedWarning({ problems }: StoredReview): string | null {
  const [first] = problems;
  if (first === undefined) return null;
  const more = problems.length > 1 ? `, with ${plural(problems.length - 1, "more fault")}` : "";
  return `${first}${more} (see \`git review doctor\`)`;
}

/** Reviews are read this many at a time: enough to keep git busy, few enough to let go of each. */
const AT_ONCE = 128;

/** Something of every review, by id. A review that cannot be read costs only itself. */
export async function mapReviews<Result>(
  repo: Repository,
  use: (loaded: Loaded) => Result | undefined,
  onRefused: (error: ReviewError, id: string) => void,
): Promise<Result[]> {
  const ids = [...catalogOf(repo.refs).tips.keys()].sort();
  const visit = (id: string) =>
    loadReview(repo, id).then(use, (error: unknown) => {
      if (!(error instanceof ReviewError) || error.code === "git_failed") throw error;
      onRefused(error, id);
      return undefined;
    });
  const results: (Result | undefined)[] = [];
  const queue = ids.entries();
  const work = async () => {
    for (const [at, id] of queue) results[at] = await visit(id);
  };
  await Promise.all(Array.from({ length: AT_ONCE }, work));
  return results.filter((result) => result !== undefined);
}

/** What to tell a clone that has remotes but no reviews. */
export function howToGetReviews(repo: Repository): { hint?: string } {
  if (catalogOf(repo.refs).tips.size > 0 || repo.config.remotes.length === 0) return {};
  return {
    hint: "a clone starts without reviews: `git review sync` fetches them, and after `git review setup` so does every `git fetch`",
  };
}

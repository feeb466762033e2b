import { compareText, countBy } from "../core/collections.ts";
import { type Review, type Status, STATUSES } from "../core/review/review.ts";
import { SCHEMA } from "../core/review/view.ts";
import { withRepository } from "../io/git/repository.ts";
import { catalogOf } from "../io/store/tips.ts";
import { howToGetReviews, mapReviews, skippedWarning } from "./steps/load.ts";
import type { RepositoryOptions } from "./steps/options.ts";

export interface ListOptions extends RepositoryOptions {
  /** Includes closed reviews. */
  all?: boolean | undefined;
}

export interface ListedReview extends Pick<
  Review,
  "id" | "state" | "source" | "title" | "revision"
> {
  notes: Record<Status, number>;
  updatedAt: string;
}

export interface ReviewList {
  schema: typeof SCHEMA;
  /** The most recently active first. */
  reviews: ListedReview[];
  hint?: string;
}

export function listReviews(options: ListOptions = {}): Promise<ReviewList> {
  const { all = false, onWarning } = options;
  return withRepository(options, async (repo) => {
    for (const ref of catalogOf(repo.refs).foreign)
      onWarning?.(`${ref} is no review's ref, and was skipped`);
    const reviews = await mapReviews(
      repo,
      ({ review, stored }) => {
        const warning = skippedWarning(stored);
        if (warning) onWarning?.(warning);
        return review && (all || review.state === "open") ? summarise(review) : undefined;
      },
      (error) => onWarning?.(error.message),
    );
    reviews.sort(
      (a, b) => Date.parse(b.updatedAt) - Date.parse(a.updatedAt) || compareText(a.id, b.id),
    );
    return { schema: SCHEMA, reviews, ...howToGetReviews(repo) };
  });
}

function summarise({ id, state, source, title, revision, notes, events }: Review): ListedReview {
  const counts = countBy(
    STATUSES,
    notes.map(({ status }) => status),
  );
  return { id, state, source, title, revision, notes: counts, updatedAt: events.at(-1)?.at ?? "" };
}

import * as z from "zod/mini";
import { compareText, countBy } from "../core/collections.ts";
import { Review, Status, STATUSES } from "../core/review/review.ts";
import { SCHEMA } from "../core/review/view.ts";
import { withRepository } from "../io/git/repository.ts";
import { catalogOf } from "../io/store/tips.ts";
import { findLanded, proposals } from "./steps/landed.ts";
import { howToGetReviews, mapReviews, skippedWarning } from "./steps/load.ts";
import type { RepositoryOptions } from "./steps/options.ts";

export interface ListOptions extends RepositoryOptions {
  /** Includes closed reviews. */
  all?: boolean | undefined;
}

export const ListedReview = z.extend(
  z.pick(Review, { id: true, state: true, source: true, title: true, revision: true }),
  {
    notes: z.record(Status, z.int()),
    updatedAt: z.string(),
    /** Whether its change is in the base branch: merged, squashed or rebased. */
    landed: z.boolean(),
  },
);
export type ListedReview = z.infer<typeof ListedReview>;

export const ReviewList = z.object({
  schema: z.literal(SCHEMA),
  /** The most recently active first. */
  reviews: z.array(ListedReview),
  hint: z.optional(z.string()),
});
export type ReviewList = z.infer<typeof ReviewList>;

export function listReviews(options: ListOptions = {}): Promise<ReviewList> {
  const { all = false, onWarning } = options;
  return withRepository(options, async (repo) => {
    for (const ref of catalogOf(repo.refs).foreign)
      onWarning?.(`${ref} is no review's ref, and was skipped`);
    const proposalOf = proposals(repo);
    const found = await mapReviews(
      repo,
      ({ review, stored }) => {
        const warning = skippedWarning(stored);
        if (warning) onWarning?.(warning);
        if (!review || !(all || review.state === "open")) return undefined;
        return { summary: summarise(review), proposal: proposalOf(review) };
      },
      (error) => onWarning?.(error.message),
    );
    const landed = await findLanded(
      repo,
      found.flatMap(({ proposal }) => proposal ?? []),
    );
    const reviews = found.map(({ summary }) => ({ ...summary, landed: landed.has(summary.id) }));
    reviews.sort(
      (a, b) => Date.parse(b.updatedAt) - Date.parse(a.updatedAt) || compareText(a.id, b.id),
    );
    return { schema: SCHEMA, reviews, ...howToGetReviews(repo) };
  });
}

function summarise({ id, state, source, title, revision, notes, events }: Review) {
  const counts = countBy(
    STATUSES,
    notes.map(({ status }) => status),
  );
  return { id, state, source, title, revision, notes: counts, updatedAt: events.at(-1)?.at ?? "" };
}

import * as z from "zod/mini";
import { compareText } from "../core/collections.ts";
import { SCHEMA } from "../core/review/view.ts";
import { findLanded } from "../engine/catalog/landed.ts";
import { howToGetReviews } from "../engine/catalog/load.ts";
import { ReviewOutline, summariseReviews } from "../engine/catalog/summaries.ts";
import { type RepositoryOptions, warn } from "../engine/options.ts";
import { withRepository } from "../io/git/repository.ts";
import { catalogOf } from "../io/store/tips.ts";
import { checkOptions, Flag, REPOSITORY_OPTIONS } from "./arguments.ts";

export interface ListOptions extends RepositoryOptions {
  /** Includes closed reviews. */
  all?: boolean | undefined;
}

export const ListedReview = z.extend(ReviewOutline, {
  /** Whether its change is in the base branch: merged, squashed or rebased. */
  landed: z.boolean(),
});
export type ListedReview = z.infer<typeof ListedReview>;

export const ReviewList = z.object({
  schema: z.literal(SCHEMA),
  /** The most recently active first. */
  reviews: z.array(ListedReview),
  hint: z.optional(z.string()),
});
export type ReviewList = z.infer<typeof ReviewList>;

export async function listReviews(options: ListOptions = {}): Promise<ReviewList> {
  options = checkOptions({ ...REPOSITORY_OPTIONS, all: Flag }, options);
  const { all = false } = options;
  return withRepository(options, async (repo) => {
    for (const ref of catalogOf(repo.refs).foreign)
      warn(options, `${ref} is no review's ref, and was skipped`);
    const summaries = await summariseReviews(repo, (warning) => warn(options, warning));
    const wanted = summaries.filter(({ state }) => all || state === "open");
    const landed = await findLanded(repo, wanted);
    const reviews = wanted
      .map((summary) => ({ summary, time: Date.parse(summary.updatedAt) }))
      .sort((a, b) => b.time - a.time || compareText(a.summary.id, b.summary.id))
      .map(({ summary }) => {
        const { reviewed: _, ...outline } = summary;
        return { ...outline, landed: landed.has(outline.id) };
      });
    return { schema: SCHEMA, reviews, ...howToGetReviews(repo) };
  });
}

import { generations } from "../../core/review/ids.ts";
import type { Review } from "../../core/review/review.ts";
import { option, phrase } from "../../core/text/phrase.ts";
import { catalogOf } from "../../io/store/tips.ts";
import { loadIfReadable } from "../catalog/load.ts";
import { type RepositoryOptions, warn } from "../options.ts";
import { unpartedWorks } from "./namesakes.ts";
import { branchReviewName, GENERATIONS_TRIED } from "./open.ts";
import type { OpenReview } from "./open-review.ts";
import { isSameWork } from "./same-work.ts";

/**
 * The branch's other open reviews of the same work, each with a warning. There is one when a note
 * reopened a review after someone else had closed it and gone on to the next.
 */
export async function siblingReviews(
  open: OpenReview,
  options: RepositoryOptions,
): Promise<Review[]> {
  const { repo, branch } = open;
  const ids = branch ? generations(branchReviewName(branch), catalogOf(repo.refs).tips).ids : [];
  const siblings: Review[] = [];
  for (const id of ids.slice(0, GENERATIONS_TRIED).filter((it) => it !== open.id)) {
    const { stored = open.stored, review: whole } = (await loadIfReadable(repo, id)) ?? {};
    for (const { review } of whole?.state === "open"
      ? await unpartedWorks(repo, stored, whole)
      : []) {
      if (review.state !== "open" || !(await isSameWork({ ...open, id, stored, review }, review)))
        continue;
      warn(
        options,
        phrase`review ${id} of this branch is open too; read or close it with ${option("review", id)}`,
      );
      siblings.push(review);
    }
  }
  return siblings;
}

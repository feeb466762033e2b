import { ANCHOR_STATES, type AnchorState } from "../core/anchor/anchor.ts";
import { countBy } from "../core/collections.ts";
import { type Status, STATUSES } from "../core/review/review.ts";
import { type ReviewView, SCHEMA } from "../core/review/view.ts";
import { howToGetReviews } from "./steps/load.ts";
import { readReview } from "./steps/open.ts";
import type { ReadOptions } from "./steps/options.ts";
import { placeNotes } from "./steps/place.ts";
import { gapWarning, reviewView } from "./steps/present.ts";

export interface ReviewStatus {
  schema: typeof SCHEMA;
  review: ReviewView | null;
  branch: string | null;
  notes: Record<Status, number>;
  /** Of the open notes. */
  placements: Record<AnchorState, number>;
  hint?: string;
}

/** A review at a glance. */
export function reviewStatus(options: ReadOptions = {}): Promise<ReviewStatus> {
  return readReview(options, async (open) => {
    const { review, branch } = open;
    const notes = review?.notes ?? [];
    const warning = review && gapWarning(open);
    if (warning) options.onWarning?.(warning);
    const placed = await placeNotes(
      open,
      notes.filter(({ status }) => status === "open"),
    );
    return {
      schema: SCHEMA,
      review: review && reviewView(open, review),
      branch: branch?.local ?? branch?.name ?? null,
      notes: countBy(
        STATUSES,
        notes.map(({ status }) => status),
      ),
      placements: countBy(
        ANCHOR_STATES,
        placed.map(({ anchor }) => anchor?.state),
      ),
      ...howToGetReviews(open.repo),
    };
  });
}

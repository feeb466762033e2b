import type { Event } from "../core/review/event.ts";
import { commentId } from "../core/review/fold.ts";
import { type ReviewView, SCHEMA } from "../core/review/view.ts";
import { readReview } from "./steps/open.ts";
import type { ReadOptions } from "./steps/options.ts";
import { reviewView } from "./steps/present.ts";

/** An event as stored, less a version's placements. One that adds a note names it in `note`, as others do. */
export type LoggedEvent = Event & { note?: string };

export interface ReviewLog {
  schema: typeof SCHEMA;
  review: ReviewView | null;
  /** In fold order. */
  events: LoggedEvent[];
}

export function reviewLog(options: ReadOptions = {}): Promise<ReviewLog> {
  return readReview(options, (open) => {
    const { review } = open;
    const events = review?.events.map((event) => loggedEvent(open.id, event)) ?? [];
    return Promise.resolve({ schema: SCHEMA, review: review && reviewView(open, review), events });
  });
}

export function loggedEvent(review: string, event: Event): LoggedEvent {
  if (event.type === "version") return { ...event, placements: {}, pathHashes: [] };
  return event.type === "note" ? { ...event, note: commentId(review, event) } : event;
}

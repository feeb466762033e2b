import { checkBody } from "../core/review/note-input.ts";
import { type ReviewRevision, SCHEMA } from "../core/review/view.ts";
import type { DecideOptions } from "./decide.ts";
import { requireReview } from "./steps/open.ts";
import { writeReview } from "./steps/write.ts";

export interface Closed {
  schema: typeof SCHEMA;
  review: ReviewRevision;
  changed: boolean;
  /** How many notes were left open. */
  openNotes: number;
}

/** Ends a review. The branch's next note starts a new one. */
export async function closeReview(options: DecideOptions = {}): Promise<Closed> {
  const { body } = options;
  if (body !== undefined) checkBody(body);
  const { result, review, changed } = await writeReview(options, {}, (transaction) => {
    const { state, notes } = requireReview(transaction.open);
    if (state === "open") transaction.append({ type: "close", body });
    return notes.filter(({ status }) => status === "open").length;
  });
  return { schema: SCHEMA, review, changed, openNotes: result };
}

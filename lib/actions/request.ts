import * as z from "zod/mini";
import { ReviewError } from "../core/error.ts";
import { Author } from "../core/review/event.ts";
import { ReviewRevision, SCHEMA } from "../core/review/view.ts";
import { personKey } from "../core/team/people.ts";
import { requestsOf } from "../core/team/requests.ts";
import { findReader } from "../engine/identity.ts";
import { readReview, requireReview } from "../engine/open/open.ts";
import type { WriteOptions } from "../engine/options.ts";
import { findPeople, SuggestedReviewer, suggestReviewers } from "../engine/team/people.ts";
import { writeReview } from "../engine/write/write.ts";
import { withRepository } from "../io/git/repository.ts";
import { checkArgument, checkOptions, Flag, Texts, WRITE_OPTIONS } from "./arguments.ts";

export interface RequestOptions extends WriteOptions {
  /** Takes the requests back. */
  remove?: boolean | undefined;
}

export const ReviewRequested = z.object({
  schema: z.literal(SCHEMA),
  /** Null if nobody was named, and there is no review yet. */
  review: z.nullable(ReviewRevision),
  /** Those who were named. */
  people: z.array(z.object({ person: Author, changed: z.boolean() })),
  /** If nobody was named: whom one might ask, the likeliest first. */
  suggestions: z.array(SuggestedReviewer),
});
export type ReviewRequested = z.infer<typeof ReviewRequested>;

/** Asks people for a review, again if they have answered. With nobody named it only suggests some. */
export async function requestReview(
  names: readonly string[],
  options: RequestOptions = {},
): Promise<ReviewRequested> {
  checkArgument("names", Texts, names);
  options = checkOptions({ ...WRITE_OPTIONS, remove: Flag }, options);
  const { remove = false } = options;
  if (names.length === 0) return suggest(options);
  const found = await withRepository(options, (repo) => findPeople(repo, names));
  const named = [...new Map(found.map((it) => [personKey(it), it])).values()];
  const { result, review } = await writeReview(options, { starts: !remove }, (transaction) => {
    const { open } = transaction;
    const events = (remove ? requireReview(open) : open.review)?.events ?? [];
    const requests = requestsOf(events, open.stored.entries);
    const all = named.map((person) => {
      const request = requests.find((it) => personKey(it.person) === personKey(person));
      return { person, changed: remove ? request !== undefined : (request?.answered ?? true) };
    });
    const people = all.filter(({ changed }) => changed).map(({ person }) => person);
    if (people.length > 0)
      transaction.append({ type: "request", people, remove: remove || undefined });
    return all;
  });
  return { schema: SCHEMA, review, people: result, suggestions: [] };
}

function suggest(options: RequestOptions): Promise<ReviewRequested> {
  if (options.remove)
    throw new ReviewError("usage", "nobody is named", { hint: "say whom you no longer ask" });
  return readReview(options, async (open) => {
    const asker = await findReader(open.repo, options);
    return {
      schema: SCHEMA,
      review: open.review && { id: open.id, revision: open.review.revision },
      people: [],
      suggestions: await suggestReviewers(open, asker?.author, options),
    };
  });
}

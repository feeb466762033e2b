import * as z from "zod/mini";
import { Author } from "../core/review/event.ts";
import { SCHEMA } from "../core/review/view.ts";
import type { IndexOptions } from "../engine/catalog/index-reviews.ts";
import { howToGetReviews } from "../engine/catalog/load.ts";
import { summariseCurrent } from "../engine/catalog/summaries.ts";
import { usualPolicyFault } from "../engine/gate/gate.ts";
import { stampFor } from "../engine/identity.ts";
import { type ReaderOptions, warn } from "../engine/options.ts";
import { inboxOf, InboxReview } from "../engine/team/inbox.ts";
import { withRepository } from "../io/git/repository.ts";
import { checkOptions, INDEX_OPTIONS } from "./arguments.ts";

export type { InboxReview };
export type InboxOptions = IndexOptions & Pick<ReaderOptions, "author" | "provenance" | "producer">;

export const Inbox = z.object({
  schema: z.literal(SCHEMA),
  /** Those that await you, then those that await others, are ready to land, or have landed. */
  reviews: z.array(InboxReview),
  /** How many open reviews you have no part in. */
  others: z.int(),
  hint: z.optional(z.string()),
});
export type Inbox = z.infer<typeof Inbox>;

/** The open reviews that this reader has a part in, with whose turn it is and why. */
export async function readInbox(options: InboxOptions = {}): Promise<Inbox> {
  options = checkOptions(
    { ...INDEX_OPTIONS, author: Author, provenance: z.string(), producer: z.string() },
    options,
  );
  return withRepository(options, async (repo) => {
    const [reader, current] = await Promise.all([
      stampFor(repo, options),
      summariseCurrent(repo, options),
    ]);
    const open = current.filter(({ state }) => state === "open");
    const reviews = await inboxOf(repo, reader, open, current);
    const fault = await usualPolicyFault(repo);
    if (fault) warn(options, fault);
    const others = open.length - reviews.length;
    return { schema: SCHEMA, reviews, others, ...howToGetReviews(repo) };
  });
}

import * as z from "zod/mini";
import { ReviewError } from "../core/error.ts";
import { SCHEMA } from "../core/review/view.ts";
import { option, phrase } from "../core/text/phrase.ts";
import { findLandings } from "../engine/catalog/landings.ts";
import { summariseOpen } from "../engine/catalog/summaries.ts";
import { withRepository } from "../io/git/repository.ts";
import { checkOptions } from "./arguments.ts";
import { Closed, closeReview } from "./close.ts";
import { DECIDE_OPTIONS, type DecideOptions } from "./decide.ts";

export const LandedClosed = z.object({
  schema: z.literal(SCHEMA),
  reviews: z.array(z.omit(Closed, { schema: true })),
});
export type LandedClosed = z.infer<typeof LandedClosed>;

/** Closes each open review whose change is in its target. */
export async function closeLanded(options: DecideOptions = {}): Promise<LandedClosed> {
  options = checkOptions(DECIDE_OPTIONS, options);
  if ((options.review ?? options.revision) !== undefined) {
    throw new ReviewError("usage", phrase`${option("landed")} is about all reviews`, {
      hint: phrase`leave it out, or ${option("review")} and ${option("revision")}`,
    });
  }
  const landings = await withRepository(options, async (repo) => {
    const open = await summariseOpen(repo, options);
    return findLandings(repo, open);
  });
  const reviews: LandedClosed["reviews"] = [];
  for (const review of [...landings.keys()].sort()) {
    const { schema: _, ...closed } = await closeReview({ ...options, review });
    reviews.push(closed);
  }
  return { schema: SCHEMA, reviews };
}

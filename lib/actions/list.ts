import * as z from "zod/mini";
import { SCHEMA } from "../core/review/view.ts";
import { isCalled } from "../core/team/people.ts";
import type { IndexOptions } from "../engine/catalog/index-reviews.ts";
import { findLandings } from "../engine/catalog/landings.ts";
import { howToGetReviews } from "../engine/catalog/load.ts";
import { summariseReviews, type TeamSummary } from "../engine/catalog/summaries.ts";
import { warn } from "../engine/options.ts";
import { findParents, summariseStacks } from "../engine/series/parents.ts";
import { findStackFaults } from "../engine/series/stack-faults.ts";
import {
  authorOf,
  latestFirst,
  teamReview,
  TeamReview,
  verdictsIn,
} from "../engine/team/listing.ts";
import { mapFew } from "../engine/team/newest.ts";
import { branchTip } from "../io/git/head.ts";
import { withRepository } from "../io/git/repository.ts";
import { catalogOf } from "../io/store/tips.ts";
import { checkOptions, Flag, INDEX_OPTIONS } from "./arguments.ts";

export interface ListOptions extends IndexOptions {
  /** Includes closed reviews. */
  all?: boolean | undefined;
  /** Only changes by this person: an address, or a part of a name. */
  by?: string | undefined;
  /** Only reviews that this person was asked for, or gave a verdict in. */
  reviewer?: string | undefined;
  /** Only those that have landed, or with false only those that have not. */
  landed?: boolean | undefined;
  /** Only those that are archived, or with false only those that are not. */
  archived?: boolean | undefined;
}

export const ListedReview = z.extend(TeamReview, {
  /** The review that it is stacked on. */
  parent: z.nullable(z.string()),
  /** Set if an archive holds it, and nothing was written to it since. */
  archived: z.optional(z.literal(true)),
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
  options = checkOptions(
    {
      ...INDEX_OPTIONS,
      all: Flag,
      by: z.string(),
      reviewer: z.string(),
      landed: Flag,
      archived: Flag,
    },
    options,
  );
  const { all = false, by, reviewer, archived } = options;
  return withRepository(options, async (repo) => {
    for (const ref of catalogOf(repo.refs).foreign)
      warn(options, `${ref} is no review's ref, and was skipped`);
    const every = await (all ? summariseReviews : summariseStacks)(repo, options);
    const isArchived = ({ id }: TeamSummary) => !catalogOf(repo.refs).unarchived.has(id);
    const summaries = latestFirst(every)
      .filter((it) => all || it.state === "open")
      .filter((it) => archived === undefined || isArchived(it) === archived)
      .filter((it) => reviewer === undefined || isReviewer(it, reviewer));
    const [parents, landedIds, authors] = await Promise.all([
      findParents(repo, every),
      findLandings(repo, summaries, every),
      Promise.all(summaries.map((it) => authorOf(repo, it))),
    ]);
    const unlanded = summaries.filter(({ id }) => !landedIds.has(id));
    // A rebase is for those who have the branch.
    for (const { branch, inserted, advice } of await findStackFaults(repo, unlanded, parents))
      if (inserted.length > 0 || branchTip(repo, branch)) warn(options, advice);
    const wanted = summaries
      .map((summary, at) => ({
        summary,
        author: authors[at] ?? null,
        landed: landedIds.has(summary.id),
      }))
      .filter(({ author }) => by === undefined || (author && isCalled(author, by)))
      .filter(({ landed }) => landed === (options.landed ?? landed));
    const reviews = await mapFew(wanted, async ({ summary, author, landed }) => ({
      ...teamReview(summary, { landed, author, verdicts: await verdictsIn(repo, summary, landed) }),
      parent: parents.get(summary.id)?.id ?? null,
      ...(isArchived(summary) && { archived: true as const }),
    }));
    return { schema: SCHEMA, reviews, ...howToGetReviews(repo) };
  });
}

function isReviewer({ parts: { requested, verdicts } }: TeamSummary, text: string): boolean {
  const people = [
    ...requested.map(({ person }) => person),
    ...verdicts.map(({ author }) => author),
  ];
  return people.some((person) => isCalled(person, text));
}

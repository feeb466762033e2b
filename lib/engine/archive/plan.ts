// Which reviews go into an archive, and with which of their trees.
import * as z from "zod/mini";
import { unique } from "../../core/collections.ts";
import { eventsOf, fold } from "../../core/review/fold.ts";
import type { Review } from "../../core/review/review.ts";
import { ARCHIVE } from "../../formats/store/archive.ts";
import { hasLine } from "../../formats/store/stored-review.ts";
import type { Repository } from "../../io/git/repository.ts";
import { contentOf, type StoredReview } from "../../io/store/read.ts";
import { catalogOf, type Tip } from "../../io/store/tips.ts";
import type { ToArchive } from "../../io/store/write-archive.ts";
import type { IndexOptions } from "../catalog/index-reviews.ts";
import { findLandings } from "../catalog/landings.ts";
import { forReviews, loadIfReadable } from "../catalog/load.ts";
import { summarise, type Summary } from "../catalog/summaries.ts";
import { readTrailers } from "../catalog/tip-message.ts";
import { ownTips } from "../sync/unsent.ts";

/** A finished review that stays as it is: this clone has `unsent` events of it, or a part of it is `damaged`. */
export const Skipped = z.object({ id: z.string(), reason: z.enum(["unsent", "damaged"]) });
export type Skipped = z.infer<typeof Skipped>;

/** A review to archive. Its `trees` are those that no archive there has the content of yet. */
export interface Planned extends ToArchive {
  /** The refs that the archive takes the place of. */
  tips: Tip[];
}

export interface Plan {
  reviews: Planned[];
  skipped: Skipped[];
}

export interface Scope {
  /** Whether a tip is at the place that is archived. Nothing else goes into its archive. */
  isThere(tip: Tip): boolean;
  /** In milliseconds. A review with a later event stays. */
  until: number;
  /** The ids to choose from. By default, all that have a ref. */
  among?: readonly string[];
}

/** The reviews that are closed, or have landed and were never reopened. */
export async function planArchive(
  repo: Repository,
  scope: Scope,
  onProgress?: IndexOptions["onProgress"],
): Promise<Plan> {
  const { unarchived } = catalogOf(repo.refs);
  const ids = (scope.among ?? [...unarchived.keys()]).filter(
    (id) => id !== ARCHIVE && unarchived.has(id),
  );
  const open: Summary[] = [];
  const weigh = async (id: string) => {
    const { stored, review } = (await loadIfReadable({ ...repo, held: undefined }, id)) ?? {};
    if (!stored || !review) return [];
    const summary = summarise(review);
    if (Date.parse(summary.updatedAt) > scope.until) return [];
    if (review.state === "open" && eventsOf(review.events, "close").length > 0) return [];
    if (review.state === "open") open.push(summary);
    return (await planReview(repo, stored, review, scope)) ?? [];
  };
  const outcomes = (await forReviews(ids.sort(), weigh, onProgress)).flat();
  const landings = await findLandings(repo, open);
  const underWay = new Set(open.flatMap(({ id }) => (landings.has(id) ? [] : id)));
  const finished = outcomes.filter(({ id }) => !underWay.has(id));
  return {
    reviews: finished.filter((it) => "trees" in it),
    skipped: finished.filter((it) => "reason" in it),
  };
}

/** Null for a review that has no ref there, and that this clone has nothing to send of. */
async function planReview(
  repo: Repository,
  stored: StoredReview,
  { id, state }: Review,
  scope: Scope,
): Promise<Planned | Skipped | null> {
  const [there, own] = [stored.tips.filter((it) => scope.isThere(it)), ownTips(repo, stored.tips)];
  const tips = there.filter(({ archived }) => !archived);
  if (tips.length === 0) return own.length > 0 ? { id, reason: "unsent" } : null;
  if (stored.problems.length > 0) return { id, reason: "damaged" };
  const withContent = (some: Tip[]) =>
    Promise.all(some.map(async (tip) => ({ tip, content: await contentOf(repo, stored, tip) })));
  const [theirs, ours] = await Promise.all([withContent(there), withContent(own)]);

  // A writer's tip has all that it knew, so the fullest is usually enough.
  const rank = ({ tip, content }: (typeof theirs)[number]) =>
    tip.archived ? Number.MAX_SAFE_INTEGER : content.size;
  const [held, needed]: [Set<string>, Tip[]] = [new Set(), []];
  for (const { tip, content } of theirs.sort((a, b) => rank(b) - rank(a))) {
    const before = held.size;
    for (const item of content) held.add(item);
    if (held.size > before && !tip.archived) needed.push(tip);
  }

  const sent = stored.entries.filter((entry) => !hasLine(entry) || held.has(entry.id));
  const isSent =
    ours.every(({ content }) => [...content].every((item) => held.has(item))) &&
    (sent.length === stored.entries.length || fold(id, sent)?.state === state);
  if (!isSent) return { id, reason: "unsent" };
  const commits = await Promise.all(needed.map(({ oid }) => repo.objects.commit(oid)));
  const trailers = await Promise.all(tips.map((tip) => readTrailers(repo, tip)));
  return {
    id,
    tips,
    trees: unique(commits.flatMap((commit) => commit?.tree ?? [])),
    branches: trailers.flatMap(({ branch, head }) => (branch ? { id, branch, head } : [])),
  };
}

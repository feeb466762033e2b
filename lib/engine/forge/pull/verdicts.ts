import type { Receipts } from "../../../core/forge/links.ts";
import { isPulled } from "../../../core/forge/local-comments.ts";
import type { ForgeReview } from "../../../core/forge/model.ts";
import type { Event, EventOf } from "../../../core/review/event.ts";
import { eventsOf } from "../../../core/review/fold.ts";
import { changeIdOfRange } from "../../code/change-id.ts";
import { Change } from "../../gate/change.ts";
import { type RepositoryOptions, warn } from "../../options.ts";
import type { Transaction } from "../../write/transaction.ts";
import { baseOf } from "../commits.ts";
import type { Connection } from "../connect.ts";
import type { PullRequestState } from "../pull-request-state.ts";
import { summaryMark } from "../review-body.ts";
import { pulledStamp } from "./threads.ts";

/** The reviews whose text stands on its own, and so makes a note on the whole review. */
export function commentingReviews(forgeReviews: readonly ForgeReview[], events: readonly Event[]) {
  const headings = [...eventsOf(events, "start"), ...eventsOf(events, "describe")];
  const summaries = new Set(
    headings.flatMap(({ summary }) => (summary ? summaryMark(summary) : [])),
  );
  const verdicts = new Set(
    eventsOf(events, "verdict").flatMap(({ id, foreign }) => [id, foreign?.id]),
  );
  return forgeReviews.filter(({ id, state, verdict, marker }) => {
    const isEcho = summaries.has(marker.summary ?? "") || verdicts.has(marker.verdict ?? "");
    return state !== "pending" && !verdict && !marker.filler && !isEcho && !verdicts.has(id);
  });
}

/** Each person's latest review that has a verdict, or had one. */
function latestJudging(forgeReviews: readonly ForgeReview[]): Map<string, ForgeReview> {
  const judging = forgeReviews.filter(({ verdict, state }) => verdict || state === "dismissed");
  return new Map(judging.map((it) => [it.author.email, it]));
}

/** The reviews, with those of strangers and programs as if dismissed. Anyone can review a public pull request. */
export async function withMembersVerdicts(
  { discussion, forgeReviews }: PullRequestState,
  options: RepositoryOptions,
): Promise<ForgeReview[]> {
  const outsiders = new Map<string, string>();
  for (const [email, latest] of latestJudging(forgeReviews))
    if (latest.verdict && !(await discussion.mayJudge(latest)))
      outsiders.set(email, latest.author.name);
  if (outsiders.size > 0)
    warn(
      options,
      `only members' verdicts count, which leaves out ${[...outsiders.values()].join(", ")}`,
    );
  return forgeReviews.map((it) =>
    it.verdict && outsiders.has(it.author.email)
      ? { ...it, verdict: null, state: "dismissed" }
      : it,
  );
}

/** Adds the verdicts that are new, and withdraws those that stand there no more. Gives their number. */
export async function takeVerdicts(
  transaction: Transaction,
  { forge: { name: forge }, pullRequest }: Connection,
  forgeReviews: readonly ForgeReview[],
  receipts: Receipts,
): Promise<number> {
  const { repo, review } = transaction.open;
  const recorded = eventsOf(review?.events ?? [], "verdict");
  const isOfThis = ({ foreign }: EventOf<"verdict">) =>
    String(foreign?.fields?.url).replace(/#.*/, "") === pullRequest.url ||
    forgeReviews.some(({ id }) => id === foreign?.id);
  const pulled = recorded.filter((it) => isPulled(it, forge) && isOfThis(it));
  const byId = new Map(pulled.map((it) => [it.foreign?.id, it]));
  const standing = new Map(pulled.map((it) => [it.author.email, it]));
  const latest = latestJudging(forgeReviews);
  let count = 0;
  for (const forgeReview of forgeReviews) {
    const { id, url, author, verdict, commit, text, marker } = forgeReview;
    if (!verdict || isEchoOf(forgeReview, forgeReviews, recorded, receipts)) continue;
    const isLatest = latest.get(author.email) === forgeReview;
    const known = byId.get(id);
    const isBack = isLatest && known?.head === null && commit !== null;
    if (isLatest) standing.delete(author.email);
    if (known && !isBack) continue;
    // Only each person's latest verdict can stand, so only its change is worth reading.
    const base = isLatest && commit ? await baseOf(repo, pullRequest, commit) : null;
    transaction.append({
      type: "verdict",
      ...pulledStamp(forge, forgeReview),
      foreign: { format: forge, id, fields: { url } },
      verdict,
      changeId: base && (await changeIdOfRange(repo, base, commit)),
      head: commit,
      change: base && commit ? await new Change(repo, { base, head: commit }).record() : undefined,
      body: (!marker.filler && text) || undefined,
    });
    count++;
  }
  for (const { author, provenance, foreign, verdict, head } of standing.values()) {
    if (head === null) continue;
    // A verdict on no change at all has lapsed.
    const nothing = { changeId: null, head: null, body: "Dismissed on the pull request." };
    transaction.append({ type: "verdict", author, provenance, foreign, verdict, ...nothing });
    count++;
  }
  return count;
}

/**
 * Whether a forge review is our own verdict, posted from here. A later one that copies the marker is its
 * own author's.
 */
function isEchoOf(
  forgeReview: ForgeReview,
  forgeReviews: readonly ForgeReview[],
  recorded: readonly EventOf<"verdict">[],
  { localComments }: Receipts,
): boolean {
  const { verdict: id } = forgeReview.marker;
  const isFirst = forgeReviews.find(({ marker }) => marker.verdict === id) === forgeReview;
  const isOriginal = (it: Event) =>
    (isFirst && it.id === id) || localComments.get(it.id)?.forgeComment === forgeReview.id;
  return recorded.some((it) => isOriginal(it) && it.verdict === forgeReview.verdict);
}

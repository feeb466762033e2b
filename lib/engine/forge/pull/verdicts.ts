import { isPulled } from "../../../core/forge/local-comments.ts";
import type { PullRequest, ForgeReview } from "../../../core/forge/model.ts";
import type { Event } from "../../../core/review/event.ts";
import { eventsOf } from "../../../core/review/fold.ts";
import { changeIdOfRange } from "../../code/change-id.ts";
import type { Transaction } from "../../write/transaction.ts";
import { baseOf } from "../commits.ts";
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

/** Adds the verdicts that are new, and withdraws those that were dismissed. Gives their number. */
export async function takeVerdicts(
  transaction: Transaction,
  forge: string,
  pullRequest: PullRequest,
  forgeReviews: readonly ForgeReview[],
): Promise<number> {
  const { repo, review } = transaction.open;
  const recorded = eventsOf(review?.events ?? [], "verdict");
  const pulled = new Map(
    recorded.filter((it) => isPulled(it, forge)).map((it) => [it.foreign?.id, it]),
  );
  const judging = forgeReviews.filter(({ verdict, state }) => verdict || state === "dismissed");
  const latest = new Map(judging.map((it) => [it.login, it]));
  let count = 0;
  for (const forgeReview of judging) {
    const { id, url, verdict, commit, text, marker } = forgeReview;
    const known = pulled.get(id);
    const isLatest = latest.get(forgeReview.login) === forgeReview;
    const event = { type: "verdict", ...pulledStamp(forge, forgeReview) } as const;
    const foreign = { format: forge, id, fields: { url } };
    if (verdict && !known && !isEchoOf(forgeReview, forgeReviews, recorded)) {
      // Only each person's latest verdict can stand, so only its change is worth reading.
      const base = isLatest && commit ? await baseOf(repo, pullRequest, commit) : null;
      const changeId = base && (await changeIdOfRange(repo, base, commit));
      const body = (!marker.filler && text) || undefined;
      transaction.append({ ...event, foreign, verdict, changeId, head: commit, body });
      count++;
    } else if (!verdict && isLatest && known?.head) {
      // A verdict on no change at all has lapsed.
      const nothing = { changeId: null, head: null, body: "Dismissed on the pull request." };
      transaction.append({ ...event, foreign, verdict: known.verdict, ...nothing });
      count++;
    }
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
  recorded: readonly (Event & { type: "verdict" })[],
): boolean {
  const { verdict: id } = forgeReview.marker;
  const isFirst = forgeReviews.find(({ marker }) => marker.verdict === id) === forgeReview;
  return isFirst && recorded.some((it) => it.id === id && it.verdict === forgeReview.verdict);
}

import { isPulled } from "../../../core/forge/local-comments.ts";
import type { PullRequest, Submission } from "../../../core/forge/model.ts";
import type { Event } from "../../../core/review/event.ts";
import { eventsOf } from "../../../core/review/fold.ts";
import { changeIdOfRange } from "../../code/change-id.ts";
import type { Transaction } from "../../write/transaction.ts";
import { baseOf } from "../commits.ts";
import { summaryMark } from "../review-body.ts";
import { pulledStamp } from "./threads.ts";

/** The reviews whose text stands on its own, and so makes a note on the whole review. */
export function commentingReviews(submissions: readonly Submission[], events: readonly Event[]) {
  const headings = [...eventsOf(events, "start"), ...eventsOf(events, "describe")];
  const summaries = new Set(
    headings.flatMap(({ summary }) => (summary ? summaryMark(summary) : [])),
  );
  const verdicts = new Set(
    eventsOf(events, "verdict").flatMap(({ id, foreign }) => [id, foreign?.id]),
  );
  return submissions.filter(({ id, state, verdict, marker }) => {
    const isEcho = summaries.has(marker.summary ?? "") || verdicts.has(marker.verdict ?? "");
    return state !== "pending" && !verdict && !marker.filler && !isEcho && !verdicts.has(id);
  });
}

/** Adds the verdicts that are new, and withdraws those that were dismissed. Gives their number. */
export async function takeVerdicts(
  transaction: Transaction,
  forge: string,
  pullRequest: PullRequest,
  submissions: readonly Submission[],
): Promise<number> {
  const { repo, review } = transaction.open;
  const recorded = eventsOf(review?.events ?? [], "verdict");
  const pulled = new Map(
    recorded.filter((it) => isPulled(it, forge)).map((it) => [it.foreign?.id, it]),
  );
  const judging = submissions.filter(({ verdict, state }) => verdict || state === "dismissed");
  const latest = new Map(judging.map((it) => [it.login, it]));
  let count = 0;
  for (const submission of judging) {
    const { id, url, verdict, commit, text, marker } = submission;
    const known = pulled.get(id);
    const isLatest = latest.get(submission.login) === submission;
    const event = { type: "verdict", ...pulledStamp(forge, submission) } as const;
    const foreign = { format: forge, id, fields: { url } };
    if (verdict && !known && !isEchoOf(submission, submissions, recorded)) {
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

/** A later review that copies the marker is its own author's verdict. */
function isEchoOf(
  submission: Submission,
  submissions: readonly Submission[],
  recorded: readonly (Event & { type: "verdict" })[],
): boolean {
  const { verdict: id } = submission.marker;
  const isFirst = submissions.find(({ marker }) => marker.verdict === id) === submission;
  return isFirst && recorded.some((it) => it.id === id && it.verdict === submission.verdict);
}

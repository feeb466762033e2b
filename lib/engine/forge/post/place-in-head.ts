import { ReviewError } from "../../../core/error.ts";
import { eventsOf } from "../../../core/review/fold.ts";
import type { Note, Review } from "../../../core/review/review.ts";
import type { Judged } from "../../../core/review/verdicts.ts";
import type { AnchorView } from "../../../core/review/view.ts";
import { option, phrase } from "../../../core/text/phrase.ts";
import { Snapshot } from "../../../io/git/snapshot.ts";
import { changeIdOf } from "../../code/change-id.ts";
import { type Code, compare } from "../../code/code.ts";
import { placeNotes } from "../../place/place.ts";
import { baseOf, fetchHead, tryFetching } from "../commits.ts";
import type { ReviewAndPullRequest } from "../pull-request-of.ts";

interface InHead {
  /** Why this clone cannot look at the head. */
  missing: ReviewError | null;
  /** By the id of the note. */
  anchors: Map<string, AnchorView | null>;
  judged: Judged;
}

/** Finds notes in the pull request's head, whatever is unpushed or unfetched here. */
export async function placeInHead(
  opened: ReviewAndPullRequest,
  review: Review,
  notes: Note[],
): Promise<InHead> {
  const { open, pullRequest } = opened;
  const { repo } = open;
  const head = pullRequest.head.commit;
  const hasVerdicts = eventsOf(review.events, "verdict").length > 0;
  const isNeeded = hasVerdicts || notes.some(({ followed }) => followed);
  const missing = isNeeded ? await fetchHead(repo, opened) : null;
  if (missing || !isNeeded)
    return { missing, anchors: new Map(), judged: { head, changeId: null } };
  await tryFetching(repo, opened, [pullRequest.base.commit]);
  const base = (await baseOf(repo, pullRequest, head)) ?? open.code.base;
  const code = await compare(repo, base, new Snapshot(repo, head));
  checkSameWork(opened, code);
  const placed = await placeNotes({ ...open, code }, notes);
  return {
    missing,
    anchors: new Map(placed.map(({ id, anchor }) => [id, anchor])),
    judged: { head, changeId: hasVerdicts ? await changeIdOf(code) : null },
  };
}

/**
 * Refuses a pull request that shares no file with the review, as what is posted under a mistyped number
 * cannot be recalled.
 */
function checkSameWork(
  { open, pullRequest: { number, head } }: ReviewAndPullRequest,
  theirs: Code,
): void {
  const ours = new Set(open.code.changedPaths);
  if (open.branch?.name === head.branch || ours.size === 0 || theirs.changedPaths.length === 0)
    return;
  if (theirs.changedPaths.some((path) => ours.has(path))) return;
  throw new ReviewError(
    "forge_lookup_failed",
    `pull request ${number} changes none of the files that review ${open.id} is about`,
    { hint: phrase`check ${option("pr")}, or pick its review with ${option("review")}` },
  );
}

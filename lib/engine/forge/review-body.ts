// The text of the forge's review: our summary and verdict, each sent once.
import { digest, digestOf } from "../../core/digest.ts";
import { believed } from "../../core/forge/links.ts";
import type { ForgeReview, Marker } from "../../core/forge/model.ts";
import { verdictCounts } from "../../core/review/permissions.ts";
import type { Review } from "../../core/review/review.ts";
import { type Speaker, speakerKey } from "../../core/review/speaker.ts";
import { type Judged, latestVerdicts, type VerdictView } from "../../core/review/verdicts.ts";
import { closeFence } from "../../core/text/fences.ts";
import { LABELS } from "../../core/text/labels.ts";
import { capitalised, plural } from "../../core/text/wording.ts";
import type { BodyParts } from "../../formats/forge/body.ts";
import type { OpenReview } from "../open/open-review.ts";
import type { Connection } from "./connect.ts";
import type { PullRequestState } from "./pull-request-state.ts";

const inWords = ({ verdict }: VerdictView) => `**${capitalised(LABELS[verdict].state)}**`;

export interface ReviewBody {
  summary: string | null;
  verdict: VerdictView | null;
  /** Why the verdict cannot count on the forge, if that is known. */
  onlyWords: string | null;
}

export const NO_REVIEW_BODY: ReviewBody = { summary: null, verdict: null, onlyWords: null };

export const summaryMark = (summary: string) => digest(summary).slice(0, 16);

/** The poster's latest verdict, unless it is there already. A token speaks for one person only. */
export function unsentVerdict(
  { review, stored }: Pick<OpenReview, "review" | "stored">,
  poster: Speaker,
  judged: Judged,
  state: PullRequestState,
): VerdictView | null {
  // A withdrawn comment or a pulled copy may be all that links a verdict to the one before.
  const own = latestVerdicts(review?.events ?? [], judged, stored.entries).find(
    (it) => speakerKey(it) === speakerKey(poster) && it.provenance.kind !== "import",
  );
  if (!own || sent(state, "verdict", own.id, "").length > 0) return null;
  // The pull request may have another base than the review, and so another change id.
  return own.head === judged.head ? { ...own, state: "standing" } : own;
}

export function unsentSummary({ summary }: Review, state: PullRequestState): string | null {
  const isNew =
    summary?.trim() && sent(state, "summary", summaryMark(summary), summary).length === 0;
  return isNew ? summary : null;
}

function sent(
  { forgeReviews, viewer }: PullRequestState,
  field: string,
  mark: string,
  text: string,
) {
  const marked = forgeReviews.filter(({ marker }) => marker[field] === mark);
  // Someone else's review can carry our summary, but never our verdict.
  const isPossible = ({ login }: ForgeReview) => field !== "verdict" || login === (viewer ?? login);
  return believed(marked.filter(isPossible), [text], viewer);
}

/** Why a verdict can only be stated in words, or null if the forge can count it. */
export function whyOnlyWords(
  verdict: VerdictView,
  { forge, pullRequest }: Connection,
  viewer: string | null,
) {
  if (viewer !== null && viewer === pullRequest.author)
    return "nobody can judge their own pull request";
  if (verdict.verdict === "request-changes" && !forge.abilities.requestChanges)
    return "the forge takes no request for changes";
  return verdictCounts(verdict.verdict, verdict) ? null : "only a person's approval counts";
}

/** @param bodies those of the comments that go with it */
export function reviewBodyParts(
  { summary, verdict, onlyWords }: ReviewBody,
  bodies: readonly string[],
): BodyParts {
  const texts = [summary, verdict?.body].flatMap((it) => (it?.trim() ? closeFence(it) : []));
  const marker: Marker = {
    batch: digestOf(bodies).slice(0, 16),
    ...(summary !== null && { summary: summaryMark(summary) }),
    ...(verdict && { verdict: verdict.id }),
    ...(verdict && onlyWords !== null && { words: verdict.verdict }),
  };
  // A review must say something.
  if (texts.length === 0) {
    const text = verdict ? inWords(verdict) : `${plural(bodies.length, "comment")}.`;
    return { heading: null, text, marker: { ...marker, filler: "1" } };
  }
  const heading = verdict && onlyWords !== null ? inWords(verdict) : null;
  return { heading, text: texts.join("\n\n"), marker };
}

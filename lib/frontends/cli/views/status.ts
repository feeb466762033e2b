import type { ReviewStatus } from "../../../actions/status.ts";
import type { ReviewView } from "../../../core/review/view.ts";
import { plural, shortId } from "../../../core/wording.ts";
import type { Look } from "../../terminal/look.ts";
import { table } from "../../terminal/text.ts";
import { STATUS_WORDS } from "../../terminal/thread.ts";
import { counted } from "./counts.ts";
import { drawNoReview, drawReviewHeading } from "./review.ts";

export function drawStatus(
  { review, notes, placements, hint }: ReviewStatus,
  look: Look,
): string[] {
  if (!review) return drawNoReview(look, hint);
  const { stale, ambiguous } = placements;
  const rows = [
    ["Code", describeCode(review)],
    ["Notes", counted(notes, STATUS_WORDS) || "none"],
    ...(stale + ambiguous > 0
      ? [["Unplaced", `${counted({ stale, ambiguous })} (git review show --state stale,ambiguous)`]]
      : []),
    [
      "Revision",
      `${review.revision}, with ${plural(review.versions.length, "version")} of the code`,
    ],
  ];
  return [
    ...drawReviewHeading(look, review),
    "",
    ...table(rows.map(([label = "", value = ""]) => [look.paint.faint(label), value])),
  ];
}

export function describeCode({
  base,
  head,
  uncommitted,
}: Pick<ReviewView, "base" | "head" | "uncommitted">): string {
  const commits =
    head === null
      ? "no commit"
      : base === null
        ? `up to ${shortId(head)}`
        : `${shortId(base)}..${shortId(head)}`;
  return uncommitted ? `${commits}, with uncommitted changes` : commits;
}

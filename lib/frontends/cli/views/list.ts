import type { ReviewList } from "../../../actions/list.ts";
import {
  standingApprovals,
  standingRequests,
  type VerdictView,
} from "../../../core/review/verdicts.ts";
import { inStackOrder } from "../../../core/series/stack-order.ts";
import { personName } from "../../../core/team/people.ts";
import { LABELS, STATUS_LABELS } from "../../../core/text/labels.ts";
import { plural } from "../../../core/text/wording.ts";
import { type Look, sourceLabel } from "../../terminal/look.ts";
import { safeLine, table } from "../../terminal/text.ts";
import { firstLine } from "../../terminal/thread.ts";
import { relativeTime } from "../../terminal/time.ts";
import { counted } from "./counts.ts";
import { drawHint } from "./review.ts";
import { stackIndent } from "./stack.ts";

export function drawList(
  { reviews, hint }: ReviewList,
  look: Look,
  ifEmpty = "No open reviews",
): string[] {
  const { paint, now } = look;
  if (reviews.length === 0) return [ifEmpty, ...drawHint(look, hint)];
  return table(
    inStackOrder(reviews).map(
      ({
        depth,
        review: { id, state, source, notes, updatedAt, title, landed, archived, author, verdicts },
      }) => [
        stackIndent(depth) + paint.strong(id),
        state === "closed" ? paint.caution(state) : "",
        landed ? paint.good("landed") : "",
        archived ? paint.faint("archived") : "",
        sourceLabel(source),
        author ? safeLine(personName(author)) : "",
        drawVerdicts(look, verdicts),
        counted(notes, STATUS_LABELS) || "no notes",
        paint.faint(relativeTime(updatedAt, now)),
        firstLine(title ?? "", 60),
      ],
    ),
  );
}

function drawVerdicts({ paint }: Look, verdicts: readonly VerdictView[]): string {
  const approvals = standingApprovals(verdicts).length;
  return [
    ...(approvals > 0 ? [paint.good(plural(approvals, "approval"))] : []),
    ...(standingRequests(verdicts).length > 0 ? [paint.bad(LABELS["request-changes"].state)] : []),
  ].join(", ");
}

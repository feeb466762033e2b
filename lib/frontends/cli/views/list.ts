import type { ReviewList } from "../../../actions/list.ts";
import { STATUS_LABELS } from "../../../core/text/labels.ts";
import { type Look, sourceLabel } from "../../terminal/look.ts";
import { table } from "../../terminal/text.ts";
import { firstLine } from "../../terminal/thread.ts";
import { relativeTime } from "../../terminal/time.ts";
import { counted } from "./counts.ts";
import { drawHint } from "./review.ts";

export function drawList({ reviews, hint }: ReviewList, look: Look): string[] {
  const { paint, now } = look;
  if (reviews.length === 0) return ["No open reviews", ...drawHint(look, hint)];
  return table(
    reviews.map(({ id, state, source, notes, updatedAt, title, landed }) => [
      paint.strong(id),
      state === "closed" ? paint.caution(state) : "",
      landed ? paint.good("landed") : "",
      sourceLabel(source),
      counted(notes, STATUS_LABELS) || "no notes",
      paint.faint(relativeTime(updatedAt, now)),
      firstLine(title ?? "", 60),
    ]),
  );
}

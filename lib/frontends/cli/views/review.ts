import type { ReviewView } from "../../../core/review/view.ts";
import { type Look, sourceLabel } from "../../terminal/look.ts";
import { safeLine } from "../../terminal/text.ts";
import { drawText, indent, narrowed } from "../../terminal/thread.ts";

/** A review's name and subject, then its title and summary if it has them. */
export function drawReviewHeading(
  look: Look,
  { id, source, state, title, summary }: ReviewView,
): string[] {
  const { paint } = look;
  return [
    `${paint.strong(`Review ${id}`)} of ${sourceLabel(source)}${state === "closed" ? paint.caution(" (closed)") : ""}`,
    ...(title ? [`  ${paint.strong(safeLine(title))}`] : []),
    ...(summary ? indent(drawText(narrowed(look, 2), summary)) : []),
  ];
}

export function drawHint({ paint }: Look, hint: string | undefined): string[] {
  return hint === undefined ? [] : [`${paint.caution("hint:")} ${hint}`];
}

export function drawNoReview(look: Look, hint: string | undefined): string[] {
  return [
    "No review here yet. Start one with: git review add PATH:LINE -m TEXT",
    ...drawHint(look, hint),
  ];
}

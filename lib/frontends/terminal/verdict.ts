import type { VerdictView } from "../../core/review/verdicts.ts";
import { DISCOUNT_LABELS, LABELS } from "../../core/text/labels.ts";
import { type Look, speakerLabel } from "./look.ts";
import { firstLine } from "./thread.ts";

const DOUBTS = { standing: "", lapsed: " (lapsed: edited since)", unknown: " (on another commit)" };

/** "Reviewer approved: Looks good", in one line. */
export function drawVerdict(look: Look, view: VerdictView): string {
  const { paint } = look;
  const { verdict, state, discounted, body } = view;
  const doubt = discounted ? ` (${DISCOUNT_LABELS[discounted]})` : DOUBTS[state];
  const colour = verdict === "approve" ? paint.good : paint.bad;
  const said = (doubt === "" ? colour : paint.faint)(LABELS[verdict].done + doubt);
  return `${speakerLabel(look, view)} ${said}${body ? `: ${firstLine(body, 60)}` : ""}`;
}

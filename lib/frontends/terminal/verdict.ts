import type { VerdictView } from "../../core/review/verdicts.ts";
import { type Look, speakerLabel } from "./look.ts";
import { firstLine } from "./thread.ts";

const DOUBTS = { standing: "", lapsed: " (lapsed: edited since)", unknown: " (on another commit)" };

/** "Reviewer approved: Looks good", in one line. */
export function drawVerdict(look: Look, view: VerdictView): string {
  const { paint } = look;
  const { verdict, state, body } = view;
  const [words, colour] =
    verdict === "approve" ? ["approved", paint.good] : ["requested changes", paint.bad];
  const said = (state === "standing" ? colour : paint.faint)(words + DOUBTS[state]);
  return `${speakerLabel(look, view)} ${said}${body ? `: ${firstLine(body, 60)}` : ""}`;
}

import { isPending } from "../../../core/review/status.ts";
import { standingApprovals, standingRequests } from "../../../core/review/verdicts.ts";
import { plural } from "../../../core/text/wording.ts";
import type { ShownReview } from "../../model/shown-review.ts";
import { sourceLabel } from "../../terminal/look.ts";
import { safeLine } from "../../terminal/text.ts";
import type { State } from "../model/state.ts";
import { layOutBox, type TextBox } from "../model/text-box.ts";
import { cells, fit, flow } from "./cells.ts";
import { hintsFor } from "./hints.ts";
import { memo } from "./memo.ts";

/** The review's name keeps this much of the header, whatever else there is to say. */
const LEAST_NAME = 12;

const tally = memo(({ notes, files, viewed }: ShownReview) => ({
  open: notes.filter(isPending).length,
  viewed: files.filter(({ path }) => viewed.has(path)).length,
}));

export function drawHeader({ shown, look: { paint }, size, drafts }: State): string {
  const { review, source, verdicts } = shown;
  const { open, viewed } = tally(shown);
  const approvals = standingApprovals(verdicts).length;
  const facts = [
    shown.commit && paint.agent(`commit ${shown.commit.number}`),
    shown.since && paint.agent("since your last look"),
    review?.state === "closed" && paint.caution("closed"),
    drafts.length > 0 && paint.caution(plural(drafts.length, "draft")),
    standingRequests(verdicts).length > 0 && paint.bad("✗ changes requested"),
    approvals > 0 && paint.good(`✓ ${plural(approvals, "approval")}`),
    `${open} open`,
    `${viewed}/${shown.files.length} viewed`,
  ].flatMap((it) => it || []);
  const [right = ""] = flow(facts, size.columns - LEAST_NAME - 3, paint.faint(" · "));
  const name = [
    paint.strong(safeLine(shown.commit?.subject ?? review?.title ?? "")),
    sourceLabel(source),
  ].filter(Boolean);
  return `${fit(` ${name.join("  ")}`, size.columns - cells(right) - 2)} ${right} `;
}

/** As many of the keys that apply now as fit. The last, which leads to help or out, always does. */
export function drawFooter(state: State): string {
  const { paint } = state.look;
  if (state.request) return paint.faint(" Working…");
  const hints = hintsFor(state).map(([key, label]) => `${paint.place(key)} ${label}`);
  const last = hints.pop() ?? "";
  const [first = ""] = flow(hints, state.size.columns - cells(last) - 3);
  return ` ${[first, last].filter(Boolean).join("  ")}`;
}

/** The line that a search is typed in, in place of the footer. */
export function drawSearch({ size }: State, box: TextBox): { line: string; x: number } {
  const { lines, caret } = layOutBox(box, size.columns - 3);
  return { line: ` /${lines[caret.y]?.text ?? ""}`, x: caret.x + 2 };
}

import { standingApprovals, standingRequests } from "../../../core/review/verdicts.ts";
import { inStackOrder } from "../../../core/series/stack-order.ts";
import { LABELS } from "../../../core/text/labels.ts";
import { plural } from "../../../core/text/wording.ts";
import type { StackedReview } from "../../../engine/series/stack.ts";
import type { Look } from "../../terminal/look.ts";
import { safeLine, table } from "../../terminal/text.ts";

/** What sets a review off under the one that it is stacked on. */
export function stackIndent(depth: number): string {
  return depth === 0 ? "" : `${"  ".repeat(depth - 1)}└ `;
}

export function drawStack(
  { paint }: Look,
  stack: readonly StackedReview[],
  current: string,
): string[] {
  return table(
    inStackOrder(stack).map(({ review, depth }) => {
      const { id, branch, state, notes, verdicts, behind, outdated } = review;
      const name = safeLine(branch ?? id);
      const facts = [
        state === "closed" ? paint.caution(state) : "",
        standingApprovals(verdicts).length > 0 ? paint.good(LABELS.approve.state) : "",
        standingRequests(verdicts).length > 0 ? paint.bad(LABELS["request-changes"].state) : "",
        notes.open > 0 ? plural(notes.open, "open note") : "",
        behind ? paint.caution("needs a rebase") : "",
        outdated ? `${paint.caution("out of date here")} (git review checkout ${name})` : "",
      ];
      return [
        stackIndent(depth) + (id === current ? `${paint.strong(name)} (this one)` : name),
        facts.filter(Boolean).join(", ") || paint.faint("no verdict"),
      ];
    }),
  );
}

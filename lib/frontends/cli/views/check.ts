import type { Checked } from "../../../actions/check.ts";
import type { Reason } from "../../../core/review/gate.ts";
import { plural, shortId } from "../../../core/text/wording.ts";
import type { Look } from "../../terminal/look.ts";
import { safeLine, table } from "../../terminal/text.ts";
import { firstLine, indent, notePlace, noteTags } from "../../terminal/thread.ts";
import { drawVerdict } from "../../terminal/verdict.ts";
import { drawHint } from "./review.ts";
import { describeCode } from "./status.ts";

export function drawCheck(checked: Checked, look: Look): string[] {
  const { ok, review, reasons, verdicts, approvals, severity, judged, policy, hint } = checked;
  const { paint } = look;
  const others = checked.weighed.filter((id) => id !== review?.id);
  const subject = review
    ? `Review ${review.id}`
    : others.length > 0
      ? "This code"
      : "This code has no review, and";
  const findings = ok
    ? [`no open note of severity ${severity} or more, ${plural(approvals.standing, "approval")}`]
    : reasons.flatMap((reason) => [
        safeLine(reason.message),
        ...indent(drawDetails(reason, checked, look)),
      ]);
  const judging = [
    describeCode({ ...judged, uncommitted: false }),
    ...(checked.parts.length > 1 ? [`in ${checked.parts.length} parts`] : []),
    ...(policy ? [`by the policy of ${safeLine(policy.target)}`] : []),
    ...(others.length > 0 ? [`weighing ${review ? "also " : ""}${others.join(", ")}`] : []),
  ];
  return [
    `${subject} ${ok ? paint.good("passes") : paint.bad("does not pass")}:`,
    ...indent(findings),
    ...verdicts.map((verdict) => drawVerdict(look, verdict)),
    ...(judged.head === null ? [] : [paint.faint(`Judged ${judging.join(", ")}`)]),
    ...drawHint(look, hint),
  ];
}

function drawDetails({ code, ids }: Reason, { notes }: Checked, look: Look): string[] {
  const { paint } = look;
  if (code === "invalid_events")
    return ids.map((id) =>
      paint.faint(`to set it aside: git review overrule ${shortId(id)} -m WHY`),
    );
  const blocking = new Set(ids);
  return table(
    notes
      .filter(({ id }) => blocking.has(id))
      .map((note) => [
        paint.place(notePlace(look, note)),
        paint.id(shortId(note.id)),
        noteTags(look, note).join("  "),
        firstLine(note.body, 60),
      ]),
  );
}

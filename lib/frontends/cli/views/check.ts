import type { Checked } from "../../../actions/check.ts";
import { plural, shortId } from "../../../core/text/wording.ts";
import type { Look } from "../../terminal/look.ts";
import { safeLine, table } from "../../terminal/text.ts";
import { firstLine, indent, notePlace, noteTags } from "../../terminal/thread.ts";
import { drawVerdict } from "../../terminal/verdict.ts";
import { drawHint } from "./review.ts";

export function drawCheck(checked: Checked, look: Look): string[] {
  const { ok, review, reasons, notes, verdicts, approvals, severity, hint } = checked;
  const { paint } = look;
  const subject = review ? `Review ${review.id}` : "This code has no review, and";
  const blocking = table(
    notes.map((note) => [
      paint.place(notePlace(look, note)),
      paint.id(shortId(note.id)),
      noteTags(look, note).join("  "),
      firstLine(note.body, 60),
    ]),
  );
  const findings = ok
    ? [`no open note of severity ${severity} or more, ${plural(approvals.standing, "approval")}`]
    : reasons.flatMap(({ code, message }) => [
        safeLine(message),
        ...(code === "open_notes" ? indent(blocking) : []),
      ]);
  return [
    `${subject} ${ok ? paint.good("passes") : paint.bad("does not pass")}:`,
    ...indent(findings),
    ...verdicts.map((verdict) => drawVerdict(look, verdict)),
    ...drawHint(look, hint),
  ];
}

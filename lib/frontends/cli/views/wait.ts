import type { Waited } from "../../../actions/wait.ts";
import { plural, shortId } from "../../../core/text/wording.ts";
import { type Look, speakerLabel } from "../../terminal/look.ts";
import { table } from "../../terminal/text.ts";
import { firstLine } from "../../terminal/thread.ts";

export function drawWaited({ review, events, omitted }: Waited, look: Look): string[] {
  const rows = events.map((event) => [
    event.proposal
      ? `${event.type}?`
      : typeof event.verdict === "string"
        ? event.verdict
        : event.type,
    look.paint.id(shortId(event.note ?? "")),
    speakerLabel(look, event) + (event.body ? `: ${firstLine(event.body, 60)}` : ""),
  ]);
  return [
    `Review ${review.id} is at revision ${review.revision}`,
    ...table(rows),
    ...(omitted > 0 ? [`and ${plural(omitted, "more event")}`] : []),
  ];
}

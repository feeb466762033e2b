import type { LoggedEvent, ReviewLog } from "../../../actions/log.ts";
import { plural, shortId } from "../../../core/wording.ts";
import { type Look, placeLabel, sourceLabel, speakerLabel } from "../../terminal/look.ts";
import { table } from "../../terminal/text.ts";
import { EVENT_WORDS, firstLine } from "../../terminal/thread.ts";
import { relativeTime } from "../../terminal/time.ts";
import { drawNoReview, drawReviewHeading } from "./review.ts";
import { describeCode } from "./status.ts";

export function drawLog({ review, events }: ReviewLog, look: Look): string[] {
  if (!review) return drawNoReview(look, undefined);
  const rows = events.map((event) => {
    const words = "body" in event && event.body ? `: ${firstLine(event.body, 60)}` : "";
    return [
      look.paint.faint(relativeTime(event.at, look.now)),
      `${speakerLabel(look, event)} ${describeEvent(look, event)}${words}`,
    ];
  });
  return [...drawReviewHeading(look, review), "", ...table(rows)];
}

function describeEvent(look: Look, event: LoggedEvent): string {
  const note = look.paint.id(shortId(event.note ?? ""));
  switch (event.type) {
    case "start":
      return `started the review of ${sourceLabel(event.source)}`;
    case "describe":
      return event.source
        ? `turned the review to ${sourceLabel(event.source)}`
        : "changed the title or summary";
    case "version":
      return `recorded a version: ${describeCode(event)}`;
    case "note":
      return `added ${note} on ${event.anchor ? placeLabel(look, event.anchor) : "the whole review"}`;
    case "reply":
      return `replied to ${note}`;
    case "move":
      return `moved ${note} to ${placeLabel(look, event.anchor)}`;
    case "edit":
      return `edited ${note}`;
    case "resolve":
    case "dismiss":
    case "accept-risk":
    case "reopen":
      return `${EVENT_WORDS[event.type][event.proposal ? "proposed" : "done"]} ${note}`;
    case "verdict":
      return event.verdict === "approve" ? "approved" : "requested changes";
    case "viewed":
      return `${event.files[0]?.changeId === null ? "unmarked" : "viewed"} ${plural(event.files.length, "file")}`;
    case "close":
      return "closed the review";
  }
}

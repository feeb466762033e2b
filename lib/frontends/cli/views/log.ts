import type { LoggedEvent, LoggedVersion, ReviewLog } from "../../../actions/log.ts";
import type { EventOf } from "../../../core/review/event.ts";
import { personName } from "../../../core/team/people.ts";
import { doneLabel, LABELS } from "../../../core/text/labels.ts";
import { plural, shortId } from "../../../core/text/wording.ts";
import {
  type Look,
  pathLabel,
  placeLabel,
  sourceLabel,
  speakerLabel,
} from "../../terminal/look.ts";
import { safeLine, table } from "../../terminal/text.ts";
import { firstLine, indent } from "../../terminal/thread.ts";
import { relativeTime } from "../../terminal/time.ts";
import { drawNoReview, drawReviewHeading } from "./review.ts";
import { describeCode, shortList } from "./status.ts";

export function drawLog({ review, versions, events }: ReviewLog, look: Look): string[] {
  if (!review) return drawNoReview(look, undefined);
  const heads = new Set(events.flatMap((it) => (it.type === "version" ? it.head : [])));
  const rows = table(events.map((event) => eventRow(look, event, heads)));
  const rowOf = new Map(
    events.map(({ id, type }, at) => [
      id,
      type === "version" || type === "signature" ? [] : rows[at],
    ]),
  );
  const rowsOf = (ids: string[]) => ids.flatMap((id) => rowOf.get(id) ?? []);
  const inVersions = new Set(versions.flatMap((version) => version.events));
  const isRecorded = versions.some(({ fingerprint }) => fingerprint === review.fingerprint);
  return [
    ...drawReviewHeading(look, review),
    "",
    ...rowsOf(events.map(({ id }) => id).filter((id) => !inVersions.has(id))),
    ...versions.flatMap((it) => ["", ...drawVersion(look, it), ...rowsOf(it.events)]),
    ...(isRecorded || review.fingerprint === null
      ? []
      : [
          "",
          `${look.paint.strong("Now")}  ${describeCode(review)}, not yet recorded (git review refresh)`,
        ]),
  ];
}

function drawVersion(look: Look, version: LoggedVersion): string[] {
  const { paint, now } = look;
  const { number, commits, at } = version;
  return [
    `${paint.strong(`Version ${number}`)}  ${describeCode(version)}  ${paint.faint(relativeTime(at, now))}`,
    ...indent(
      commits
        ? shortList(look, commits, ({ id, subject }) => [
            paint.id(shortId(id)),
            firstLine(subject, 72),
          ])
        : [paint.faint("this clone does not have its commits")],
    ),
  ];
}

/** @param heads those of all versions. A verdict on any other commit names it. */
function eventRow(look: Look, event: LoggedEvent, heads: ReadonlySet<string | null>): string[] {
  const judged = event.type === "verdict" && !heads.has(event.head) ? event.head : null;
  const where = judged ? ` (commit ${look.paint.id(shortId(judged))})` : "";
  const words = "body" in event && event.body ? `: ${firstLine(event.body, 60)}` : "";
  return [
    look.paint.faint(relativeTime(event.at, look.now)),
    `${speakerLabel(look, event)} ${describeEvent(look, event)}${where}${words}`,
  ];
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
      return `added ${note} on ${notedPlace(look, event)}`;
    case "reply":
      return `replied to ${note}`;
    case "withdraw":
      return event.reply ? `withdrew a reply to ${note}` : `withdrew ${note}`;
    case "move":
      return `moved ${note} to ${placeLabel(look, event.anchor)}`;
    case "edit":
    case "resolve":
    case "dismiss":
    case "accept-risk":
    case "reopen":
      return doneLabel(event, note);
    case "verdict":
      return LABELS[event.verdict].done;
    case "viewed": {
      const [first, second] = event.files;
      const { read = [] } = event.commits ?? {};
      if (!first) return `changed the marks on ${plural(read.length, "commit")}`;
      const files = !second ? pathLabel(look, first.path) : plural(event.files.length, "file");
      return first.changeId === null ? `marked ${files} as unread` : `viewed ${files}`;
    }
    case "overrule":
      return `overruled ${event.events.map((id) => look.paint.id(shortId(id))).join(", ")}`;
    case "signature":
      return `signed ${plural(event.lines.length, "event")}`;
    case "receipt":
      return `recorded what is on ${safeLine(event.pullRequest)}`;
    case "request": {
      const names = safeLine(event.people.map(personName).join(", "));
      return event.remove ? `no longer asks ${names} for a review` : `asked ${names} for a review`;
    }
    case "close":
      return "closed the review";
  }
}

function notedPlace(
  look: Look,
  { commit, anchor = commit?.anchor }: Pick<EventOf<"note">, "anchor" | "commit">,
): string {
  const places = [anchor && placeLabel(look, anchor), commit && `commit ${shortId(commit.id)}`];
  return places.filter(Boolean).join(" in ") || "the whole review";
}

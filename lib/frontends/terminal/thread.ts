import { editedLabel } from "../../core/review/editors.ts";
import type { NoteEvent, Reply } from "../../core/review/review.ts";
import { STATUS_AFTER } from "../../core/review/status.ts";
import { suggestionFit, suggestionsOf, takesSuggestion } from "../../core/review/suggestion.ts";
import { type AnchorView, interleave, lastPlace, type NoteView } from "../../core/review/view.ts";
import { commitLabel, doneLabel, STATUS_LABELS } from "../../core/text/labels.ts";
import { lineSpan, plural, shortId } from "../../core/text/wording.ts";
import { drawSuggestion } from "./excerpt.ts";
import { type Look, placeLabel, speakerLabel } from "./look.ts";
import { clip, safeLine, safeLines, width, wrap } from "./text.ts";
import { relativeTime } from "./time.ts";

const LONGEST_GIST = 72;

export function indent(lines: readonly string[], by = "  "): string[] {
  return lines.map((line) => (line === "" ? line : by + line));
}

export function narrowed(look: Look, by: number): Look {
  return look.columns === Infinity ? look : { ...look, columns: Math.max(10, look.columns - by) };
}

/** Outside text, made safe and wrapped. */
export function drawText({ columns }: Look, text: string): string[] {
  const lines = safeLines(text.trimEnd());
  return columns === Infinity ? lines : lines.flatMap((line) => wrap(line, columns));
}

/** Where a note is. One with no place gives its file alone, so that no old line passes for today's. */
export function notePlace(look: Look, note: NoteView): string {
  const anchor = note.anchor ?? note.message;
  if (!anchor) return note.commit || note.lostCommit ? "whole commit" : "whole review";
  return placeLabel(look, anchor.current ?? { path: anchor.origin.path, start: null, end: null });
}

/** Whatever sets a note apart from an open comment that is where it was written. */
export function noteTags(look: Look, note: NoteView): string[] {
  const { paint } = look;
  const { severity, kind, status, proposed, anchor } = note;
  const weight = [severity === "note" ? "" : severity, kind === "comment" ? "" : kind]
    .filter(Boolean)
    .join(" ");
  return [
    status === "open" ? "" : paint.good(STATUS_LABELS[status]),
    proposed ? paint.agent(`${STATUS_LABELS[proposed]}? awaiting the reviewer`) : "",
    severity === "high" || severity === "critical" ? paint.bad(weight) : paint.strong(weight),
    lastPlace(note)?.side === "old" ? paint.faint("old side") : "",
    note.commit ? paint.faint(commitLabel(note)) : "",
    note.lostCommit ? paint.caution(safeLine(commitLabel(note))) : "",
    anchor ? anchorTag(look, anchor) : "",
  ].filter(Boolean);
}

function anchorTag(look: Look, { state, edited, origin, current, candidates }: AnchorView): string {
  const { paint } = look;
  const lines =
    origin.start === null
      ? ""
      : `${origin.start === origin.end ? "line" : "lines"} ${lineSpan(origin.start, origin.end ?? origin.start)}`;
  if (state === "stale") return paint.caution(`unplaced (stale)${lines && `, was ${lines}`}`);
  if (state === "ambiguous")
    return paint.caution(`unplaced (ambiguous), ${plural(candidates.length, "candidate")}`);
  if (!current) return paint.faint("only in that commit");
  const elsewhere = current.path !== origin.path;
  const moved =
    elsewhere || current.start !== origin.start
      ? paint.faint(`moved from ${elsewhere ? placeLabel(look, origin) : lines}`)
      : "";
  return [moved, edited ? paint.caution("code edited since") : ""]
    .filter(Boolean)
    .join(paint.faint(", "));
}

/** The first line of a thread: its place, its id and its tags. */
export function drawHeading(look: Look, note: NoteView): string {
  return [
    look.paint.place(notePlace(look, note)),
    look.paint.id(shortId(note.id)),
    ...noteTags(look, note),
  ].join("  ");
}

/** A settled thread in one line: its question, and the last thing said in answer, which has the first claim to room. */
export function drawFolded(look: Look, note: NoteView): string {
  const { paint } = look;
  const start = `${notePlace(look, note)}  ${paint.id(shortId(note.id))}  ${paint.good(STATUS_LABELS[note.status])}  `;
  const room = Math.max(20, look.columns - width(start));
  const gist = ({ provenance, body }: Reply | NoteEvent, columns: number) =>
    firstLine(
      (provenance.kind === "human" ? "" : `[${provenance.kind}] `) + (body ?? ""),
      Math.min(columns, LONGEST_GIST),
    );
  const reasons = note.events.filter(({ type, body }) => type in STATUS_AFTER && body);
  const last = interleave(note.replies, reasons).at(-1);
  if (!last) return start + paint.faint(gist(note, room));
  const least = width(gist(note, Math.floor(room / 3)));
  const answer = ` → ${gist(last, room - least - 3)}`;
  return start + paint.faint(gist(note, room - width(answer)) + answer);
}

export function firstLine(text: string, columns: number): string {
  return clip(safeLine(/\S.*/.exec(text.slice(0, 4096))?.[0] ?? ""), columns);
}

/** What was said and decided, without the code. `history` adds edits, moves and the ids of replies. */
export function drawConversation(look: Look, note: NoteView, history = false): string[] {
  const lines = drawComment(look, note, note, false);
  if (note.suggestion !== null)
    for (const line of drawSuggestion(look, note.suggestion)) lines.push(line);
  lines.push(...drawMisfit(look, note, note));
  const inner = narrowed(look, 2);
  const events = note.events.filter(({ type }) => history || type in STATUS_AFTER);
  for (const item of interleave(note.replies, events)) {
    const drawn =
      "type" in item
        ? drawEvent(inner, item)
        : [...drawComment(inner, note, item, history), ...drawMisfit(inner, note, item)];
    for (const line of drawn) lines.push(look.paint.faint(line === "" ? "│" : "│ ") + line);
  }
  return lines;
}

function drawComment(look: Look, note: NoteView, comment: Reply, withId: boolean): string[] {
  const { paint, now } = look;
  const edited = editedLabel(note, comment, (editor) => speakerLabel(look, editor));
  const when = paint.faint(
    `, ${relativeTime(comment.createdAt, now)}${edited ? `, ${edited}` : ""}`,
  );
  const byline =
    speakerLabel(look, comment) + when + (withId ? `  ${paint.id(shortId(comment.id))}` : "");
  return wrap(byline, look.columns).concat(indent(drawText(narrowed(look, 2), comment.body)));
}

/** Says so if the comment has a suggestion that is still wanted, and that `apply` would refuse. */
function drawMisfit(look: Look, { status, proposed, anchor }: NoteView, comment: Reply): string[] {
  const isWanted = status === "open" && !proposed && suggestionsOf(comment).length > 0;
  const isKnown = takesSuggestion(anchor?.origin) && anchor?.evidence.method !== "code-unavailable";
  const fit = isWanted && isKnown && suggestionFit(anchor, comment);
  if (!fit || fit.fits) return [];
  return wrap(
    look.paint.caution(safeLine(`the suggestion no longer fits: ${fit.reason}`)),
    look.columns,
  );
}

function drawEvent(look: Look, event: NoteEvent): string[] {
  const what = doneLabel(event, event.reply ? "a reply" : "this");
  const tail = `, ${relativeTime(event.at, look.now)}${event.previous === undefined ? "" : "; it was:"}`;
  const text = event.type === "edit" ? event.previous : event.body;
  const byline = `${speakerLabel(look, event)} ${what}${look.paint.faint(tail)}`;
  return [
    ...wrap(byline, look.columns),
    ...(text ? indent(drawText(narrowed(look, 2), text)) : []),
  ];
}

// A thread in the words that an editor shows.
import { splitLines } from "../../../core/changeset/content.ts";
import type { Decision } from "../../../core/review/event.ts";
import type { NoteEvent, Reply } from "../../../core/review/review.ts";
import { type Speaker, speakerKey } from "../../../core/review/speaker.ts";
import { DECISION_FOR, isPending, STATUS_AFTER } from "../../../core/review/status.ts";
import {
  joinSuggestion,
  splitSuggestion,
  SUGGESTION_ONLY,
  suggestionFit,
  suggestionsOf,
} from "../../../core/review/suggestion.ts";
import { interleave, lastPlace, type NoteView } from "../../../core/review/view.ts";
import { fenced } from "../../../core/text/fences.ts";
import {
  commitLabel,
  doneLabel,
  LABELS,
  placeInFileLabel,
  STATUS_LABELS,
} from "../../../core/text/labels.ts";
import { capitalised, placeName } from "../../../core/text/wording.ts";
import { visibleLine, visibleText } from "../../../formats/text/visible.ts";
import { speakerLabel } from "../../terminal/look.ts";
import { firstLine } from "../../terminal/thread.ts";
import { PLAIN_LOOK } from "./plain-look.ts";
import type { ShownComment, ShownThread } from "./protocol.ts";
import { literal, safeMarkdown } from "./safe-markdown.ts";

export type Position = Pick<ShownThread, "document" | "lines">;

export function threadView(note: NoteView, at: Position, reader: Speaker | null): ShownThread {
  const { id, severity, kind, replies, events, anchor } = note;
  const decisions = events.filter(({ type }) => type in STATUS_AFTER);
  const path = lastPlace(note)?.path ?? null;
  const where =
    path === null ? placeInFileLabel(note) : `${visibleLine(path)} · ${placeInFileLabel(note)}`;
  return {
    id,
    ...at,
    path,
    heading: `${where}: ${firstLine(note.body, 60)}`,
    label: [placeInFileLabel(note), ...tagsOf(note)].join(" · "),
    pending: isPending(note),
    decisions: decisionsOn(note),
    movable: anchor !== null,
    traits: { severity, kind },
    comments: [note, ...interleave(replies, decisions)].map((it) =>
      "type" in it ? decisionView(it) : commentView(note, it, reader),
    ),
  };
}

/** A proposal is confirmed by making it, and turned down by repeating the status. */
function decisionsOn({ status, proposed }: NoteView): Decision[] {
  const usual: Decision[] = status === "open" ? ["resolve", "dismiss", "accept-risk"] : ["reopen"];
  return proposed ? [...usual, DECISION_FOR[status], DECISION_FOR[proposed]] : usual;
}

/** Whatever sets a note apart from an open comment that is where it was written. */
function tagsOf(note: NoteView): string[] {
  const { status, proposed, anchor } = note;
  return [
    status !== "open" && STATUS_LABELS[status],
    proposed && `an agent proposes to ${LABELS[DECISION_FOR[proposed]].order}`,
    visibleLine(commitLabel(note)),
    anchor?.edited && "code edited since",
  ].flatMap((tag) => tag || []);
}

function commentView(note: NoteView, comment: Reply, reader: Speaker | null): ShownComment {
  const isNote = comment === note;
  const isWithdrawn = isNote && note.withdrawn === true;
  const isEdited = note.events.some(
    ({ type, reply = note.id, body }) => type === "edit" && body !== null && reply === comment.id,
  );
  const labels = [
    isNote && note.severity !== "note" && note.severity,
    isNote && note.kind !== "comment" && note.kind,
    isEdited && "edited",
  ];
  const offers = note.status === "open" && suggestionsOf(comment).length === 1;
  const words = { body: comment.body, suggestion: isNote ? note.suggestion : null };
  return {
    id: comment.id,
    speaker: speakerLabel(PLAIN_LOOK, comment),
    label: labels.filter(Boolean).join(" · "),
    at: comment.createdAt,
    markdown: (isNote
      ? [...leadOf(note), ...wordsOf(note, comment), ...originOf(note)]
      : wordsOf(note, comment)
    ).join("\n\n"),
    text: isWithdrawn ? null : joinSuggestion(words),
    withdrawable: !isWithdrawn && reader !== null && speakerKey(reader) === speakerKey(comment),
    applicable: offers && suggestionFit(note.anchor, comment).fits,
  };
}

/** A list of threads shows a file, a line and the first words. This says when the first two mislead. */
function leadOf({ anchor }: NoteView): string[] {
  if (anchor && !anchor.current) return [aside("Unplaced:")];
  return anchor?.current?.side === "old" ? [aside("Old side:")] : [];
}

/** A comment's text, then its suggestion as a diff. */
function wordsOf(note: NoteView, comment: Reply): string[] {
  const { body, suggestion } =
    comment === note && note.suggestion !== null
      ? note
      : splitSuggestion(comment.body, { onlyOne: true, place: note.anchor?.origin });
  if (suggestion === null) return [safeMarkdown(body)];
  const fit = suggestionFit(note.anchor, comment);
  const before = fit.fits ? fit.lines : (comment.suggestedFor ?? note.anchor?.origin.text);
  const diff = [
    ...(before?.split("\n") ?? []).map((line) => `-${line}`),
    ...splitLines(suggestion).map((line) => `+${line}`),
  ];
  return [
    safeMarkdown(body || SUGGESTION_ONLY),
    fenced(visibleText(diff.join("\n")), "diff"),
    ...(fit.fits || note.status !== "open" ? [] : [aside(`It cannot be applied: ${fit.reason}.`)]),
  ];
}

/** The code that a note was written on, unless it is right above as it was. */
function originOf({ anchor, message }: NoteView): string[] {
  const quoted = anchor ?? message;
  if (!quoted || (anchor?.current && !anchor.edited)) return [];
  const { origin, candidates } = quoted;
  const places = anchor?.current ? "" : candidates.map(placeName).join(", ");
  return [
    aside(`Written on ${placeName(origin)}`),
    ...(origin.text === null ? [] : [fenced(visibleText(origin.text))]),
    ...(places ? [aside(`It may now be at ${places}.`)] : []),
  ];
}

function decisionView(event: NoteEvent): ShownComment {
  const said = aside(`${capitalised(doneLabel(event, "this"))}.`);
  return {
    id: event.id,
    speaker: speakerLabel(PLAIN_LOOK, event),
    label: "",
    at: event.at,
    markdown: event.body ? `${said}\n\n${safeMarkdown(event.body)}` : said,
    text: null,
    withdrawable: false,
    applicable: false,
  };
}

function aside(line: string): string {
  return `*${literal(line)}*`;
}

// A note's words as a forge shows them, and back.
import type { Place } from "../../core/anchor/anchor.ts";
import type { LocalComment } from "../../core/forge/local-comments.ts";
import { editorsLabel } from "../../core/review/editors.ts";
import type { Author, Decision } from "../../core/review/event.ts";
import type { NoteEvent } from "../../core/review/review.ts";
import type { Speaker } from "../../core/review/speaker.ts";
import {
  joinSuggestion,
  splitSuggestion,
  SUGGESTION_ONLY,
  type Words,
} from "../../core/review/suggestion.ts";
import type { NotedCommit } from "../../core/series/commit.ts";
import { closeFence } from "../../core/text/fences.ts";
import { LABELS } from "../../core/text/labels.ts";
import { capitalised, placeName, plainText, shortId } from "../../core/text/wording.ts";
import { codeSpan } from "../text/markdown.ts";

/** Whether a forge comment's text is just what we would have written for these words. */
export function isTextOf(words: Words, text: string): boolean {
  return [true, false].some((applicable) => plainText(writeWords(words, applicable)) === text);
}

/** A comment's text for a forge. Its suggestion is applicable only on the very lines that it replaces. */
export function writeWords({ body, suggestion }: Words, applicable: boolean): string {
  const text = closeFence(body.replaceAll("\r\n", "\n").trimEnd());
  return joinSuggestion({ body: text, suggestion }, applicable);
}

/** A forge comment's text and suggestion. Of several suggestions none is chosen. */
export function readWords(text: string, place: Place | null | undefined): Words {
  const { body, suggestion } = splitSuggestion(text, { place, onlyOne: true });
  return { body: body || SUGGESTION_ONLY, suggestion };
}

/** A name or a path, kept from turning into markup or mentioning anybody. */
function literal(text: string): string {
  return codeSpan(text.replace(/[\r\n\u2028\u2029]/g, " ").slice(0, 1000));
}

export function placeHeading(place: Place, caveat = ""): string {
  const side = place.side === "old" ? " before the change" : "";
  return `**On ${literal(placeName(place))}${side}**${caveat}`;
}

export function replyHeading(url: string): string {
  return `**In reply to** ${url}`;
}

/** What a reader must know besides the words: how much they weigh, and whose they are if not the poster's. */
export function commentHeadings(local: LocalComment, poster: Author | null): string[] {
  const { id, note, decision } = local;
  const weight = [
    note.severity === "note" ? "" : `${note.severity} severity`,
    note.kind === "defect" || note.kind === "question" ? note.kind : "",
  ];
  const label = decision
    ? decision.proposal
      ? `proposes to ${LABELS[decision.type].order}`
      : LABELS[decision.type].state
    : id === note.id && weight.filter(Boolean).join(" ");
  return [...(label ? [`**${capitalised(label)}**`] : []), ...speakerHeading(local, poster)];
}

/**
 * Names those who changed another's words. An edit that came from a forge shows there, and so does the
 * poster's of a comment that was written there.
 */
export function editorsHeading({ id, note, source }: LocalComment, poster: Author): string[] {
  const comment = [note, ...note.replies].find((it) => it.id === id);
  const editedBy = comment?.editedBy?.filter(
    ({ author, provenance: { kind } }) =>
      kind !== "import" && !(source !== null && kind === "human" && isPoster(author, poster)),
  );
  const label = editorsLabel(
    { editedBy },
    (it) => literal(it.author.name || it.author.email) + programOf(it),
  );
  return label ? [`**${capitalised(label)}**`] : [];
}

/** A decision that has no reason, as a comment's text. */
export function decisionInWords(decision: NoteEvent, poster: Author): string {
  const { state } = LABELS[decision.type as Decision];
  return [`**${capitalised(state)}**`, ...speakerHeading(decision, poster)].join(" · ");
}

function speakerHeading(speaker: Speaker, poster: Author | null): string[] {
  const { author, provenance } = speaker;
  if (provenance.kind === "human" && isPoster(author, poster)) return [];
  return [`**From ${literal(author.name || author.email)}**${programOf(speaker)}`];
}

function programOf({ provenance: { kind, producer } }: Speaker): string {
  return kind === "human" ? "" : ` (${kind}${producer ? ` ${literal(producer)}` : ""})`;
}

function isPoster({ email }: Author, poster: Author | null): boolean {
  return email.toLowerCase() === poster?.email.toLowerCase();
}

/** Names the commit that a note was written on, and for a note on its message the line there. */
export function commitHeading({ id, subject, anchor }: NotedCommit): string {
  const line = anchor?.start ? `line ${anchor.start} of ` : "";
  return `**On ${line}${anchor ? "the message of " : ""}commit ${shortId(id)}** ${literal(subject)}`;
}

import type { Decision, Event, EventOf, Stamp } from "../review/event.ts";
import { commentId } from "../review/ids.ts";
import { pulledKey } from "../review/pulled-copies.ts";
import type { Note, Review } from "../review/review.ts";
import { STATUS_AFTER } from "../review/status.ts";
import type { Words } from "../review/suggestion.ts";
import { shortId } from "../text/wording.ts";

export interface Wording extends Words {
  /** Names the event that brought these words, alike in every clone. */
  version: string;
  /** Whether they came from the forge. */
  pulled: boolean;
}

/** A note, a reply, or the reason for a decision: whatever becomes one comment on a forge. */
export interface LocalComment extends Pick<Stamp, "author" | "provenance"> {
  id: string;
  note: Note;
  decision: EventOf<Decision> | null;
  /** The id of the forge comment that it was pulled from. */
  source: string | null;
  /** As first written, then after each edit. */
  wordings: [Wording, ...Wording[]];
}

export function isPulled({ provenance }: Pick<Stamp, "provenance">, forge: string): boolean {
  return provenance.kind === "import" && provenance.producer === forge;
}

export function latestWording({ wordings }: LocalComment): Wording {
  return wordings.at(-1) ?? wordings[0];
}

/** The review's comments by id, in the order of their events. */
export function localCommentsOf(review: Review | null, forge: string): Map<string, LocalComment> {
  const localComments = new Map<string, LocalComment>();
  if (!review) return localComments;
  const notes = new Map(review.notes.map((note) => [note.id, note]));
  const add = (id: string, noteId: string, event: Event, words: Words) => {
    const note = notes.get(noteId);
    if (!note || localComments.has(id)) return;
    const pulled = isPulled(event, forge);
    const key = ("key" in event && event.key) || "";
    const prefix = pulledKey(forge, "");
    localComments.set(id, {
      id,
      note,
      author: event.author,
      provenance: event.provenance,
      decision: isDecision(event) ? event : null,
      source: pulled && key.startsWith(prefix) ? key.slice(prefix.length) : null,
      wordings: [{ ...words, version: shortId(id), pulled }],
    });
  };
  for (const event of review.events) {
    if (event.type === "note") {
      const id = commentId(review.id, event);
      add(id, id, event, { body: event.body, suggestion: event.suggestion ?? null });
    } else if (event.type === "reply") {
      add(commentId(event.note, event), event.note, event, { body: event.body, suggestion: null });
    } else if (event.type === "edit") {
      const local = localComments.get(event.reply ?? event.note);
      local?.wordings.push(reworded(latestWording(local), event, forge));
    } else if (isDecision(event) && event.body) {
      add(event.id, event.note, event, { body: event.body, suggestion: null });
    }
  }
  return localComments;
}

function isDecision(event: Event): event is EventOf<Decision> {
  return event.type in STATUS_AFTER;
}

function reworded(before: Words, edit: EventOf<"edit">, forge: string): Wording {
  return {
    body: edit.body ?? before.body,
    suggestion: edit.suggestion === undefined ? before.suggestion : edit.suggestion,
    version: shortId(edit.id),
    pulled: isPulled(edit, forge),
  };
}

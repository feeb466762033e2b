// Marks what is shown with whether a signature bears out its name.
import { eventsIn, type Weighed } from "../../core/gate/blockers.ts";
import { commentId } from "../../core/review/ids.ts";
import type { Proof } from "../../core/review/speaker.ts";
import type { NoteView } from "../../core/review/view.ts";
import type { OpenReview } from "../open/open-review.ts";
import { type Gate, usualGate } from "./gate.ts";

type Marked = { id: string; proof?: Proof | undefined };

/** The events, or views of them, each with its proof. Only a policy's signers can give one. */
export async function withProofs<Item extends Marked>(
  { signatures }: Gate,
  reviews: readonly Weighed[],
  items: Item[],
): Promise<Item[]> {
  if (!signatures) return items;
  const wanted = new Set(items.map(({ id }) => id));
  const proofs = new Map<string, Proof>();
  for (const weighed of reviews.toReversed()) {
    const events = eventsIn(weighed).filter((it) => wanted.has(it.id) && it.type !== "signature");
    for (const [id, proof] of await signatures.proofs(weighed, events)) proofs.set(id, proof);
  }
  return items.map((item) => marked(item, proofs.get(item.id)));
}

/** The threads with the proof of each comment and decision. A reworded comment is as good as its last edit. */
export async function notesWithProofs(open: OpenReview, notes: NoteView[]): Promise<NoteView[]> {
  const signatures = notes.length > 0 && (await usualGate(open.repo)).signatures;
  if (!signatures) return notes;
  const shown = new Set(notes.map(({ id }) => id));
  const events = eventsIn(open).filter((it) =>
    shown.has(it.type === "note" ? commentId(open.id, it) : "note" in it ? it.note : ""),
  );
  const proofs = await signatures.proofs(open, events);
  const comments = new Map<string, { email: string; proof: Proof | undefined }>();
  for (const event of events) {
    const [email, proof] = [event.author.email, proofs.get(event.id)];
    if (event.type === "note" || event.type === "reply") {
      const id = commentId(event.type === "note" ? open.id : event.note, event);
      if (!comments.has(id)) comments.set(id, { email, proof });
    } else if (event.type === "edit" && (event.body ?? event.suggestion) !== undefined) {
      const comment = comments.get(event.reply ?? event.note);
      if (comment?.proof === "verified" && (proof !== "verified" || email !== comment.email))
        comment.proof = proof === "false" ? proof : "unsigned";
    }
  }
  return notes.map((note) => ({
    ...marked(note, comments.get(note.id)?.proof),
    replies: note.replies.map((it) => marked(it, comments.get(it.id)?.proof)),
    events: note.events.map((it) => marked(it, proofs.get(it.id))),
  }));
}

function marked<Item extends Marked>(item: Item, proof: Proof | undefined): Item {
  return proof ? { ...item, proof } : item;
}

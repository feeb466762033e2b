// A clone that pulls a comment before it has synced the original holds both. A receipt shows them to be one.
import type { Event } from "./event.ts";
import { commentId } from "./ids.ts";

/** The key that makes a forge comment the same note or reply in every clone that pulls it. */
export const pulledKey = (forge: string, forgeComment: string) => `${forge}:${forgeComment}`;

/** The host in a web address. A comment's id is unique only on its server. */
export const serverOf = (url: unknown) => /^\w+:\/\/([^/]*)/.exec(String(url))?.[1];

/** The events without pulled copies of the review's own. What was said to a copy is said to its original. */
export function withoutPulledCopies(review: string, events: Event[]): Event[] {
  const posted = new Map<string, string>();
  for (const event of events) {
    if (event.type !== "receipt") continue;
    for (const { id, forgeComment } of event.comments)
      posted.set(`${serverOf(event.pullRequest)} ${pulledKey(event.forge, forgeComment)}`, id);
  }
  if (posted.size === 0) return events;

  const idOf = (event: Event) => commentId(event.type === "reply" ? event.note : review, event);
  const byId = new Map(events.map((event) => [idOf(event), event]));
  const originals = new Map<string | undefined, Event>();
  for (const [id, event] of byId) {
    const { provenance, foreign } = event;
    if (provenance.kind !== "import" || !foreign?.id) continue;
    const key = `${serverOf(foreign.fields?.url)} ${pulledKey(foreign.format, foreign.id)}`;
    const original = byId.get(posted.get(key) ?? "");
    if (original && original.foreign?.id !== foreign.id && standsFor(original, event))
      originals.set(id, original);
  }

  const threadOf = (original: Event) => ("note" in original ? original.note : idOf(original));
  return events.flatMap((event): Event | [] => {
    if (originals.has(idOf(event))) return [];
    if (!("note" in event)) return event;
    const thread = originals.get(event.note);
    const note = thread ? threadOf(thread) : event.note;
    if (event.type === "reply") return thread ? { ...event, note } : event;
    // A reply that came back as a note of its own cannot speak for its whole thread.
    if (thread && thread.type !== "note") return [];
    if (event.type !== "edit") return thread ? { ...event, note } : event;
    const original = originals.get(event.reply ?? event.note);
    // An edit that was pulled to the copy has our heading in its text. The next pull brings it without.
    if (original && event.provenance.kind === "import") return [];
    const reply = event.reply === undefined ? undefined : (original ?? byId.get(event.reply));
    if (!reply) return { ...event, note };
    return { ...event, note, reply: idOf(reply.type === "reply" ? { ...reply, note } : reply) };
  });
}

/** Whether nothing is lost if `copy` gives way to `original`. */
function standsFor(original: Event, copy: Event): boolean {
  if (copy.type === "verdict")
    return original.type === "verdict" && original.verdict === copy.verdict;
  return (
    (copy.type === "note" || copy.type === "reply") &&
    (original.type === "note" || "note" in original)
  );
}

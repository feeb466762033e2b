import type { Entry, Event } from "../review/event.ts";
import { fold } from "../review/fold.ts";
import { ancestry, inFoldOrder } from "../review/order.ts";
import type { Note, Reply, Review } from "../review/review.ts";

/**
 * The review as the other tool last knew it: what was exported to it, and what has come from it since.
 * A file is compared with this, so that it undoes nothing that happened here meanwhile.
 */
export function asLastKnown(
  { id, entries }: { id: string; entries: readonly Entry[] },
  formats: readonly string[],
  exported: readonly string[] = [],
): Review | null {
  const seen = ancestry(inFoldOrder(entries), exported);
  const isKnown = ({ id: event, type, foreign, provenance }: Event) =>
    seen.has(event) ||
    type === "start" ||
    type === "note" ||
    formats.includes(foreign?.format ?? "") ||
    (provenance.kind === "import" && formats.includes(provenance.producer ?? ""));
  return fold(
    id,
    entries.map((entry) =>
      entry.event && isKnown(entry.event) ? entry : { ...entry, event: null },
    ),
  );
}

/** Every text that a note, or one of its replies, has had. */
export function textsOf(note: Pick<Note, "body" | "events">, reply?: Reply): string[] {
  const earlier = note.events.flatMap((it) => (it.reply === reply?.id ? (it.previous ?? []) : []));
  return [(reply ?? note).body, ...earlier].map(plainText);
}

/** A text without the differences that saving it in another tool makes. */
export function plainText(text: string): string {
  return text.replaceAll("\r\n", "\n").trim();
}

import type { Entry, Event } from "../review/event.ts";
import { fold } from "../review/fold.ts";
import { ancestry, inFoldOrder } from "../review/order.ts";
import type { Note, Reply, Review } from "../review/review.ts";
import { plainText } from "../text/wording.ts";
import { isReportFormat } from "./finding.ts";

interface Stored {
  id: string;
  entries: readonly Entry[];
}

/**
 * The review as one copy of an export has had it: as it was after the `exported` events, and with those that
 * this very copy has `brought` since.
 */
export function asExported(
  stored: Stored,
  exported: readonly string[],
  brought: readonly string[] = [],
): Review | null {
  const own = new Set(brought);
  const seen = ancestry(inFoldOrder(stored.entries), exported);
  return foldOnly(stored, ({ id }) => seen.has(id) || own.has(id));
}

/**
 * The review as the other tool last knew it: what was exported to it, and what has come from it since.
 * A file is compared with this, so that it undoes nothing that happened here meanwhile.
 */
export function asLastKnown(
  stored: Stored,
  formats: readonly string[],
  exported: readonly string[] = [],
): Review | null {
  const seen = ancestry(inFoldOrder(stored.entries), exported);
  const isReport = formats.some(isReportFormat);
  const isKnown = ({ id: event, type, foreign, provenance }: Event) =>
    seen.has(event) ||
    type === "start" ||
    type === "note" ||
    formats.includes(foreign?.format ?? "") ||
    (isReport && provenance.kind === "analyzer") ||
    (provenance.kind === "import" && formats.includes(provenance.producer ?? ""));
  return foldOnly(stored, isKnown);
}

function foldOnly({ id, entries }: Stored, isKnown: (event: Event) => boolean): Review | null {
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

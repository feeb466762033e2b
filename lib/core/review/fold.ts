import type { Decision, Entry, Event, EventOf } from "./event.ts";
import { addEditor } from "./editors.ts";
import { commentId } from "./ids.ts";
import { ancestry, inFoldOrder } from "./order.ts";
import { withoutPulledCopies } from "./pulled-copies.ts";
import type { Note, NoteEvent, Reply, Review, Version } from "./review.ts";
import { STATUS_AFTER } from "./status.ts";
import { suggestionsOf } from "./suggestion.ts";
import { applyWithdrawals } from "./withdrawal.ts";

/**
 * Builds the review from its events. Clones that hold the same events get the same review, whatever order
 * they arrived in. Null if none of the events says what the review is about.
 */
export function fold(id: string, entries: readonly Entry[]): Review | null {
  const ordered = inFoldOrder(entries);
  const readable = ordered.map(({ event }) => event).filter((event) => event !== null);
  const stored = withoutPulledCopies(id, readable);
  const { events, blanked } = applyWithdrawals(id, stored);
  const heading = foldHeading(events);
  if (!heading) return null;
  return {
    id,
    ...heading,
    state: isClosed(ordered, events, blanked) ? "closed" : "open",
    revision: ordered.length,
    versions: foldVersions(events),
    notes: withRevisions(foldNotes(id, events, blanked), stored),
    events,
  };
}

export function eventsOf<Type extends Event["type"]>(
  events: readonly Event[],
  type: Type,
): EventOf<Type>[] {
  return events.filter((event): event is EventOf<Type> => event.type === type);
}

function foldHeading(
  events: Event[],
): Pick<Review, "title" | "summary" | "source" | "foreign"> | null {
  // Clones may start one review independently, and the one that said more should not lose it.
  const starts = eventsOf(events, "start");
  const first = starts.find(({ source }) => source.kind === "branch" && source.base) ?? starts[0];
  if (!first) return null;
  const changes = [...starts, ...eventsOf(events, "describe")];
  const foreign = changes.findLast((event) => event.foreign)?.foreign;
  return {
    title: changes.findLast(({ title }) => title !== undefined)?.title ?? null,
    summary: changes.findLast(({ summary }) => summary !== undefined)?.summary ?? null,
    source:
      changes.findLast(({ type, source }) => type === "describe" && source)?.source ?? first.source,
    ...(foreign && { foreign }),
  };
}

/** Whether the review is closed. A note that no `close` had seen keeps it open. */
function isClosed(ordered: Entry[], events: Event[], blanked: ReadonlySet<string>): boolean {
  const closes = eventsOf(events, "close").map(({ id }) => id);
  if (closes.length === 0) return false;
  const seen = ancestry(ordered, closes);
  return events.every(({ id, type }) => type !== "note" || seen.has(id) || blanked.has(id));
}

/** The event that begins each numbered version. Clones that record the same code make one of it. */
export function versionEvents(events: readonly Event[]): EventOf<"version">[] {
  return eventsOf(events, "version").filter(
    ({ fingerprint }, index, all) => fingerprint !== all[index - 1]?.fingerprint,
  );
}

function foldVersions(events: Event[]): Version[] {
  return versionEvents(events).map(({ base, head, uncommitted, fingerprint, at }, index) => {
    return { number: index + 1, base, head, uncommitted, fingerprint, at };
  });
}

function foldNotes(review: string, events: Event[], blanked: ReadonlySet<string>) {
  const notes = new Map<string, Note>();
  // Notes come first, so that a damaged event between a note and its reply cannot part them.
  for (const event of eventsOf(events, "note")) {
    const id = commentId(review, event);
    if (notes.has(id)) continue;
    const note = openThread(id, event);
    notes.set(id, blanked.has(event.id) ? { ...note, withdrawn: true } : note);
  }
  for (const event of events) {
    if (!("note" in event) || event.type === "withdraw") continue;
    const note = notes.get(event.note);
    if (note) applyToThread(note, event);
  }
  return notes;
}

/** Counts each thread's events. Those that were withdrawn or erased count too, so that no number comes twice. */
function withRevisions(notes: Map<string, Note>, stored: readonly Event[]): Note[] {
  for (const event of stored) {
    const note = "note" in event ? notes.get(event.note) : undefined;
    if (note) note.revision += 1 + (event.type === "withdraw" ? (event.erased?.length ?? 0) : 0);
  }
  return [...notes.values()];
}

function openThread(id: string, event: EventOf<"note">): Note {
  const { key = null, author, provenance, body, at: createdAt, foreign } = event;
  const { severity, kind, suggestion = null, anchor = null } = event;
  const note: Note = {
    id,
    key,
    author,
    provenance,
    body,
    createdAt,
    suggestion,
    revision: 1,
    status: "open",
    proposed: null,
    severity,
    kind,
    origin: anchor,
    followed: anchor && { id: event.id, anchor },
    replies: [],
    events: [],
    lastSpeaker: null,
  };
  if (event.commit) note.commit = event.commit;
  return foreign ? { ...note, foreign } : note;
}

function replyOf(id: string, event: EventOf<"reply">): Reply {
  const { key = null, author, provenance, body, at, foreign } = event;
  return { id, key, author, provenance, body, createdAt: at, ...(foreign && { foreign }) };
}

function applyToThread(note: Note, event: EventOf<"reply" | "edit" | "move" | Decision>): void {
  if (event.type === "reply") {
    const id = commentId(note.id, event);
    const repeated = event.key !== undefined && note.replies.some((reply) => reply.id === id);
    if (repeated) return;
    const reply = replyOf(id, event);
    if (suggestionsOf(reply).length > 0) setSuggestedFor(note, reply, event);
    note.replies.push(reply);
    note.lastSpeaker = reply;
    return;
  }
  const { id, type, author, provenance, at } = event;
  const record: NoteEvent = { id, type, author, provenance, at, body: null };
  note.events.push(record);
  if (event.type === "move") note.followed = { id, anchor: event.anchor };
  else if (event.type === "edit") applyEdit(note, event, record);
  else applyDecision(note, event, record);
}

function applyEdit(note: Note, event: EventOf<"edit">, record: NoteEvent): void {
  const target =
    event.reply === undefined ? note : note.replies.find(({ id }) => id === event.reply);
  if (event.reply !== undefined) record.reply = event.reply;
  if (!target) return;
  const suggested = suggestionsOf(target).join("\0");
  if (event.body !== undefined) {
    record.previous = target.body;
    record.body = target.body = event.body;
  }
  if (event.body !== undefined || event.suggestion !== undefined) addEditor(target, event);
  if (event.foreign) target.foreign = event.foreign;
  if (target === note) {
    note.severity = event.severity ?? note.severity;
    note.kind = event.kind ?? note.kind;
    if (event.suggestion !== undefined) note.suggestion = event.suggestion;
  }
  const isNew = event.replaces !== undefined || suggestionsOf(target).join("\0") !== suggested;
  if (isNew || typeof event.suggestion === "string") setSuggestedFor(note, target, event);
}

/** A new suggestion is for the lines that its event names, else for those that the note was last put on. */
function setSuggestedFor(
  note: Note,
  comment: Reply,
  { replaces }: EventOf<"reply" | "edit">,
): void {
  const lines = replaces ?? note.followed?.anchor.text;
  if (typeof lines === "string" && lines !== note.origin?.text) comment.suggestedFor = lines;
  else delete comment.suggestedFor;
}

function applyDecision(note: Note, event: EventOf<Decision>, record: NoteEvent): void {
  note.lastSpeaker = record;
  const status = STATUS_AFTER[event.type];
  record.body = event.body ?? null;
  if (event.proposal) record.proposal = true;
  else note.status = status;
  note.proposed = status === note.status ? null : status;
}

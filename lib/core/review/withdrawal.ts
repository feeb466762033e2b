// What a withdrawal does to a review: it hides a comment, and stands in for the events that it erased.
import { compareText, groupBy } from "../collections.ts";
import type { Entry, Event, EventOf } from "./event.ts";
import { commentId } from "./ids.ts";
import { speakerKey } from "./speaker.ts";

/** The text of a withdrawn note whose thread stays. */
export const WITHDRAWN = "(withdrawn)";

type Place = Pick<Entry, "id" | "parents">;

/** The id of the comment that an event adds, edits or moves. */
export function commentOf(review: string, event: Event): string | undefined {
  if (event.type === "note") return commentId(review, event);
  if (event.type === "reply") return commentId(event.note, event);
  if (event.type === "edit") return event.reply ?? event.note;
  return event.type === "move" ? event.note : undefined;
}

interface Shown {
  events: Event[];
  /** The ids of the `note` events that now only hold a thread's place. */
  blanked: Set<string>;
}

/** The events, in fold order, without what their authors took back. */
export function applyWithdrawals(review: string, ordered: Event[]): Shown {
  const withdrawals = ordered.filter((event) => event.type === "withdraw");
  const blanked = new Set<string>();
  if (withdrawals.length === 0) return { events: ordered, blanked };
  const threads = groupBy(ordered, (event) =>
    event.type === "note" ? commentId(review, event) : "note" in event ? event.note : undefined,
  );
  const changed = new Map<Event, Event[]>();
  // Replies go first, as a note's thread stays only for those that are left.
  for (const withdrawal of [true, false].flatMap((isReply) =>
    withdrawals.filter(({ reply }) => (reply !== undefined) === isReply),
  )) {
    const thread = (threads.get(withdrawal.note) ?? []).filter(
      (event) => changed.get(event)?.length !== 0,
    );
    for (const [event, shown] of withdraw(review, withdrawal, thread)) {
      changed.set(event, shown);
      for (const { id, type } of shown) if (type === "note") blanked.add(id);
    }
  }
  return { events: ordered.flatMap((event) => changed.get(event) ?? event), blanked };
}

/** What takes the place of each event of the thread that one withdrawal changes. */
function withdraw(
  review: string,
  withdrawal: EventOf<"withdraw">,
  thread: Event[],
): Map<Event, Event[]> {
  const target = withdrawal.reply ?? withdrawal.note;
  const isOwn = (event: Event) => speakerKey(event) === speakerKey(withdrawal);
  const adds = thread.filter(
    (it): it is EventOf<"note" | "reply"> =>
      (it.type === "note" || it.type === "reply") && commentOf(review, it) === target,
  );
  const at = thread.indexOf(withdrawal);
  const taken = adds.filter((it) => isOwn(it) && (it.key === undefined || thread.indexOf(it) < at));
  // A key can be used again, and the comment then starts afresh.
  const again = adds.find((it) => !taken.includes(it));
  const end = again ? thread.indexOf(again) : thread.length;
  if (taken.length === 0 && end < at) return new Map([[withdrawal, []]]);
  const earlier = thread.slice(0, end);
  const gone = new Map<Event, Event[]>(taken.map((event) => [event, []]));
  for (const event of earlier) if (commentOf(review, event) === target) gone.set(event, []);
  if (withdrawal.reply !== undefined) return gone;

  const isWorthKeeping = (event: Event) =>
    event.type === "reply" ||
    (!isOwn(event) && (event.type === "edit" ? event.severity : "body" in event && event.body));
  if (again || !earlier.some(isWorthKeeping)) {
    for (const event of earlier)
      if (event.type !== "reply" && event.type !== "withdraw") gone.set(event, []);
    return gone;
  }
  for (const event of earlier) {
    if (event.type === "move") gone.delete(event);
    // Another's judgement of its weight stands.
    if (event.type === "edit" && !event.reply && !isOwn(event))
      gone.set(event, [{ ...event, body: undefined, suggestion: undefined, replaces: undefined }]);
  }
  const blank = { type: "note", body: WITHDRAWN, severity: "note", kind: "comment" } as const;
  const { author, provenance, at: time, note: id } = withdrawal;
  const [first] = taken;
  return first?.type === "note"
    ? gone.set(first, [{ ...first, ...blank, suggestion: undefined }])
    : gone.set(withdrawal, [
        { ...blank, id, parents: [], author, provenance, at: time },
        withdrawal,
      ]);
}

/** The entries with their events as the review shows them, so that news repeats nothing that was withdrawn. */
export function asShown(
  entries: readonly Entry[],
  review: { events: Event[] } | null,
): readonly Entry[] {
  if (!review?.events.some(({ type }) => type === "withdraw")) return entries;
  const shown = new Map(review.events.map((event) => [event.id, event]));
  return entries.map(({ id, parents, event }) => ({
    id,
    parents,
    event: (event && shown.get(id)) ?? null,
  }));
}

/** The events that withdrawals erased and that are not among the entries, with the parents that they had. */
export function erasedEvents(entries: readonly Entry[]): Place[] {
  const claimed = entries
    .filter(({ event }) => event?.type === "withdraw")
    .sort((a, b) => compareText(a.id, b.id))
    .flatMap(({ event }) => (event as EventOf<"withdraw">).erased ?? []);
  if (claimed.length === 0) return [];
  const erased = new Map(claimed.map((it) => [it.id, it]));
  for (const { id } of entries) erased.delete(id);
  // No hash vouches for these parents, so they could close a circle, which has no order.
  const unordered = afterACircle([...entries, ...erased.values()]);
  return [...erased.values()].map(({ id, parents }) => ({
    id,
    parents: unordered.has(id) ? [] : parents,
  }));
}

/** The ids that lie on a circle of parents, or descend from one. */
function afterACircle(places: readonly Place[]): Set<string> {
  const ids = new Set(places.map(({ id }) => id));
  const links = places.flatMap(({ id, parents }) =>
    parents.filter((parent) => ids.has(parent)).map((parent) => ({ id, parent })),
  );
  const children = groupBy(links, ({ parent }) => parent);
  const waiting = new Map([...groupBy(links, ({ id }) => id)].map(([id, all]) => [id, all.length]));
  const ready = [...ids].filter((id) => !waiting.has(id));
  for (const parent of ready) {
    for (const { id } of children.get(parent) ?? []) {
      const left = (waiting.get(id) ?? 0) - 1;
      if (left > 0) waiting.set(id, left);
      else if (waiting.delete(id)) ready.push(id);
    }
  }
  return new Set(waiting.keys());
}

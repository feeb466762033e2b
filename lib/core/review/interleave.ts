import type { NoteEvent, Reply } from "./review.ts";

/** Each list keeps its own order; clocks only decide how the two are mixed. */
export function interleave(
  replies: readonly Reply[],
  events: readonly NoteEvent[],
): (Reply | NoteEvent)[] {
  const mixed: (Reply | NoteEvent)[] = [];
  let next = 0;
  for (const reply of replies) {
    for (
      let event = events[next];
      event && Date.parse(event.at) < Date.parse(reply.createdAt);
      event = events[++next]
    )
      mixed.push(event);
    mixed.push(reply);
  }
  return mixed.concat(events.slice(next));
}

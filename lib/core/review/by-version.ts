import type { Event } from "./event.ts";
import { versionEvents } from "./fold.ts";

/**
 * Each numbered version's events, starting with the one that recorded it. An event that names its code
 * goes with that code, as its writer may have been behind. Any other goes with the version before it.
 */
export function eventsByVersion(events: readonly Event[]): Event[][] {
  const firsts = new Set<Event>(versionEvents(events));
  const groups: Event[][] = [];
  /** By a version's fingerprint, and by its heads. */
  const groupOf = new Map<string | null | undefined, Event[]>();
  for (const event of events) {
    if (firsts.has(event)) groups.push([]);
    const latest = groups.at(-1);
    if (!latest) continue;
    if (event.type === "version") {
      groupOf.set(event.fingerprint, latest);
      if (event.head !== null) groupOf.set(event.head, latest);
    }
    (groupOf.get(codeNamedBy(event)) ?? latest).push(event);
  }
  return groups;
}

function codeNamedBy(event: Event): string | null | undefined {
  if (event.type === "viewed") return event.fingerprint;
  if (event.type === "verdict") return event.head;
  return "anchor" in event && event.anchor?.side === "new" ? event.anchor.commit : undefined;
}

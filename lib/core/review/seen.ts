import type { Entry } from "./event.ts";

export type Linked = Pick<Entry, "id" | "parents">;

const indexes = new WeakMap<readonly Linked[], Map<string, readonly string[]>>();

/**
 * The ids of the events that the writers of `events` had before them. Unlike the fold's order, this cannot
 * be changed by adding events.
 */
export function seenBy(links: readonly Linked[], events: readonly Linked[]): Set<string> {
  let parentsOf = indexes.get(links);
  if (!parentsOf) indexes.set(links, (parentsOf = new Map(links.map((it) => [it.id, it.parents]))));
  const seen = new Set(events.flatMap(({ parents }) => parents));
  for (const id of seen) for (const parent of parentsOf.get(id) ?? []) seen.add(parent);
  return seen;
}

import { compareText } from "../collections.ts";
import type { Entry } from "./event.ts";

/** By depth in the graph of parents, then by id: the same in every clone, whatever the clocks say. */
export function inFoldOrder<Item extends Entry>(entries: readonly Item[]): Item[] {
  const byId = new Map(entries.map((entry) => [entry.id, entry]));
  const depths = new Map<string, number>();
  const depthOf = (id: string) => depths.get(id) ?? -1;
  // A stack of our own, as a chain of events is far deeper than the call stack.
  const pending = entries.toReversed();
  for (let entry = pending.at(-1); entry; entry = pending.at(-1)) {
    const waiting = pending.length;
    let depth = 0;
    for (const id of entry.parents) {
      const parent = depths.has(id) ? undefined : byId.get(id);
      if (parent) pending.push(parent);
      depth = Math.max(depth, depthOf(id) + 1);
    }
    if (pending.length > waiting) continue;
    depths.set(entry.id, depth);
    pending.pop();
  }
  return [...byId.values()].sort(
    (a, b) => depthOf(a.id) - depthOf(b.id) || compareText(a.id, b.id),
  );
}

/** The events that no other names as a parent. */
export function latest(entries: readonly Entry[]): string[] {
  const named = new Set(entries.flatMap(({ parents }) => parents));
  return entries.filter(({ id }) => !named.has(id)).map(({ id }) => id);
}

/** The ids of all that the writers of `ids` had seen, `ids` included. Entries are in fold order. */
export function ancestry(ordered: readonly Entry[], ids: Iterable<string>): Set<string> {
  const seen = new Set(ids);
  for (const { id, parents } of ordered.toReversed()) {
    if (seen.has(id)) for (const parent of parents) seen.add(parent);
  }
  return seen;
}

import { compareText } from "../collections.ts";
import type { Entry } from "./event.ts";

const UNKNOWN = -1;

/**
 * Sorts events by depth in the graph of parents, then by id: the same in every clone, whatever the clocks
 * say.
 */
export function inFoldOrder<Item extends Entry>(entries: readonly Item[]): Item[] {
  const byId = new Map<string, { entry: Item; depth: number }>();
  for (const entry of entries) byId.set(entry.id, { entry, depth: UNKNOWN });
  const nodes = [...byId.values()];
  // A stack of our own, as a chain of events is far deeper than the call stack.
  const pending = nodes.toReversed();
  for (let node = pending.at(-1); node; node = pending.at(-1)) {
    const waiting = pending.length;
    let depth = 0;
    for (const id of node.entry.parents) {
      const parent = byId.get(id);
      if (parent?.depth === UNKNOWN) pending.push(parent);
      else if (parent) depth = Math.max(depth, parent.depth + 1);
    }
    if (pending.length > waiting) continue;
    node.depth = depth;
    pending.pop();
  }
  return nodes
    .sort((a, b) => a.depth - b.depth || compareText(a.entry.id, b.entry.id))
    .map(({ entry }) => entry);
}

/** The events that no other names as a parent. */
export function latest(entries: readonly Entry[]): string[] {
  const named = new Set<string>();
  for (const { parents } of entries) for (const id of parents) named.add(id);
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

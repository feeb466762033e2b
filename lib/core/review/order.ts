import { compareText } from "../collections.ts";
import type { Entry } from "./event.ts";

const UNKNOWN = -1;

/**
 * Sorts events by depth in the graph of parents, then by id: the same in every clone, whatever the clocks
 * say.
 */
export function inFoldOrder<Item extends Entry>(entries: readonly Item[]): Item[] {
  return asChain(entries) ?? byDepth(entries);
}

/**
 * The events in order if each has only the one before it as its parent, as in most reviews. Else null. They are
 * read in long runs that are in order already, so only the runs are looked up.
 */
function asChain<Item extends Entry>(entries: readonly Item[]): Item[] | null {
  const runAfter = new Map<string | undefined, Item[]>();
  let run: Item[] = [];
  for (const entry of entries) {
    // No hash vouches for the parents of an erased event, so it could stand in a chain beside its original.
    if (entry.parents.length > 1 || entry.event === null) return null;
    const parent = entry.parents[0];
    if (parent === undefined || parent !== run.at(-1)?.id) runAfter.set(parent, (run = []));
    run.push(entry);
  }
  const chain: Item[] = [];
  for (let left = runAfter.size; left > 0; left--) {
    const next = runAfter.get(chain.at(-1)?.id);
    if (!next) return null;
    for (const entry of next) chain.push(entry);
  }
  return chain.length === entries.length ? chain : null;
}

function byDepth<Item extends Entry>(entries: readonly Item[]): Item[] {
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
  const last = asChain(entries)?.at(-1);
  if (last) return [last.id];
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

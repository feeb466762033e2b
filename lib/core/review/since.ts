import type { Entry } from "./event.ts";
import { inFoldOrder } from "./order.ts";

/**
 * The entries that a clone may have lacked when it was at `revision`, in fold order. They need not be
 * the last ones, as a fetched event can sort before older ones. Where nothing tells which of two
 * concurrent events came first, both are given: one may be repeated, but none is missed.
 */
export function entriesSince<Item extends Entry>(
  entries: readonly Item[],
  revision: number,
  known: ReadonlySet<string>,
): Item[] {
  const ordered = inFoldOrder(entries);
  const arrived = ordered.length - revision;
  // Whatever follows a new event is new too, so no chain of them is longer than the number that arrived.
  const chainFrom = new Map<string, number>();
  const lengthAt = (id: string) => chainFrom.get(id) ?? 1;
  for (const { id, parents } of ordered.toReversed()) {
    for (const parent of parents)
      chainFrom.set(parent, Math.max(lengthAt(parent), lengthAt(id) + 1));
  }
  return ordered.filter(({ id }) => !known.has(id) && lengthAt(id) <= arrived);
}

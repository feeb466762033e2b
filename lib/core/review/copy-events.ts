import type { Entry } from "./event.ts";
import { commentId, eventId } from "./ids.ts";
import { inFoldOrder } from "./order.ts";

/**
 * The lines of some of a review's events, as another review stores them. Each follows the nearest of its
 * ancestors that is copied too, and names notes and events by their new ids. A line that needs neither change
 * stays as it is and keeps its id, and copying again gives the same lines.
 */
export function copyEvents(
  all: readonly (Entry & { line: string })[],
  chosen: ReadonlySet<string>,
  { from, to }: { from: string; to: string },
): string[] {
  const newIds = new Map<string, string>();
  /** For each event, the copied ones that stand for it as a parent. */
  const standIns = new Map<string, string[]>();
  const lines: string[] = [];
  for (const { id, parents: before, event, line: old } of inFoldOrder(all)) {
    const parents = [...new Set(before.flatMap((it) => standIns.get(it) ?? []))].sort();
    standIns.set(id, parents);
    if (!chosen.has(id) || old === "") continue;
    const renamed = old.replace(/(?<=[^\\]")[0-9a-f]{32}(?=")/g, (it) => newIds.get(it) ?? it);
    const isSame = renamed === old && parents.join() === before.toSorted().join();
    const line = isSame ? old : JSON.stringify({ ...(JSON.parse(renamed) as object), parents });
    const copy = eventId(line);
    lines.push(line);
    newIds.set(id, copy);
    standIns.set(id, [copy]);
    if (event?.type !== "note" && event?.type !== "reply") continue;
    const scope = event.type === "note" ? from : event.note;
    const newScope = event.type === "note" ? to : (newIds.get(scope) ?? scope);
    newIds.set(commentId(scope, event), commentId(newScope, { id: copy, key: event.key }));
  }
  return lines;
}

import { commonEnds } from "./diff.ts";

/** How many lines from a file's changes a note needs no diff. A cut slides by one repeated block, and few are longer. */
const CLEARANCE = 20;

/** Gives how far lines moved that are clear of every change, else null. This is most notes, and needs no diff. */
export function plainShifts(
  before: readonly string[],
  after: readonly string[],
): (start: number, end: number) => number | null {
  const { head, tail } = commonEnds(before, after);
  const [had, has] = [before.length, after.length];
  if (head === had && had === has) return () => 0;
  // Where the two ends overlap, the change could be cut anywhere between them.
  const lastAbove = Math.min(head, Math.min(had, has) - tail);
  const firstBelow = Math.max(had - tail, head + Math.max(0, had - has)) + 1;
  const clearance = head + tail === had && has > had ? 0 : CLEARANCE;
  return (start, end) =>
    end + clearance <= lastAbove ? 0 : start - clearance >= firstBelow ? has - had : null;
}

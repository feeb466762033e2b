/** How many of a commit's hashes are stored: the lowest, so that two samples can be compared. */
export const SAMPLE_SIZE = 24;

/**
 * The share of each ordered list of hashes that the other has too, from 0 to 1. A list that may be a
 * sample says nothing of hashes above its last, so those are left out of both.
 */
export function overlap(a: readonly string[], b: readonly string[]): [ofA: number, ofB: number] {
  const [limit] = [a, b].flatMap((it) => (it.length === SAMPLE_SIZE && it.at(-1)) || []).sort();
  const known = (list: readonly string[]) => (limit ? list.filter((it) => it <= limit) : list);
  const [left, right] = [known(a), new Set(known(b))];
  const common = left.filter((it) => right.has(it)).length;
  return common === 0 ? [0, 0] : [common / left.length, common / right.size];
}

/** How alike two commits' changed lines are, from 0 to 1. */
export function likeness(a: { lines: string[] }, b: { lines: string[] }): number {
  const [ofA, ofB] = overlap(a.lines, b.lines);
  return ofA === 0 ? 0 : (2 * ofA * ofB) / (ofA + ofB);
}

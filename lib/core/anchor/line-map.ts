import { similarity, squash, substance } from "./similarity.ts";

/** Below this, two lines in one hunk are different code, not an edit. */
const EDIT_SIMILARITY = 0.5;
/** Hunks with more pairs of lines than this are left unaligned. */
const MOST_PAIRS = 40_000;

/** For each old line, the index of the new line that it became, or -1. */
export function mapLines(before: readonly string[], after: readonly string[]): Int32Array {
  const [a, b] = [before.map(squash), after.map(squash)];
  const map = new Int32Array(a.length).fill(-1);
  const gaps: Gap[] = [[0, a.length, 0, b.length]];
  for (let gap = gaps.pop(); gap; gap = gaps.pop()) {
    let [a0, a1, b0, b1] = gap;
    while (a0 < a1 && b0 < b1 && a[a0] === b[b0]) map[a0++] = b0++;
    while (a0 < a1 && b0 < b1 && a[a1 - 1] === b[b1 - 1]) map[--a1] = --b1;
    const pins = longestRising(uniquePairs(a, b, [a0, a1, b0, b1]));
    if (pins.length === 0) {
      alignEdits(before, after, [a0, a1, b0, b1], map);
      continue;
    }
    for (const [i, j] of pins) {
      map[i] = j;
      gaps.push([a0, i, b0, j]);
      [a0, b0] = [i + 1, j + 1];
    }
    gaps.push([a0, a1, b0, b1]);
  }
  return map;
}

type Gap = [oldStart: number, oldEnd: number, newStart: number, newEnd: number];
type Pair = [old: number, new: number];

function uniquePairs(a: string[], b: string[], [a0, a1, b0, b1]: Gap): Pair[] {
  const positions = (lines: string[], from: number, to: number) => {
    const found = new Map<string, number>();
    lines.slice(from, to).forEach((line, at) => found.set(line, found.has(line) ? -1 : from + at));
    return found;
  };
  const inNew = positions(b, b0, b1);
  return [...positions(a, a0, a1)]
    .map(([line, i]): Pair => [substance(line) > 0 ? i : -1, inNew.get(line) ?? -1])
    .filter(([i, j]) => i >= 0 && j >= 0);
}

function longestRising(pairs: Pair[]): Pair[] {
  type Link = { pair: Pair; previous: Link | undefined };
  const tails: Link[] = [];
  for (const pair of pairs) {
    let [low, high] = [0, tails.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((tails[middle]?.pair[1] ?? 0) < pair[1]) low = middle + 1;
      else high = middle;
    }
    tails[low] = { pair, previous: tails[low - 1] };
  }
  const chain: Pair[] = [];
  for (let link = tails.at(-1); link; link = link.previous) chain.push(link.pair);
  return chain.reverse();
}

/** Pairs similar lines in order, one to one, for the greatest total similarity. */
function alignEdits(a: readonly string[], b: readonly string[], gap: Gap, map: Int32Array): void {
  const [a0, a1, b0, b1] = gap;
  const [rows, columns] = [a1 - a0, b1 - b0];
  if (rows * columns === 0 || rows * columns > MOST_PAIRS) return;
  const best = new Float64Array((rows + 1) * (columns + 1));
  const at = (i: number, j: number) => best[i * (columns + 1) + j] ?? 0;
  for (let i = rows - 1; i >= 0; i--) {
    for (let j = columns - 1; j >= 0; j--) {
      const score = similarity(a[a0 + i] ?? "", b[b0 + j] ?? "");
      const paired = score >= EDIT_SIMILARITY ? score + at(i + 1, j + 1) : 0;
      best[i * (columns + 1) + j] = Math.max(paired, at(i + 1, j), at(i, j + 1));
    }
  }
  for (let i = 0, j = 0; i < rows && j < columns;) {
    if (at(i, j) === at(i + 1, j)) i++;
    else if (at(i, j) === at(i, j + 1)) j++;
    else map[a0 + i++] = b0 + j++;
  }
}

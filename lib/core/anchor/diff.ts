import DiffMatchPatch from "diff-match-patch";

/** How many lines are compared at a time, to bound the work. A time limit would make the result depend on the machine. */
const WINDOW = 1000;
/** How deep the search for unique items recurses. Without a limit, crafted input could go on for ever. */
const MOST_DEPTH = 8;
/** The share of items in place at which two sequences of one length need no diff. A shift would upset far more. */
const IN_PLACE_SHARE = 0.9;

const differ = new DiffMatchPatch();
differ.Diff_Timeout = 0;

export type Pair = [old: number, new: number];
type Items = readonly string[];

/** A longest common subsequence: diff-match-patch, with one character standing for each item. */
export function commonPairs(a: Items, b: Items): Pair[] {
  const symbols = new Map<string, string>();
  const encode = (item: string) => {
    if (!symbols.has(item)) symbols.set(item, String.fromCharCode(symbols.size));
    return symbols.get(item);
  };
  const pairs: Pair[] = [];
  let [i, j] = [0, 0];
  const [left, right] = [a.map(encode).join(""), b.map(encode).join("")];
  for (const [operation, { length }] of differ.diff_main(left, right, false)) {
    if (operation === DiffMatchPatch.DIFF_DELETE) i += length;
    else if (operation === DiffMatchPatch.DIFF_INSERT) j += length;
    else for (let left = length; left > 0; left--) pairs.push([i++, j++]);
  }
  return pairs;
}

/** How many items two sequences share at their start, and how many at their end. These may overlap. */
export function commonEnds(a: Items, b: Items): { head: number; tail: number } {
  const most = Math.min(a.length, b.length);
  let [head, tail] = [0, 0];
  while (head < most && a[head] === b[head]) head++;
  while (tail < most && a[a.length - 1 - tail] === b[b.length - 1 - tail]) tail++;
  return { head, tail };
}

/** Pairs equal items in order, at any size: a patience diff, led by the items that occur once. */
export function equalPairs(a: Items, b: Items): Pair[] {
  const pairs: Pair[] = [];
  const walk = (a0: number, a1: number, b0: number, b1: number, depth: number) => {
    while (a0 < a1 && b0 < b1 && a[a0] === b[b0]) pairs.push([a0++, b0++]);
    let tail = 0;
    for (; a0 < a1 && b0 < b1 && a[a1 - 1] === b[b1 - 1]; tail++) [a1, b1] = [a1 - 1, b1 - 1];
    if (a0 < a1 && b0 < b1) {
      const [left, right] = [a.slice(a0, a1), b.slice(b0, b1)];
      const pins = depth < MOST_DEPTH ? longestRising(uniquePairs(left, right)) : [];
      let [i0, j0] = [a0, b0];
      for (const [i, j] of pins) {
        walk(i0, a0 + i, j0, b0 + j, depth + 1);
        pairs.push([a0 + i, b0 + j]);
        [i0, j0] = [a0 + i + 1, b0 + j + 1];
      }
      if (pins.length > 0) walk(i0, a1, j0, b1, depth + 1);
      else for (const [i, j] of repetitivePairs(left, right)) pairs.push([a0 + i, b0 + j]);
    }
    for (let at = 0; at < tail; at++) pairs.push([a1 + at, b1 + at]);
  };
  walk(0, a.length, 0, b.length, 0);
  return pairs;
}

/** The items that each side has once, and that are more than a bracket or two. */
function uniquePairs(a: Items, b: Items): Pair[] {
  const [NOWHERE, REPEATED] = [-1, -2];
  const seen = new Map<string, Pair>();
  a.forEach((item, at) => {
    const pair = seen.get(item);
    if (pair) pair[0] = REPEATED;
    else if (item.length > 2) seen.set(item, [at, NOWHERE]);
  });
  b.forEach((item, at) => {
    const pair = seen.get(item);
    if (pair) pair[1] = pair[1] === NOWHERE ? at : REPEATED;
  });
  return [...seen.values()].filter((pair) => pair[0] >= 0 && pair[1] >= 0);
}

/** The longest selection of pairs, given in old order, that is in new order too. */
function longestRising(pairs: Pair[]): Pair[] {
  type Chain = { pair: Pair; previous: Chain | undefined };
  const tails: Chain[] = [];
  for (const pair of pairs) {
    let [low, high] = [0, tails.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((tails[middle]?.pair[1] ?? 0) < pair[1]) low = middle + 1;
      else high = middle;
    }
    tails[low] = { pair, previous: tails[low - 1] };
  }
  const rising: Pair[] = [];
  for (let chain = tails.at(-1); chain; chain = chain.previous) rising.push(chain.pair);
  return rising.reverse();
}

/** Pairs items of which none is unique. It leaves out what only one side has, and diffs the rest a window at a time. */
function repetitivePairs(a: Items, b: Items): Pair[] {
  const inPlace = a.length === b.length ? [...a.keys()].filter((at) => a[at] === b[at]) : [];
  const shared = (items: Items, others: Set<string>) =>
    [...items.entries()].filter(([, item]) => others.has(item));
  const [left, right] = [shared(a, new Set(b)), shared(b, new Set(a))];
  if (
    inPlace.length >= IN_PLACE_SHARE * a.length &&
    inPlace.length >= Math.min(left.length, right.length)
  )
    return inPlace.map((at) => [at, at]);
  const window = (entries: typeof left, from: number) =>
    entries.slice(from, from + WINDOW).map(([, item]) => item);
  const pairs: Pair[] = [];
  for (let [i0, j0] = [0, 0]; i0 < left.length && j0 < right.length;) {
    const isLast = i0 + WINDOW >= left.length && j0 + WINDOW >= right.length;
    // The far half of a window is distorted by where it was cut.
    const kept = commonPairs(window(left, i0), window(right, j0)).filter(
      ([i, j]) => isLast || Math.min(i, j) < WINDOW / 2,
    );
    for (const [i, j] of kept) pairs.push([left[i0 + i]?.[0] ?? 0, right[j0 + j]?.[0] ?? 0]);
    if (isLast) break;
    const [i, j] = kept.at(-1) ?? [0, 0];
    const isStuck = Math.max(i, j) < WINDOW / 4;
    [i0, j0] = isStuck ? [i0 + WINDOW / 2, j0 + WINDOW / 2] : [i0 + i + 1, j0 + j + 1];
  }
  return pairs;
}

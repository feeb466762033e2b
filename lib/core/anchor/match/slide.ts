import type { Pair } from "../diff.ts";
import { type Line, saysSomething, type Text } from "../text.ts";

/**
 * A block that was added or removed can often be cut in several places, as when it ends like the one
 * before. Moves each cut to where the block looks most like a unit, changing `pairs` in place.
 * @returns for each pair that an equally good cut would have made otherwise, that other pair
 */
export function slideCuts(pairs: Pair[], old: Text, now: Text): Map<Pair, Pair> {
  const doubts = new Map<Pair, Pair>();
  for (let cut = 0; cut <= pairs.length; cut++) {
    const above: Pair = pairs[cut - 1] ?? [-1, -1];
    const below: Pair = pairs[cut] ?? [old.lines.length, now.lines.length];
    const [removed, added] = [below[0] - above[0] - 1, below[1] - above[1] - 1];
    if (removed > 0 === added > 0) continue;
    const [side, other] = removed > 0 ? ([0, 1] as const) : ([1, 0] as const);
    const [{ lines }, size, start] = [side === 0 ? old : now, removed + added, above[side] + 1];
    const repeats = (at: number) => lines[at]?.key === lines[at + size]?.key;
    const isAt = (offset: number, at: number) =>
      pairs[cut + offset]?.[side] === at && pairs[cut + offset]?.[other] === below[other] + offset;

    let [up, down] = [0, 0];
    while (isAt(up - 1, start + up - 1) && repeats(start + up - 1)) up--;
    while (isAt(down, start + down + size) && repeats(start + down)) down++;
    const best = bestOffsets(up, down, (offset) => awkwardness(lines, start + offset, size));
    pairs.slice(cut + up, cut + down).forEach((pair, index) => {
      const offset = up + index;
      pair[side] = start + offset + (offset < best.last ? 0 : size);
      if (offset >= best.first && offset < best.last)
        doubts.set(pair, pair.with(side, pair[side] + size) as Pair);
    });
    cut += down;
  }
  return doubts;
}

function bestOffsets(from: number, to: number, cost: (offset: number) => number) {
  let best = { first: from, last: from, cost: Infinity };
  for (let offset = from; offset <= to; offset++) {
    const here = cost(offset);
    if (here < best.cost) best = { first: offset, last: offset, cost: here };
    else if (here === best.cost) best.last = offset;
  }
  return best;
}

/**
 * How little a block looks like a unit. In any language a unit starts least indented, next to a blank line,
 * and with a word; the weights rank these in that order.
 */
function awkwardness(lines: readonly Line[], start: number, size: number): number {
  const isBlank = (line: Line | undefined) => line?.text.trim() === "";
  const opening = lines.slice(start, start + Math.min(size, 4)).find((line) => !isBlank(line));
  if (!opening) return 0;
  const isSetOff = isBlank(lines[start]) || isBlank(lines[start + size - 1]);
  return 4 * opening.text.search(/\S/) + (isSetOff ? 0 : 2) + (saysSomething(opening) ? 0 : 1);
}

import { groupBy } from "../../collections.ts";
import { passagesIn } from "../outline.ts";
import type { Line } from "../text.ts";
import type { Span } from "../trace.ts";

/** How many first letters a wrapped line is looked up by: two or three words, which few lines share. */
const OPENING = 12;
/** The most places that are tried for one line, the nearest first, so that repetitive text is not quadratic. */
const MOST_RUNS = 16;

/** Old lines whose letters and digits stand in the same order in the new, however they are wrapped. */
export type Run = Map<Line, Span>;

/** A line that says something, chained to the next one unless another's line comes between. */
interface Node {
  line: Line;
  next: Node | undefined;
}

/**
 * Every run between two sets of lines that begins and ends with a line on both sides.
 * @param home the line near which an old line is most likely found
 */
export function findRuns(
  lost: readonly Line[],
  free: readonly Line[],
  home: (old: Line) => Line | undefined,
): Run[] {
  const targets = chain(free);
  const byLetters = groupBy(targets, ({ line }) => line.letters);
  const byOpening = groupBy(targets, opening);
  const walked = new Map<Line, Set<Line>>();
  const runs: Run[] = [];
  for (const node of chain(lost)) {
    const starts = [byLetters.get(node.line.letters), byOpening.get(opening(node))];
    for (const target of starts.flatMap((nodes = []) => nearest(nodes, home(node.line)))) {
      if (!startAlike(node.line, target.line)) continue;
      const known = walked.get(node.line);
      if (known && (known.has(target.line) || known.size >= MOST_RUNS)) continue;
      const run = walk(node, target);
      for (const [line, { first }] of run)
        walked.set(line, (walked.get(line) ?? new Set<Line>()).add(first));
      if (run.size > 0) runs.push(run);
    }
  }
  return runs;
}

function startAlike({ letters: a }: Line, { letters: b }: Line): boolean {
  return a.length < b.length ? b.startsWith(a) : a.startsWith(b);
}

function chain(lines: readonly Line[]): Node[] {
  return passagesIn(lines).flatMap((stretch) => {
    const nodes = stretch.map((line): Node => ({ line, next: undefined }));
    nodes.forEach((node, at) => (node.next = nodes[at + 1]));
    return nodes;
  });
}

/** The first letters from a node on, across line breaks. */
function opening(start: Node): string {
  let letters = "";
  for (let node: Node | undefined = start; node && letters.length < OPENING; node = node.next)
    letters += node.line.letters.slice(0, OPENING - letters.length);
  return letters;
}

/** Up to `MOST_RUNS` nodes from `home` on. They must be in order, those of its file first. */
function nearest(nodes: readonly Node[], home: Line | undefined): readonly Node[] {
  if (nodes.length <= MOST_RUNS) return nodes;
  let [low, high] = [0, nodes.length];
  while (home && low < high) {
    const middle = (low + high) >> 1;
    const line = nodes[middle]?.line;
    if (line?.file === home.file && line.at < home.at) low = middle + 1;
    else high = middle;
  }
  const from = Math.min(low, nodes.length - MOST_RUNS);
  return nodes.slice(from, from + MOST_RUNS);
}

/** Follows two chains for as long as their letters agree, up to the last line break that both have. */
function walk(from: Node, to: Node): Run {
  const run: Run = new Map();
  const pending: [Line, Span][] = [];
  let [a, b]: (Node | undefined)[] = [from, to];
  let [i, j, first] = [0, 0, to.line];
  while (a && b) {
    const [left, right] = [a.line.letters, b.line.letters];
    const size = Math.min(left.length - i, right.length - j);
    if (!left.startsWith(right.slice(j, j + size), i)) break;
    if (i === 0) first = b.line;
    [i, j] = [i + size, j + size];
    if (i === left.length) {
      pending.push([a.line, { first, last: b.line }]);
      [a, i] = [a.next, 0];
    }
    if (j === right.length) [b, j] = [b.next, 0];
    if (i + j === 0) for (const [line, span] of pending.splice(0)) run.set(line, span);
  }
  return run;
}

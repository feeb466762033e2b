import { commonPairs } from "./diff.ts";
import { hasLetters, type Line, sumOf } from "./text.ts";

/** A longer text is known by this many pieces from its two ends. */
const MOST_PIECES = 400;
/** Brackets and commas are alike in all code, so they say little. */
const PUNCTUATION_WEIGHT = 0.3;

const PIECE = /\p{Lu}?\p{Ll}+|\p{Lu}+(?!\p{Ll})|\p{N}+|\S/gu;

/** A text as word pieces: `maxRetry_count` is `max`, `retry`, `_` and `count`. */
export interface Pieces {
  list: string[];
  /** The weight of all occurrences of each piece. */
  weights: Map<string, number>;
  weight: number;
}

function weightOf(piece: string): number {
  return hasLetters(piece) ? piece.length : PUNCTUATION_WEIGHT;
}

function split(text: string): Pieces {
  const reach = MOST_PIECES * 8;
  const sample = text.length > 2 * reach ? `${text.slice(0, reach)} ${text.slice(-reach)}` : text;
  const list = (sample.match(PIECE) ?? []).map((piece) => piece.toLowerCase());
  list.splice(MOST_PIECES / 2, list.length - MOST_PIECES);
  const weights = new Map<string, number>();
  for (const piece of list) weights.set(piece, (weights.get(piece) ?? 0) + weightOf(piece));
  return { list, weights, weight: sumOf(weights.values(), (weight) => weight) };
}

const known = new WeakMap<Line, Pieces>();

export function piecesOf(line: Line): Pieces {
  let pieces = known.get(line);
  if (!pieces) known.set(line, (pieces = split(line.text)));
  return pieces;
}

function commonWeight(a: Pieces, b: Pieces): number {
  return sumOf(commonPairs(a.list, b.list), ([at]) => weightOf(a.list[at] ?? ""));
}

function inOrder(a: Pieces, b: Pieces): number {
  return (2 * commonWeight(a, b)) / (a.weight + b.weight || 1);
}

/** The share of `part` that `whole` has too, in the same order. */
export function keptShare(part: string, whole: string): number {
  const pieces = split(part);
  return commonWeight(pieces, split(whole)) / (pieces.weight || 1);
}

/** The share of word pieces, weighted by length, that two texts have in the same order. */
export function similarity(a: string, b: string): number {
  return inOrder(split(a), split(b));
}

/** As `similarity`, but 0 below `least`, which for most pairs is plain without a diff. */
export function lineSimilarity(old: Line, line: Line, least: number): number {
  if (old.key === line.key) return 1;
  const [a, b] = [piecesOf(old), piecesOf(line)];
  let inAnyOrder = 0;
  for (const [piece, weight] of a.weights)
    inAnyOrder += Math.min(weight, b.weights.get(piece) ?? 0);
  if (2 * inAnyOrder < least * (a.weight + b.weight)) return 0;
  const score = inOrder(a, b);
  return score >= least ? score : 0;
}

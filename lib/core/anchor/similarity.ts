import { hasLetters, perLine } from "./text.ts";

/** The most pieces that a text is known by, taken from its two ends. It bounds the work on a minified line. */
const MOST_PIECES = 400;
/** How many characters at each end are read for those pieces. Few words are longer than 16. */
const MOST_READ = 8 * MOST_PIECES;
/** The weight of a bracket or comma, beside 1 for each letter. They are alike in all code, so they say little. */
const PUNCTUATION_WEIGHT = 0.3;

/** The likeness of texts that differ only in case, signs or a known rename. 1 is kept for the same text. */
export const NEARLY_EQUAL = 0.99;
/** The part of a likeness that ignores order, as arguments and operands are swapped. Order still counts most. */
const ANY_ORDER = 0.3;
/** The part of a likeness that goes by the shorter text, as many edits only add or only remove. */
const CONTAINED = 0.3;
/** How many pieces are the start of a line: its keyword, key or callee, which says what kind of line it is. */
const START_PIECES = 3;
/** The share of their difference that the same start makes up for, as in Jaro-Winkler similarity. */
const SAME_START = 0.2;
/** What is left of the likeness of lines that start differently, as a call and its extracted argument do. */
const OTHER_START = 0.9;
/** Texts that share less than this in any order are too unlike for their order to be worth working out. */
const WORTH_ORDERING = 0.2;

const PIECE = /\p{Lu}?\p{Ll}+|\p{Lu}+(?!\p{Ll})|\p{N}+|\S/gu;

/** A text as word pieces: `maxRetry_count` is `max`, `retry`, `_` and `count`. */
export interface Pieces {
  list: string[];
  /** The weight of each piece of the list. */
  sizes: number[];
  /** The pieces that are words or numbers, in order. */
  words: string[];
  /** By piece, the weight of all its occurrences. */
  weights: Map<string, number>;
  weight: number;
}

export function piecesIn(text: string): Pieces {
  const isLong = text.length > 2 * MOST_READ;
  const sample = isLong ? `${text.slice(0, MOST_READ)} ${text.slice(-MOST_READ)}` : text;
  const list = (sample.match(PIECE) ?? []).map((piece) => piece.toLowerCase());
  list.splice(MOST_PIECES / 2, list.length - MOST_PIECES);
  const pieces: Pieces = { list, sizes: [], words: [], weights: new Map(), weight: 0 };
  for (const piece of list) {
    const isWord = piece.length > 2 || hasLetters(piece);
    const size = isWord ? piece.length : PUNCTUATION_WEIGHT;
    if (isWord) pieces.words.push(piece);
    pieces.sizes.push(size);
    pieces.weights.set(piece, (pieces.weights.get(piece) ?? 0) + size);
    pieces.weight += size;
  }
  return pieces;
}

export const piecesOf = perLine(({ text }) => piecesIn(text));

/** One row of the table of `commonWeight`, kept so that no call allocates. */
const row = new Float64Array(MOST_PIECES + 1);

/** The weight of the heaviest sequence of pieces that both texts have in the same order. */
function commonWeight(a: Pieces, { list, sizes, weights }: Pieces): number {
  row.fill(0, 0, list.length + 1);
  for (const piece of a.list) {
    if (!weights.has(piece)) continue;
    for (let at = 0, diagonal = 0; at < list.length; at++) {
      const above = row[at + 1] as number;
      const taken = piece === list[at] ? diagonal + (sizes[at] as number) : 0;
      row[at + 1] = Math.max(above, row[at] as number, taken);
      diagonal = above;
    }
  }
  return row[list.length] as number;
}

/** The share of `part` that `whole` has too, in the same order. */
export function keptShare(part: string, whole: string): number {
  const pieces = piecesIn(part);
  return commonWeight(pieces, piecesIn(whole)) / (pieces.weight || 1);
}

/** The share of word pieces, weighted by length, that two texts have in the same order. Users see this one. */
export function similarity(a: string, b: string): number {
  const [left, right] = [piecesIn(a), piecesIn(b)];
  return (2 * commonWeight(left, right)) / (left.weight + right.weight || 1);
}

/** As `similarity`, but more lenient with the ways in which lines are edited. 0 without a word in common. */
export function likeness(a: Pieces, b: Pieces): number {
  if (!a.words.some((word) => b.weights.has(word))) return 0;
  let inAnyOrder = 0;
  a.weights.forEach((weight, piece) => (inAnyOrder += Math.min(weight, b.weights.get(piece) ?? 0)));
  const scale =
    (2 * (1 - CONTAINED)) / (a.weight + b.weight) + CONTAINED / Math.min(a.weight, b.weight);
  const inOrder = inAnyOrder * scale < WORTH_ORDERING ? inAnyOrder : commonWeight(a, b);
  const share = scale * (ANY_ORDER * inAnyOrder + (1 - ANY_ORDER) * inOrder);
  let start = 0;
  while (start < Math.min(START_PIECES, a.list.length) && a.list[start] === b.list[start]) start++;
  const madeUp = ((1 - share) * SAME_START * start) / START_PIECES;
  return Math.min(NEARLY_EQUAL, start === 0 ? OTHER_START * share : share + madeUp);
}

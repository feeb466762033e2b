import DiffMatchPatch from "diff-match-patch";

/** Longer texts are compared by their start: size bounds the work, where a clock would vary. */
const MOST_PIECES = 400;
/** Brackets and commas are alike in all code, so they say little. */
const PUNCTUATION_WEIGHT = 0.3;

const differ = new DiffMatchPatch();
differ.Diff_Timeout = 0;

export function squash(line: string): string {
  return line.replace(/\s+/g, "");
}

/** How much a text says: its letters and digits. */
export function substance(text: string): number {
  return text.replace(/[^\p{L}\p{N}]+/gu, "").length;
}

function pieces(text: string): string[] {
  const found = text
    .slice(0, MOST_PIECES * 16)
    .match(/\p{Lu}?\p{Ll}+|\p{Lu}+(?!\p{Ll})|\p{N}+|\S/gu);
  return (found ?? []).slice(0, MOST_PIECES).map((piece) => piece.toLowerCase());
}

/** The share of word pieces, weighted by length, that two texts have in the same order. */
export function similarity(a: string, b: string): number {
  const symbols = new Map<string, string>();
  const weights: number[] = [];
  const encode = (piece: string) => {
    if (!symbols.has(piece)) {
      symbols.set(piece, String.fromCharCode(weights.length));
      weights.push(substance(piece) || PUNCTUATION_WEIGHT);
    }
    return symbols.get(piece);
  };
  const weigh = (text: string) =>
    text.split("").reduce((sum, symbol) => sum + (weights[symbol.charCodeAt(0)] ?? 0), 0);
  const [left = "", right = ""] = [a, b].map((text) => pieces(text).map(encode).join(""));
  const common = differ
    .diff_main(left, right, false)
    .reduce((sum, [operation, text]) => (operation === 0 ? sum + weigh(text) : sum), 0);
  return (2 * common) / (weigh(left) + weigh(right) || 1);
}

import { splitLines } from "../../../lib/core/changeset/content.ts";
import type { Case } from "./cases.ts";
import { drawing } from "./generate.ts";

/** The lines of a case. As many after them supply words and look-alikes in the same style. */
const LENGTH = 60;
const WORD = /[A-Za-z]{2,}/g;

const wordsOf = (line: string): string[] => line.match(WORD) ?? [];

/**
 * Cases on both sides of every threshold: lines with any number of their words changed, and lines that gave way to
 * the most similar other one. No method can tell them all apart, so a looser rule shows as more wrong places, and a
 * stricter one as fewer right.
 */
export function generateBorderline(seed: string, count: number, texts: string[]): Case[] {
  const { below, draw } = drawing(`borderline ${seed}`);
  const long = texts.map(splitLines).filter(({ length }) => length > 2 * LENGTH);
  return Array.from({ length: count }, () => {
    const file = draw([...long]);
    const from = below(file.length - 2 * LENGTH);
    const old = file.slice(from, from + LENGTH);
    const isOld = new Set(old.map((line) => line.trim()));
    const donors = file
      .slice(from + LENGTH, from + 2 * LENGTH)
      .filter((it) => !isOld.has(it.trim()));
    const vocabulary = ["other", ...donors.flatMap(wordsOf)];

    const reworded = (line: string) => {
      const tenths = 1 + below(6);
      return line.replace(WORD, (word) => (below(10) < tenths ? draw([...vocabulary]) : word));
    };
    const lookAlike = (line: string) => {
      const shared = (it: string) => wordsOf(it).filter((word) => line.includes(word)).length;
      const [best = ""] = donors.sort((a, b) => shared(b) - shared(a)).splice(0, 1);
      return line.slice(0, line.search(/\S/)) + best.trim();
    };

    const rows = old.map((text) => ({ text }));
    const now = [...rows];
    const edits = rows.flatMap((row, at) => {
      if (wordsOf(row.text).length < 2 || below(4) > 0) return [];
      const [isKept, isMoved] = [below(2) === 0, below(3) === 0];
      row.text = isKept ? reworded(row.text) : lookAlike(row.text);
      if (isMoved) now.splice(below(LENGTH), 0, ...now.splice(now.indexOf(row), 1));
      return {
        row,
        at,
        isKept,
        category: `${isKept ? "reworded" : "replaced"}${isMoved ? ", moved" : ""}`,
      };
    });
    const line = (at: number) => ({ path: "a", start: at + 1, end: at + 1 });
    return {
      before: { a: `${old.join("\n")}\n` },
      after: { a: `${now.map(({ text }) => text).join("\n")}\n` },
      notes: edits.map(({ row, at, isKept, category }) => ({
        ...line(at),
        category,
        expect: isKept ? line(now.indexOf(row)) : ("stale" as const),
      })),
    };
  });
}

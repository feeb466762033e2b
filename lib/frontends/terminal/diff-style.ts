import type { ChangedFile, Hunk, Side } from "../../core/changeset/changeset.ts";
import { changedWords } from "../../core/changeset/word-diff.ts";
import { memoize, once } from "../../core/memoize.ts";
import type { Highlighter } from "../../formats/text/highlight.ts";
import type { LineStyle } from "./diff-line.ts";

/** The width of the largest line number that a file's hunks show. */
export function digitsFor({ hunks }: ChangedFile): number {
  const ends = hunks.map(
    (it) => Math.max(it.oldStart + it.oldLines, it.newStart + it.newLines) - 1,
  );
  return String(ends.reduce((a, b) => Math.max(a, b), 0)).length;
}

/**
 * Gives the style of a hunk's line by its index. A hunk is worked on when one of its lines is first
 * asked for, so drawing only what is visible costs only that.
 * @param whole the new side's whole text, without which a hunk that starts inside a comment is misread
 */
export function lineStyles(
  file: ChangedFile,
  highlight: Highlighter,
  whole?: readonly string[] | null,
): (hunk: Hunk, index: number) => LineStyle {
  const digits = digitsFor(file);
  const last = file.hunks.at(-1);
  const shown = whole?.slice(0, last ? last.newStart + last.newLines : 0) ?? [];
  const fromTop = once(() => highlight(file.path, shown));
  const stylesOf = memoize((hunk: Hunk): LineStyle[] => {
    const lines = textOn("new", hunk);
    const fits = lines.every((text, at) => text === shown[hunk.newStart - 1 + at]);
    const [tokens, first] = fits ? [fromTop(), 1] : [highlight(file.path, lines), hunk.newStart];
    const words = changedWords(hunk.lines);
    return hunk.lines.map((line, at) => ({
      digits,
      tokens: line.new === null ? undefined : tokens[line.new - first],
      changed: words[at],
    }));
  });
  return (hunk, index) => stylesOf(hunk)[index] ?? { digits };
}

function textOn(side: Side, { lines }: Hunk): string[] {
  return lines.filter((line) => line[side] !== null).map(({ text }) => text.replace(/\r$/, ""));
}

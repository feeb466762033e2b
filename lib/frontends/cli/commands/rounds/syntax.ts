import { type DiffFile, type DiffOptions, readFileLines } from "../../../../actions/diff.ts";
import { loadHighlighter, noHighlighting } from "../../../../formats/text/highlight.ts";
import { languageOf } from "../../../../formats/text/languages.ts";
import type { Syntax } from "../../views/diff.ts";

/** Highlighting is the slowest part of a diff, so in a huge one only the first files get it. */
const MOST_LINES = 20_000;
/** Reading a file from its top tells whether a hunk starts inside a comment or a string. */
const MOST_LINES_FROM_TOP = 4000;

export async function loadSyntax(
  files: readonly DiffFile[],
  options: DiffOptions,
): Promise<Syntax> {
  const chosen = within(
    MOST_LINES,
    files.filter(({ path, hunks }) => hunks.length > 0 && languageOf(path)),
    ({ hunks }) => hunks.reduce((sum, { newLines }) => sum + newLines, 0),
  );
  const fromTop = within(
    MOST_LINES_FROM_TOP,
    chosen.filter(({ status }) => status !== "added" && status !== "deleted"),
    ({ hunks }) => hunks.at(-1)?.newStart ?? 0,
  ).map(({ path }) => path);
  const paths = new Set(chosen.map(({ path }) => path));
  const [highlight, texts] = await Promise.all([
    loadHighlighter(paths),
    fromTop.length > 0 ? readFileLines("new", fromTop, options) : new Map<string, string[]>(),
  ]);
  return {
    texts,
    highlight: (path, lines) => (paths.has(path) ? highlight : noHighlighting)(path, lines),
  };
}

/** The files that fit into the budget, in order. */
function within(budget: number, files: DiffFile[], cost: (file: DiffFile) => number): DiffFile[] {
  return files.filter((file) => {
    const fits = cost(file) <= budget;
    if (fits) budget -= cost(file);
    return fits;
  });
}

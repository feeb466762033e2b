import { test } from "uvu";
import * as assert from "uvu/assert";
import { replaceLines } from "../../../lib/core/changeset/replace-lines.ts";
import { AnalyzedFile } from "../../../lib/core/import/analyzed-file.ts";
import { suggestionFor } from "../../../lib/core/import/fix.ts";
import { asSuggestion } from "../../../lib/core/review/suggestion.ts";
import { rdjsonCounting, sarifCounting } from "../../../lib/formats/analyzers/columns.ts";

const span = (line, column, endColumn, endLine = line) => ({
  start: { line, column },
  end: { line: endLine, column: endColumn },
});
const offset = (at, length, inBytes = false) => ({ offset: at, length, inBytes });

const ruff = rdjsonCounting("ruff");
const biome = rdjsonCounting("Biome");
const eslint = sarifCounting("ESLint", null, []);
const gcc = sarifCounting("GNU C17", null, []);
const anyRdjson = rdjsonCounting("lint");
const anySarif = sarifCounting("lint", null, []);

/** The file once the fix has become a suggestion and that is applied, or null if it is not offered. */
function fixed(text, counting, edits) {
  const file = new AnalyzedFile(text);
  const fix = edits.map(([at, inserted]) => ({ path: "a", span: at, text: inserted }));
  const found = suggestionFor(file, counting, file.linesOf(fix[0].span, counting.readings[0]), fix);
  const replacement = found && { ...found, text: asSuggestion(found.lines) };
  return replacement && replaceLines(Buffer.from(text), [replacement]).toString();
}

// oxfmt-ignore
const CASES: [string, string, unknown, string | null, ...unknown[]][] = [
  ["code points", "🙂é x\n", ruff, "🙂é y\n", [span(1, 4, 5), "y"]],
  ["UTF-16 units", "🙂é x\n", eslint, "🙂é y\n", [span(1, 5, 6), "y"]],
  ["bytes", "🙂é x\n", anyRdjson, "🙂é y\n", [span(1, 8, 9), "y"]],
  ["cells, after a tab", "\tp->colour;\n", gcc, "\tp->color;\n", [span(1, 12, 18), "color"]],
  ["cells, after wide and combining characters", "漢🙂e\u0301 x\n", gcc, "漢🙂e\u0301 y\n", [span(1, 7, 8), "y"]],
  ["cells, with other tab stops", "\tx\n", sarifCounting("GNU C17", null, ["-ftabstop=4"]), "\ty\n", [span(1, 5, 6), "y"]],
  ["a mark that is not counted", "\ufeffa b\n", ruff, "\ufeffa c\n", [span(1, 3, 4), "c"]],
  ["a mark that is counted", "\ufeffa b\n", biome, "\ufeffa c\n", [span(1, 4, 5), "c"]],
  ["offsets over CRLF and a mark", "\ufeffa\r\nb\nc d\r\n", eslint, "\ufeffa\r\nb\nc e\r\n", [offset(7, 1), "e"]],
  ["byte offsets", "\ufeffé\nx\n", eslint, "\ufeffé\ny\n", [offset(6, 1, true), "y"]],
  ["a deleted line", "a\nb\n", ruff, "b\n", [span(1, 1, 1, 2), ""]],
  ["joined lines", "a\nb\n", ruff, "a+b\n", [span(1, 2, 1, 2), "+"]],
  ["two edits", "a\nb\n", ruff, "A\n(b\n", [span(2, 1, 1), "("], [span(1, 1, 2), "A"]],
  ["a last newline added", "a", ruff, "a\n", [span(1, 2, 2), "\n"]],
  ["a last line without one deleted", "a\nb", ruff, "a\n", [span(2, 1, 2), ""]],
  ["a last newline removed", "a\n", ruff, null, [span(1, 2, 1, 2), ""]],
  ["a column past the line", "ab\n", ruff, null, [span(1, 3, 9), "x"]],
  ["a column inside a character", "🙂é x\n", anyRdjson, null, [span(1, 2, 3), "y"]],
  ["edits that overlap", "abcdef\n", ruff, null, [span(1, 1, 5), ""], [span(1, 3, 6), ""]],
  ["an undeclared unit, where it matters", "🙂 x y\n", anySarif, null, [span(1, 4, 5), "z"]],
  ["an undeclared unit, where it does not", "é x\n", anySarif, "é z\n", [span(1, 3, 4), "z"]],
  ["a mark that may be counted", "\ufeffa + b + c\n", anyRdjson, null, [span(1, 5, 6), "z"]],
  ["bytes that cut a word, where code points do not", "é; let a\n", anyRdjson, null, [span(1, 4, 7), "const"]],
  ["a line end that only the tool may see", "a\rb\nc\n", ruff, null, [span(2, 1, 2), "x"]],
];

for (const [name, text, counting, expected, ...edits] of CASES)
  test(`a fix is exact or not offered: ${name}`, () =>
    assert.is(fixed(text, counting, edits), expected));

test.run();

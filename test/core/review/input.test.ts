import { test } from "uvu";
import * as assert from "uvu/assert";
import { usualBatch, usualFields } from "../../../lib/core/review/lenient-input.ts";
import { lenient, NoteInput } from "../../../lib/core/review/note-input.ts";
import { wholeLineSuggestion } from "../../../lib/core/review/quoted-suggestion.ts";
import { toJsonSchema } from "../../../lib/formats/text/json-schema.ts";

test("other spellings of a note's fields are taken, unless they disagree", () => {
  const cases = [
    [
      { file: "./f", line: "3" },
      { path: "f", start: 3 },
    ],
    [{ line: "3-5" }, { start: 3, end: 5 }],
    [
      { start_line: 3, endLine: 5, line: null },
      { start: 3, end: 5 },
    ],
    [
      { severity: "HIGH", kind: "Defect", side: "OLD" },
      { severity: "high", kind: "defect", side: "old" },
    ],
    [
      { severity: "nit", body: "NIT" },
      { severity: "low", body: "NIT" },
    ],
    [
      { start: 3, line: 5 },
      { start: 3, line: 5 },
    ],
    [
      { start: "3-5", end: 9 },
      { start: "3-5", end: 9 },
    ],
    [{ path: "./../f" }, { path: "../f" }],
  ];
  for (const [given, usual] of cases) assert.equal(usualFields(given), usual);
  assert.equal(toJsonSchema(lenient(NoteInput)), toJsonSchema(NoteInput));
});

test("a bare note is a batch, and keeps its guards", () => {
  assert.equal(usualBatch({ body: "x", revision: "2", fingerprint: "f" }), {
    revision: 2,
    fingerprint: "f",
    notes: [{ body: "x" }],
  });
});

const LINE = "  const total = price(item) * count;";

test("a suggestion for the quoted part of a line leaves the rest of it", () => {
  const cases = [
    ["count", "quantity", "  const total = price(item) * quantity;"],
    ["price(item)", "price(item, tax)\n", "  const total = price(item, tax) * count;"],
    ["price(item)  *  count", "cost(item)", "  const total = cost(item);"],
    ["* count;", "* count + 1;", "  const total = price(item) * count + 1;"],
    [LINE.trim(), "return 0;", "  return 0;"],
  ];
  for (const [quote, suggestion, lines] of cases)
    assert.is(wholeLineSuggestion(LINE, quote, suggestion), lines);
  assert.is(wholeLineSuggestion("f(g(a))", "g(a)", "g(b)"), "f(g(b))");
});

test("a suggestion for the whole line stays as it is, whatever part was quoted", () => {
  const cases = [
    ["count", "  const total = price(item) * quantity;"],
    ["count", "let total = price(item) * quantity"],
    ["total", "  return 0;"],
    [LINE, "return 0;"],
    [LINE.trim(), "    return 0;"],
    [LINE.trim(), ""],
  ];
  for (const [quote, suggestion] of cases)
    assert.is(wholeLineSuggestion(LINE, quote, suggestion), suggestion);
});

test("one that could be either is refused", () => {
  for (const [quote, suggestion] of [
    ["count", ""],
    ["count", "return early"],
    ["total", "let total = 0;"],
    ["co", "xy"],
  ])
    assert.throws(() => wholeLineSuggestion(LINE, quote, suggestion), /only part of/, suggestion);
});

test.run();

import { test } from "uvu";
import * as assert from "uvu/assert";
import {
  joinSuggestion,
  splitSuggestion,
  suggestionFit,
} from "../../../lib/core/review/suggestion.ts";
import { anchorOn, threadOf } from "../../support/events.ts";

const block = (code, info = "suggestion") => `\`\`\`${info}\n${code}\n\`\`\``;

test("a suggestion is taken out of a text by one rule", () => {
  const two = `A\n\n${block("x")}\n\nOr\n\n${block("y")}`;
  for (const [text, options, body, suggestion] of [
    [`Why\n\n${block("x")}`, {}, "Why", "x"],
    [`Why\r\n${block("x").replaceAll("\n", "\r\n")}\r\n\r\nThanks`, {}, "Why\n\nThanks", "x"],
    [block("x", "suggestion:-0+0"), {}, "", "x"],
    [`Why\n\nSuggested change:\n${block("x", "text")}`, {}, "Why", "x"],
    [two, {}, `A\n\n${block("x")}\n\nOr`, "y"],
    [two, { onlyOne: true }, two, null],
    [block("x", "suggestion:-1+0"), {}, block("x", "suggestion:-1+0"), null],
    ["```suggestion\nx", {}, "```suggestion\nx", null],
    ...[null, { side: "old", start: 1 }, { side: "new", start: null }].map((place) => [
      block("x"),
      { place },
      block("x"),
      null,
    ]),
  ])
    assert.equal(splitSuggestion(text, options), { body, suggestion }, text);
});

test("what is joined is split again, even after a body that leaves a fence open", () => {
  for (const suggestion of ["", "\n", "a\n\n", "```\nx\n```", "  indented"])
    for (const applicable of [true, false])
      assert.equal(splitSuggestion(joinSuggestion({ body: "B", suggestion }, applicable)), {
        body: "B",
        suggestion,
      });
  assert.is(
    splitSuggestion(joinSuggestion({ body: "```js\nopen", suggestion: "x" })).suggestion,
    "x",
  );
});

test("a suggestion fits the lines that it was made for, wherever the note began", () => {
  const text = "one\ntwo\nthree\n";
  const note = (more = {}) => ["reviewer", { type: "note", anchor: anchorOn(text, 1), ...more }];
  const move = ["reviewer", { type: "move", anchor: anchorOn(text, 3) }];
  const edit = (more) => ["reviewer", { type: "edit", ...more }];
  for (const [steps, fitting] of [
    [[note({ suggestion: "x" })], "one"],
    [[note({ suggestion: "x" }), move], "one"],
    [[note({ suggestion: "x" }), move, edit({ body: "Reworded" })], "one"],
    [[note({ body: block("x") }), move, edit({ body: `Reworded\n${block("x")}` })], "one"],
    [[note(), move, edit({ suggestion: "x" })], "three"],
    [[note(), edit({ suggestion: "x" }), move], "one"],
    [[note(), edit({ suggestion: "x", replaces: "two" })], "two"],
    [[note(), move, ["author", { type: "reply", body: block("x") }]], "three"],
  ]) {
    const thread = threadOf(...(steps as unknown[]));
    const fits = (line) => {
      const current = { path: "a.ts", side: "new", start: 7, end: 7 };
      const anchor = {
        origin: thread.origin,
        current,
        code: { start: 7, lines: [line] },
        evidence: {},
      };
      return suggestionFit(anchor, thread.replies[0] ?? thread).fits;
    };
    assert.equal(["one", "two", "three"].filter(fits), [fitting], JSON.stringify(steps));
  }
});

test.run();

// A floor under the figures of docs/anchoring.md, from a small seeded run of the benchmark's generators.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { type Case, verdict } from "../../bench/anchors/cases.ts";
import { generate, SOURCES, sourceTexts } from "../../bench/anchors/generate.ts";
import { generateSorted } from "../../bench/anchors/sorted.ts";
import { placer } from "../../support/reanchor.ts";

function holds(cases: Case[], leastCorrect: number, mostWrong: number) {
  const results = cases.flatMap(({ before, after, notes }) => {
    const place = placer(before, after);
    return notes.map((note) => ({ note, result: verdict(note, place(note).current as never) }));
  });
  const having = (wanted) => results.filter(({ result }) => result === wanted);
  assert.ok(results.length > 200);
  assert.ok(having("wrong").length <= mostWrong * results.length, JSON.stringify(having("wrong")));
  assert.ok(
    having("correct").length >= leastCorrect * results.length,
    JSON.stringify(having("missed")),
  );
}

test("generated edits of real files leave 97% of notes in the right place, and at most 1.5% in a wrong one", () => {
  holds(generate("1", 50, sourceTexts(SOURCES)), 0.97, 0.015);
});

test("sorting imports and keys loses no note", () => {
  holds(generateSorted("1", 60), 1, 0);
});

test.run();

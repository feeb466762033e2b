// A floor under the figures of docs/anchoring.md, from small seeded runs of the benchmark's generators.
// Each is today's exact result, so that any changed threshold shows. Accept a new one only if it is better.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { generateBorderline } from "../../bench/anchors/borderline.ts";
import { type Case, verdict } from "../../bench/anchors/cases.ts";
import { generate, SOURCES, sourceTexts } from "../../bench/anchors/generate.ts";
import { generateSorted } from "../../bench/anchors/sorted.ts";
import { placer } from "../../support/reanchor.ts";

const texts = sourceTexts(SOURCES);
const [edited, borderline] = [generate("1", 30, texts), generateBorderline("1", 120, texts)];

function holds(cases: Case[], known, expected: { correct: number; wrong: number }) {
  const counts = { correct: 0, wrong: 0, missed: 0 };
  for (const { before, after, notes } of cases) {
    const place = placer(before, after, known);
    for (const note of notes) counts[verdict(note, place(note).current as never)]++;
  }
  assert.equal({ correct: counts.correct, wrong: counts.wrong }, expected);
}

test("generated edits of real files put no note in a wrong place", () => {
  holds(edited, "all", { correct: 163, wrong: 0 });
});

test("sorting imports and keys loses no note", () => {
  holds(generateSorted("1", 60), "all", { correct: 1256, wrong: 0 });
});

test("borderline edits are placed as often as they were, rightly and wrongly", () => {
  holds(borderline, "all", { correct: 759, wrong: 123 });
});

test("and so it is with the quoted lines alone", () => {
  holds(borderline.slice(0, 40), "quote", { correct: 209, wrong: 24 });
});

test.run();

// How well and how fast notes follow their code. See docs/anchoring.md.
//   npm run bench:anchors -- [--seed TEXT] [--cases N] [--source FOLDER]... [--no-scale] [CASES.jsonl...]
import { basename } from "node:path";
import { parseArgs } from "node:util";
import { groupBy } from "../../lib/core/collections.ts";
import { generateBorderline } from "./anchors/borderline.ts";
import { type Case, readCases, verdict } from "./anchors/cases.ts";
import { generate, SOURCES, sourceTexts } from "./anchors/generate.ts";
import { METHODS } from "./anchors/methods.ts";
import { SCALES, stage } from "./anchors/scale.ts";
import { generateSorted } from "./anchors/sorted.ts";
import { printTable, timeRatio } from "./measure.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seed: { type: "string", default: "1" },
    cases: { type: "string", default: "200" },
    source: { type: "string", multiple: true, default: SOURCES },
    "no-scale": { type: "boolean" },
  },
});

function judged(cases: Case[], method: (typeof METHODS)[string]) {
  return cases.flatMap((sample) => {
    const place = method(sample);
    return sample.notes.map((note) => ({
      category: note.category,
      result: verdict(note, place(note)),
    }));
  });
}

function shares(rows: ReturnType<typeof judged>): number[] {
  return ["correct", "wrong", "missed"].map(
    (wanted) => (100 * rows.filter(({ result }) => result === wanted).length) / rows.length,
  );
}

function report(title: string, cases: Case[]): void {
  const results = Object.entries(METHODS).map(
    ([name, method]) => [name, judged(cases, method)] as const,
  );
  const ours = results[0]?.[1] ?? [];
  const header = ["% correct", "% wrong", "% missed"];
  printTable(
    `${title}: ${ours.length} notes`,
    ["Method", ...header],
    results.map(([name, rows]) => [name, ...shares(rows)]),
  );
  printTable(
    `${title}, by kind of edit`,
    ["Edit", "Notes", ...header],
    [...groupBy(ours, ({ category }) => category)].map(([name, rows]) => [
      name,
      `${rows.length}`,
      ...shares(rows),
    ]),
  );
}

async function reportScale(): Promise<void> {
  const rows: unknown[] = [];
  for (const [name, make] of Object.entries(SCALES)) {
    const scale = make();
    const { repo, rewrite } = await stage(scale);
    const time = () => timeRatio(repo, "git review show --json", { runs: 5 });
    const unchanged = time();
    rewrite();
    const right = repo
      .notes()
      .filter(({ anchor }, at) => (anchor.current?.start ?? null) === scale.notes[at]?.expect);
    rows.push([name, `${right.length} of ${scale.notes.length}`, unchanged, time()]);
  }
  printTable(
    "show --json, as a multiple of node -e 0",
    ["Case", "Right", "Before the rewrite", "After it"],
    rows,
  );
}

for (const file of positionals) report(basename(file), readCases(file));
if (positionals.length === 0) {
  const [{ seed }, count, texts] = [values, Number(values.cases), sourceTexts(values.source)];
  report(`Generated with seed ${seed}`, generate(seed, count, texts));
  report(`Sorted with seed ${seed}`, generateSorted(seed, count));
  report(`Borderline with seed ${seed}`, generateBorderline(seed, count, texts));
  if (!values["no-scale"]) await reportScale();
}

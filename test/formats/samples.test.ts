import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import addFormats from "ajv-formats";
import Ajv from "ajv/dist/2020.js";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { importAppraise } from "../../lib/actions/import-appraise.ts";
import { decodePatch } from "../../lib/formats/patch/decode.ts";
import { changesetFiles, changesetPatch } from "../../lib/formats/mire/changeset.ts";
import { portablePatch } from "../../lib/formats/patch/write.ts";
import { readVette } from "../../lib/formats/vette/payload.ts";
import { renderVette } from "../../lib/formats/vette/render.ts";
import { SAMPLES, testWithSamples } from "../support/needs.ts";
import { emptyRepo, topicRepo } from "../support/sandbox.ts";
import { bring, exported, notesOf, placeOf, refusal } from "../support/files.ts";

const sample = (path) => readFileSync(join(SAMPLES, "formats", path), "utf8");
const samplesIn = (folder) =>
  readdirSync(join(SAMPLES, "formats", folder)).map((name) => `${folder}/${name}`);

testWithSamples(
  "leanreview's samples are placed as leanreview places them, and exported by its schema",
  async () => {
    const isValid = addFormats(new Ajv()).compile(
      JSON.parse(sample("leanreview/leanreview-review.schema.json")),
    );
    const cart = (...lines) =>
      lines.map((it) => `${it < 0 ? "old " : ""}src/cart.js:${Math.abs(it)}`);
    for (const [name, places] of Object.entries({
      "valid/comments-null": [],
      "valid/left-on-renamed-file": ["old lib/util.js:2", "old lib/util.js:2"],
      "valid/patch-as-string": cart(4),
      "valid/replies-and-states": [...cart(4), "src/cart.js:3-4", ...Array(4).fill("unplaced")],
      "valid/side-spellings": cart(-2, 4, -3, 4),
      "valid/unknown-fields": cart(4),
      "upstream/doc-example": ["internal/api/handler.go:72"],
    })) {
      const repo = emptyRepo();
      const review = (await bring(repo, sample(`leanreview/${name}.review.json`))).review.id;
      assert.equal((await notesOf(repo, review)).map(placeOf), places, name);
      assert.ok(isValid(await exported(repo, "leanreview", { review })), name);
    }
    for (const path of samplesIn("leanreview/invalid"))
      assert.match(
        await refusal(bring(emptyRepo(), sample(path))),
        /^(invalid_input|unsupported_version)/,
      );
  },
);

testWithSamples(
  "Mire's samples come back with the same hunks, notes and fingerprints",
  async () => {
    const repo = emptyRepo();
    const ids = [];
    for (const path of ["own/review-before.json", "upstream/de47985-847ffe1.json"]) {
      const file = JSON.parse(sample(`mire/${path}`));
      const review = (await bring(repo, file)).review.id;
      const back = await exported(repo, "mire", { review });
      const contents = ({ changeset }) =>
        changeset.files.map((it) => ({ ...it, fingerprint: null }));
      assert.equal([contents(back), back.notes], [contents(file), file.notes]);
      ids.push(review);
    }
    assert.equal(
      (await bring(repo, sample("mire/own/location-batch.json"), { review: ids[0] })).counts,
      [2, 0, 0],
    );
    assert.is(
      (await bring(repo, sample("mire/own/notes-export.json"), { review: ids[0] })).added,
      0,
    );
    const after = (await bring(repo, sample("mire/own/review-after.json"))).review.id;
    assert.equal((await notesOf(repo, after)).map(placeOf), [
      "old docs/prix.md:2",
      "src/cart.js:6",
      "unplaced",
      "unplaced",
    ]);
    assert.equal(
      changesetFiles(sample("mire/own/after.patch")),
      JSON.parse(sample("mire/own/review-after.json")).changeset.files,
    );
  },
);

testWithSamples("every sample patch outlives the trip through Mire's form", () => {
  const paths = [...samplesIn("mire/upstream"), ...samplesIn("leanreview/upstream")].filter((it) =>
    /(?<!empty|malformed)\.(patch|diff)$/.test(it),
  );
  assert.is(paths.length, 9);
  for (const path of paths) {
    const shape = (files) => files.map((it) => [it.status, it.old?.path, it.new?.path, it.content]);
    const files = changesetFiles(portablePatch(decodePatch(sample(path), path).text));
    const plain = (it) =>
      JSON.stringify(shape(it), (key, value) => (key === "fingerprint" ? undefined : value));
    assert.is(plain(changesetFiles(changesetPatch(files))), plain(files), path);
  }
  assert.throws(() => decodePatch(sample("mire/upstream/malformed.patch"), "it"), /of the patch/);
});

testWithSamples("vette's samples give its bodies and its messages", () => {
  for (const path of samplesIn("vette/valid").filter((it) => it.includes(".expected")))
    assert.equal(
      readVette(sample(path.replace(".expected", ""))).map(renderVette),
      JSON.parse(sample(path)),
    );
  for (const [name, message] of Object.entries(JSON.parse(sample("vette/invalid-messages.json"))))
    assert.throws(
      () => readVette(sample(`vette/invalid/${name}`)),
      (error) => error.message.startsWith(message),
      name,
    );
});

testWithSamples(
  "ESLint's and Ruff's reports from another machine find their lines, and Ruff's fixes are right",
  async () => {
    const imported = async (name) => {
      const repo = topicRepo();
      for (const path of samplesIn("analyzers/src"))
        repo.write(path.replace("analyzers/", ""), sample(path));
      await bring(repo, sample(`analyzers/${name}`));
      return (await notesOf(repo)).map((it) => [
        it.anchor.current.start,
        it.severity,
        it.suggestion,
      ]);
    };
    assert.equal(await imported("eslint.sarif"), [
      [2, "medium", null],
      [3, "medium", null],
      [4, "high", null],
      [7, "high", null],
    ]);
    for (const [name, severity] of [
      ["ruff.sarif", "high"],
      ["ruff.rdjson", "medium"],
      ["ruff.rdjsonl", "medium"],
    ])
      assert.equal(await imported(name), [
        [1, severity, ""],
        [6, severity, '    print("🙂é", "done")'],
        [7, severity, null],
      ]);
  },
);

testWithSamples("git-appraise's sample comes in whole, with what it hides itself", async () => {
  const home = emptyRepo();
  home.sh(`sh '${SAMPLES}/formats/git-appraise/make-sample.sh' ../sample`);
  const { reviews, added, replies, verdicts } = await importAppraise(home.at("../sample").options);
  // 16 comments: one is a bare approval, and one note is a placeholder.
  assert.equal([reviews.length, added, replies, verdicts], [5, 11, 5, 2]);
});

test.run();

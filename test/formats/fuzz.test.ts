import { test } from "uvu";
import * as assert from "uvu/assert";
import fc from "fast-check";
import { join } from "node:path";
import { isRepositoryPath } from "../../lib/core/path.ts";
import { fold } from "../../lib/core/review/fold.ts";
import { recordedFor } from "../../lib/core/review/placements.ts";
import { parseJson } from "../../lib/formats/text/json.ts";
import { parseLocation } from "../../lib/formats/text/location.ts";
import { decodePatch } from "../../lib/formats/patch/decode.ts";
import { decodeEvent } from "../../lib/formats/store/stored-review.ts";
import { damagedJson, damagedText, FUZZ, resultOrNamedError } from "../support/fuzz.ts";
import { PROJECT } from "../support/needs.ts";
import { emptyRepo, topicRepo } from "../support/sandbox.ts";

test("any text is a location with a sound range, or a named error", () => {
  const texts = damagedText(
    ["lib/a.ts:20-24", "a:1", "C:/x/y.ts:3:7"],
    [":", "-", "0", "9".repeat(30)],
  );
  const property = fc.property(texts, (text) => {
    const {
      path = "none",
      start = 1,
      end = 1,
    } = resultOrNamedError(() => parseLocation(text)) ?? {};
    assert.ok(path !== "" && start >= 1 && start <= end && Number.isSafeInteger(end));
  });
  fc.assert(property, FUZZ);
});

test("any text is a patch whose hunks add up and whose paths stay inside, or a named error", () => {
  const repo = topicRepo()
    .prepend("base.txt", 1)
    .write("é.png", Buffer.from([0, 1]));
  repo.sh("git mv a.ts 'b c.ts'");
  const patch = repo
    .edit("b c.ts", (text) => text.trimEnd())
    .commit()
    .sh("git format-patch --stdout -M -1");
  const pieces = [
    "\n",
    "\n@@ -1 +1 @@\n",
    "\ndiff --git a/x b/x\n",
    "\n--- a/../x\n+++ b/../x\n",
    '"',
    "\\",
    "99999999999",
    "\r",
  ];
  const property = fc.property(damagedText([patch], pieces), (text) => {
    for (const { path, hunks } of resultOrNamedError(() => decodePatch(text, "it"))?.files ?? []) {
      assert.ok(isRepositoryPath(path));
      for (const { lines, newLines } of hunks)
        assert.is(lines.filter(({ kind }) => kind !== "removed").length, newLines);
    }
  });
  fc.assert(property, FUZZ);
});

test("any text is JSON as JSON.parse has it, or a named error", () => {
  const property = fc.property(
    damagedText(['{"notes": [{"body": "a\\"[b", "start": 1}]}'], ["[".repeat(70), '"', "\\", ","]),
    (text) => {
      const value = resultOrNamedError(() => parseJson(text, "it"));
      if (value !== undefined) assert.equal(value, JSON.parse(text));
    },
  );
  fc.assert(property, FUZZ);
});

test("a damaged event costs at most itself", () => {
  const repo = emptyRepo();
  repo.sh(
    `git fetch -q "${join(PROJECT, "test/fixtures/format-1.bundle")}" 'refs/reviews/*:refs/reviews/*'`,
  );
  const stored = repo.sh("git grep -h '' $(git for-each-ref --format='%(refname)') -- events");
  const lines = [...new Set(stored.trim().split("\n"))];
  const sound = lines.flatMap((line) => decodeEvent(line).entry ?? []);
  const ids = fold("r", sound)?.notes.map(({ id }) => id) ?? [];
  assert.is(ids.length, 7);
  const damaged = fc.oneof(
    damagedText(lines, ["{", '"']),
    damagedJson(lines.map((line) => JSON.parse(line))).map((it) => JSON.stringify(it)),
  );
  const property = fc.property(damaged, (line) => {
    const { entry } = decodeEvent(line);
    const review = fold("r", entry ? [...sound, entry] : sound);
    assert.ok(review && ids.every((id) => review.notes.some((note) => note.id === id)));
    for (const { fingerprint } of review.versions) {
      const places = review.notes.flatMap(
        ({ followed }) =>
          (followed && recordedFor(review, fingerprint)(followed)?.placement.current) ?? [],
      );
      assert.ok(places.every(({ path, start }) => isRepositoryPath(path) && (start ?? 1) >= 1));
    }
  });
  fc.assert(property, FUZZ);
});

test.run();

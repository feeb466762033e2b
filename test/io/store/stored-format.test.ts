import { test } from "uvu";
import * as assert from "uvu/assert";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { PROJECT } from "../../support/needs.ts";
import { emptyRepo } from "../../support/sandbox.ts";

// A fixture is what one release stored and showed. It is never made again: a new format adds its own.
const fixture = (name) => join(PROJECT, "test/fixtures", name);

/** Only the fields that `expected` has, as later releases may add others. */
function limitedTo(expected, actual) {
  if (Array.isArray(actual)) return actual.map((item, at) => limitedTo(expected?.[at], item));
  if (typeof expected !== "object" || expected === null || actual === null) return actual;
  return Object.fromEntries(
    Object.keys(expected).map((key) => [key, limitedTo(expected[key], actual?.[key])]),
  );
}

function restored(name) {
  const repo = emptyRepo();
  repo.sh(
    `git fetch -q --update-head-ok "${fixture(`${name}.bundle`)}" 'refs/*:refs/*'; git checkout -qf topic`,
  );
  return { repo, expected: JSON.parse(readFileSync(fixture(`${name}.json`), "utf8")) };
}

test("a review stored in format 1 opens whole, and takes more notes", () => {
  const { repo, expected } = restored("format-1");
  assert.equal(limitedTo(expected, repo.json("show")), expected);
  repo.add("a.ts:1");
  assert.is(repo.notes().length, expected.notes.length + 1);
});

test("so do its verdicts, marks, imports, patch reviews and closed reviews", () => {
  const { repo, expected } = restored("format-1-rounds");
  for (const [args, output] of Object.entries(expected))
    assert.equal(limitedTo(output, repo.json(args)), output);
});

test("so does one with a hidden note and an erased one", () => {
  const { repo, expected } = restored("format-1-withdraw");
  assert.equal(limitedTo(expected, repo.json("show")), expected);
});

test("so does one with receipts, and a pulled copy of one of its notes", () => {
  const { repo, expected } = restored("format-1-receipts");
  assert.equal(limitedTo(expected, repo.json("show")), expected);
});

test("so does one with a request for a review, closed where it landed", () => {
  const { repo, expected } = restored("format-1-team");
  assert.equal(limitedTo(expected, repo.json("log")), expected);
});

test("so do those in an archive, one of which a late note has reopened", () => {
  const { repo, expected } = restored("format-2-archive");
  for (const [args, output] of Object.entries(expected))
    assert.equal(limitedTo(output, repo.json(args)), output);
});

test.run();

import assert from "node:assert/strict";
import { test } from "uvu";
import { followNote, pairCommits, setApart } from "../../../lib/core/series/pair-commits.ts";

/** A commit that has nothing in common with another, but for `fields`. */
const commit = (id, fields = {}) => ({
  id,
  subject: id,
  header: null,
  trailer: null,
  authored: id,
  message: id,
  patch: id,
  paths: [id],
  lines: [id],
  ...fields,
});

const CASES: [name: string, earlier: object, first: object, second: object, paired?: string][] = [
  [
    "a header outranks a trailer",
    { header: "h", trailer: "t" },
    { trailer: "t" },
    { header: "h" },
    "y",
  ],
  ["a trailer outranks a patch", { trailer: "t" }, { patch: "old" }, { trailer: "t" }, "y"],
  ["a patch outranks a subject", {}, { subject: "old", paths: ["old"] }, { patch: "old" }, "y"],
  ["a subject pairs with a file in common", {}, { subject: "old", paths: ["old"] }, {}, "x"],
  ["a subject alone pairs nothing", {}, { subject: "old" }, {}],
  ["a date pairs with a file in common", {}, {}, { authored: "old", paths: ["old"] }, "y"],
  [
    "the likest diff pairs",
    { lines: ["1", "2", "3"] },
    { lines: ["1"] },
    { lines: ["1", "2"] },
    "y",
  ],
  ["a tie of patches pairs nothing", {}, { patch: "old" }, { patch: "old" }],
  ["a tie of diffs pairs nothing", {}, { lines: ["old"] }, { lines: ["old"] }],
  ["empty commits are not one", { patch: null }, { patch: null }, {}],
];

for (const [name, earlier, first, second, paired] of CASES)
  test(name, () => {
    const old = commit("old", earlier);
    assert.equal(
      pairCommits([old], [commit("x", first), commit("y", second)]).get(old)?.id,
      paired,
    );
  });

test("the note of a dropped commit does not pass to a look-alike neighbour", () => {
  const alike = { subject: "wip", authored: "then", paths: ["a"] };
  const dropped = commit("old", { ...alike, lines: ["1", "2", "3"] });
  const neighbour = commit("other", { ...alike, lines: ["1", "2", "4"] });
  const noted = { ...setApart(dropped, [dropped, neighbour]), noted: ["1"] };
  assert.equal(followNote(noted, [{ ...neighbour, id: "rebased" }]), "dropped");
});

test.run();

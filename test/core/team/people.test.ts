import { test } from "uvu";
import * as assert from "uvu/assert";
import { mentionsIn } from "../../../lib/core/team/mentions.ts";
import { findPerson } from "../../../lib/core/team/people.ts";

for (const [text, names] of [
  ["@Reviewer, please", ["reviewer"]],
  ["ask @second.reviewer.", ["second.reviewer"]],
  ["(@reviewer@example.com)", ["reviewer@example.com"]],
  ["write to reviewer@example.com", []],
  ["`@override` and\n```\n@property\n```", []],
  ["> @reviewer said", []],
  ["see https://example.com/@reviewer", []],
] as const)
  test(`the mentions in ${JSON.stringify(text)}`, () => assert.equal(mentionsIn(text), names));

const KNOWN = [
  { name: "Reviewer", email: "one@example.com", aliases: [] },
  {
    name: "Second Reviewer",
    email: "two@example.com",
    aliases: [{ name: "Old", email: "o@x.org" }],
  },
];

test("a whole name goes before a part of one, and an old name finds the usual address", () => {
  const found = ["reviewer", "seco", "@two", "old", "O@x.org"].map((it) => findPerson(KNOWN, it));
  assert.equal(
    found.map(({ email }) => email.slice(0, 3)),
    ["one", "two", "two", "two", "two"],
  );
});

test("a part of two names, or of none, is refused", () => {
  assert.throws(() => findPerson(KNOWN, "review"), /could be 2 people/);
  assert.throws(() => findPerson(KNOWN, "third"), /nobody called/);
  assert.throws(() => findPerson(KNOWN, ""), /nobody called/);
});

test.run();

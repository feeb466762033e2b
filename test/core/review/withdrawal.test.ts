import { test } from "uvu";
import * as assert from "uvu/assert";
import { keyedId } from "../../../lib/core/review/ids.ts";
import { inFoldOrder } from "../../../lib/core/review/order.ts";
import { encodeEvent, withErased } from "../../../lib/formats/store/stored-review.ts";
import { reviewOf, SPEAKERS } from "../../support/events.ts";

const NOTE = ["reviewer", { type: "note", body: "secret", severity: "high" }];
const WITHDRAW = ["reviewer", { type: "withdraw" }];
const REPLY = ["author", { type: "reply", body: "answer" }];
const keyed = keyedId("topic-000000", "k");

const CASES: Record<string, [unknown[], string[]]> = {
  "hides a note with its edits": [
    [NOTE, ["reviewer", { type: "edit", body: "secret 2" }], WITHDRAW],
    [],
  ],
  "leaves a reply, under a note that blocks nothing": [
    [NOTE, REPLY, WITHDRAW],
    ["note (withdrawn) answer"],
  ],
  "leaves a reply that had not seen it": [[NOTE, WITHDRAW, REPLY], ["note (withdrawn) answer"]],
  "leaves the weight that another gave the note": [
    [NOTE, ["author", { type: "edit", severity: "critical", body: "secret 2" }], WITHDRAW],
    ["critical (withdrawn)"],
  ],
  "by another does nothing": [[NOTE, ["author", { type: "withdraw" }]], ["high secret"]],
  "by another does nothing, whatever it claims to have erased": [
    [NOTE, REPLY, ["author", { type: "withdraw", erased: [] }]],
    ["high secret answer"],
  ],
  "frees the note's key": [
    [
      ["reviewer", { type: "note", key: "k", body: "secret" }],
      ["reviewer", { type: "withdraw", note: keyed }],
      ["reviewer", { type: "note", key: "k", body: "again" }],
    ],
    ["note again"],
  ],
};

for (const [name, [steps, expected]] of Object.entries(CASES)) {
  test(`a withdrawal ${name}`, () => {
    const review = reviewOf(...steps)!;
    assert.equal(
      review.notes.map((it) =>
        [it.severity, it.body, ...it.replies.map(({ body }) => body)].join(" "),
      ),
      expected,
    );
    assert.is(JSON.stringify(review).includes("secret"), expected.join().includes("secret"));
  });
}

test("erased events that name each other as parents still have an order", () => {
  const [a, b] = ["a".repeat(32), "b".repeat(32)];
  const erased = [
    { id: a, parents: [b] },
    { id: b, parents: [a] },
  ];
  const at = "2020-01-01T00:00:00Z";
  const entry = encodeEvent({
    type: "withdraw",
    note: a,
    erased,
    parents: [a],
    at,
    ...SPEAKERS.author,
  });
  assert.equal(
    inFoldOrder(withErased([entry])).map(({ id }) => id),
    [a, b, entry.id],
  );
});

test.run();

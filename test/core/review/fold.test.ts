import { test } from "uvu";
import * as assert from "uvu/assert";
import fc from "fast-check";
import { fold } from "../../../lib/core/review/fold.ts";
import { inFoldOrder, latest } from "../../../lib/core/review/order.ts";
import { encodeEvent } from "../../../lib/formats/store/stored-review.ts";
import { STAMP } from "../../support/forge-tip.ts";

const event = (parents, fields) =>
  encodeEvent({ ...STAMP, ...fields, parents: parents.map(({ id }) => id) });
const start = event([], { type: "start", source: { kind: "branch", branch: "topic" } });
const note = (parents, body, more = {}) =>
  event(parents, { type: "note", body, severity: "note", kind: "comment", ...more });

test("what a writer had seen decides the order, whatever its clock says", () => {
  const first = note([start], "first");
  const resolved = event([first], { type: "resolve", note: first.id, at: "2030-01-01T00:00:00Z" });
  const reopened = event([resolved], {
    type: "reopen",
    note: first.id,
    at: "1999-01-01T00:00:00Z",
  });
  assert.is(fold("r", [reopened, resolved, first, start])?.notes[0].status, "open");
});

test("a chain has one order, in whatever pieces it is read, and with gaps or repeats", () => {
  const chain = [start];
  for (let at = 0; at < 6; at++) chain.push(note(chain.slice(-1), `${at}`));
  const ids = (entries) => entries.map(({ id }) => id);
  // An event of an unknown type takes the same place, by the general rule.
  const unknown = (entries) => entries.map((entry) => ({ ...entry, event: null }));
  const arrivals = fc.oneof(
    fc.shuffledSubarray(chain, { minLength: chain.length }),
    fc.shuffledSubarray([...chain, ...chain, note([start], "aside")]),
  );
  fc.assert(
    fc.property(arrivals, (arrived) => {
      assert.equal(ids(inFoldOrder(arrived)), ids(inFoldOrder(unknown(arrived))));
      assert.equal(latest(arrived), latest(unknown(arrived)));
    }),
    { seed: 1, numRuns: 500 },
  );
  assert.equal(ids(inFoldOrder([...chain.slice(3), ...chain.slice(0, 3)])), ids(chain));
});

test("any order of arrival, with any repeats, gives the same review", () => {
  const [a, b] = [note([start], "a", { key: "k" }), note([start], "b", { key: "k" })];
  const c = note([a], "c");
  const events = [
    start,
    a,
    b,
    c,
    ...["resolve", "dismiss"].map((type) => event([c], { type, note: c.id })),
  ];
  const expected = fold("r", events);
  assert.is(expected?.notes.length, 2);
  const shuffles = fc.shuffledSubarray([...events, ...events], { minLength: 2 * events.length });
  fc.assert(
    fc.property(shuffles, (arrived) => assert.equal(fold("r", arrived), expected)),
    { seed: 1 },
  );
});

test("a lost event does not part a reply from its note", () => {
  const first = note([note([start], "earlier")], "first");
  const reply = event([{ id: "0".repeat(32) }], { type: "reply", note: first.id, body: "kept" });
  assert.is(fold("r", [start, first, reply])?.notes[0].replies[0].body, "kept");
});

test("a long chain of events does not overflow the stack", () => {
  const chain = [start];
  for (let at = 0; at < 30_000; at++) chain.push(note(chain.slice(-1), `${at}`));
  assert.is(fold("r", chain.reverse())?.notes.at(-1)?.body, "29999");
});

test.run();

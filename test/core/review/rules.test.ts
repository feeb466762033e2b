import { test } from "uvu";
import * as assert from "uvu/assert";
import { planDecision } from "../../../lib/core/review/decision.ts";
import { approvalReasons, requestReasons } from "../../../lib/core/review/gate.ts";
import {
  mayDecide,
  mayEdit,
  mayMove,
  verdictCounts,
} from "../../../lib/core/review/permissions.ts";
import { turnOn } from "../../../lib/core/review/turn.ts";
import { latestVerdicts } from "../../../lib/core/review/verdicts.ts";
import { reviewOf, SPEAKERS, threadOf } from "../../support/events.ts";

const as = (name, agentsDecide = false) => ({
  provenance: SPEAKERS[name].provenance,
  agentsDecide,
});
const NOTE = { type: "note" };
const REPLY = { type: "reply", body: "Because." };

test("an agent decides only on what no person wrote or decided, unless agents may decide", () => {
  for (const [steps, permissions, allowed] of [
    [[["reviewer", NOTE]], as("author"), true],
    [[["reviewer", NOTE]], as("agent"), false],
    [[["imported", NOTE]], as("agent"), false],
    [[["reviewer", NOTE]], as("analyzer"), false],
    [[["reviewer", NOTE]], as("analyzer", true), false],
    [[["analyzer", NOTE]], as("analyzer"), true],
    [[["reviewer", NOTE]], as("agent", true), true],
    [[["agent", NOTE]], as("agent"), true],
    [[["analyzer", NOTE]], as("agent"), true],
    [
      [
        ["agent", NOTE],
        ["reviewer", { type: "dismiss" }],
      ],
      as("agent"),
      false,
    ],
  ]) {
    const note = threadOf(...steps);
    assert.is(mayDecide(permissions, note), allowed, JSON.stringify([steps, permissions]));
    assert.is(mayMove(permissions, note, true), allowed);
    assert.is(mayMove(permissions, note, false), true);
    assert.is(
      planDecision(note, "accept-risk", undefined, permissions).proposal,
      allowed ? undefined : true,
    );
  }
});

test("an agent never rewords another's comment, and a person's decision protects only the note", () => {
  const [ofPerson, ofAnalyzer] = [
    threadOf(["reviewer", NOTE], ["agent", REPLY]),
    threadOf(["analyzer", NOTE]),
  ];
  const decided = threadOf(["agent", NOTE], ["agent", REPLY], ["reviewer", { type: "resolve" }]);
  for (const [permissions, note, edit, allowed] of [
    [as("author"), ofPerson, { rewords: true }, true],
    [as("agent"), ofPerson, { rewords: false }, false],
    [as("agent", true), ofPerson, { rewords: false }, true],
    [as("agent", true), ofPerson, { rewords: true }, false],
    [as("agent"), ofPerson, { rewords: true, reply: ofPerson.replies[0] }, true],
    [as("agent"), ofAnalyzer, { rewords: true }, false],
    [as("agent"), ofAnalyzer, { rewords: true, editor: SPEAKERS.analyzer.provenance }, true],
    [as("agent"), decided, { rewords: true }, false],
    [as("agent"), decided, { rewords: true, reply: decided.replies[0] }, true],
  ])
    assert.is(
      mayEdit(permissions, note, edit),
      allowed,
      JSON.stringify([permissions, note.author, edit]),
    );
});

test("a program can block a change, but not approve it", () => {
  const counting = (verdict) =>
    Object.keys(SPEAKERS).filter((it) => verdictCounts(verdict, SPEAKERS[it]));
  assert.equal(counting("approve"), ["author", "reviewer", "imported"]);
  assert.equal(counting("request-changes"), Object.keys(SPEAKERS));
});

test("of two notes or replies with one key, the first counts", () => {
  const keyed = (fields, body) => ["reviewer", { ...fields, key: "k", body }];
  const { notes } = reviewOf(
    ["author", NOTE],
    keyed(NOTE, "First"),
    keyed(NOTE, "Second"),
    keyed(REPLY, "First"),
    keyed(REPLY, "Second"),
  );
  assert.equal(
    notes.map(({ body }) => body),
    ["Why?", "First"],
  );
  assert.equal(
    notes[0].replies.map(({ body }) => body),
    ["First"],
  );
});

test("a request for changes blocks unless it is known to have lapsed, and an approval counts only if it is known to stand", () => {
  const [same, other, head] = ["1".repeat(64), "2".repeat(64), "3".repeat(40)];
  for (const [verdict, changeId, approvals, codes] of [
    ["request-changes", same, 0, ["changes_requested"]],
    ["request-changes", null, 0, ["changes_requested"]],
    ["request-changes", other, 0, []],
    ["approve", same, 1, []],
    ["approve", null, 1, ["too_few_approvals"]],
    ["approve", other, 1, ["too_few_approvals"]],
  ]) {
    const { events } = reviewOf(["reviewer", { type: "verdict", verdict, changeId: same, head }]);
    const verdicts = latestVerdicts(events, { changeId, head: "4".repeat(40) });
    const reasons = [...requestReasons(verdicts), ...approvalReasons(verdicts, approvals)];
    assert.equal(
      reasons.map(({ code }) => code),
      codes,
      JSON.stringify([verdict, changeId]),
    );
  }
});

test("whose turn it is follows the order of events, whatever the clocks say", () => {
  const [early, late] = [{ at: "2001-01-01T00:00:00Z" }, { at: "2030-01-01T00:00:00Z" }];
  const answered = [
    ["reviewer", NOTE],
    ["author", REPLY],
    ["author", { type: "resolve" }],
  ];
  for (const [steps, turns] of [
    [[["reviewer", NOTE]], ["note", null]],
    [answered.slice(0, 2), [null, "reply"]],
    [answered, [null, null]],
    [
      [...answered, ["reviewer", { type: "reopen" }]],
      ["reply", null],
    ],
    [
      [...answered, ["reviewer", { type: "reopen", ...early }]],
      ["reply", null],
    ],
    [
      [...answered, ["reviewer", { type: "reopen", ...late }], ["author", REPLY]],
      [null, "reply"],
    ],
    [
      [
        ["reviewer", NOTE],
        ["agent", { type: "resolve", proposal: true }],
      ],
      ["proposal", "proposal"],
    ],
  ]) {
    const note = threadOf(...steps);
    assert.equal(
      [turnOn(note, SPEAKERS.author, true), turnOn(note, SPEAKERS.reviewer, false)],
      turns,
      JSON.stringify(steps),
    );
  }
});

test.run();

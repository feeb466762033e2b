import { test } from "uvu";
import * as assert from "uvu/assert";
import * as library from "../../lib/index.ts";
import { topicRepo } from "../support/sandbox.ts";

const failure = (call) =>
  Promise.resolve()
    .then(call)
    .then(
      () => "no error",
      ({ code, message }) => `${code} ${message.split(":")[0]}`,
    );

test("a wrong argument is refused by its name, and nothing is written", async () => {
  const repo = topicRepo();
  const id = repo.add("a.ts:3");
  const [refs, at] = [repo.refs(), repo.options];
  for (const [name, call] of [
    ["decision", () => library.decideNotes("close", [id], at)],
    ["notes", () => library.decideNotes("resolve", id, at)],
    ["options.approvals", () => library.checkReview({ ...at, approvals: Number.NaN })],
    ["options.severity", () => library.checkReview({ ...at, severity: "blocker" })],
    ["options.status", () => library.showReview({ ...at, status: "open" })],
    ["options.revision", () => library.replyToNote(id, "Hm", { ...at, revision: "2" })],
    ["options.dryrun", () => library.applySuggestions([id], { ...at, dryrun: true })],
    ["options.revison", () => library.replyToNote(id, "Hm", { ...at, revison: 0 })],
    ["body", () => library.replyToNote(id, 5, at)],
    ["edit.kind", () => library.editNote(id, { kind: "rant" }, at)],
    ["verdict", () => library.giveVerdict("lgtm", at)],
    ["format", () => library.exportReview("pdf", at)],
    ["options.pr", () => library.startPullRequest(at)],
    ["options.dryRun", () => library.applySuggestions([id], { ...at, dryRun: "false" })],
    [
      "draft.target.type",
      () =>
        library.sendDraft(
          { target: { type: "close" }, text: "", severity: "note", kind: "comment" },
          at,
        ),
    ],
  ])
    assert.is(await failure(call), `invalid_input ${String(name)}`);
  assert.is(repo.refs(), refs);
});

test("every action that takes options checks them", async () => {
  const needsNone = [
    "ReviewError",
    "ContextTooLarge",
    "checkFindings",
    "jsonSchema",
    "listSchemas",
    "readSkill",
  ];
  for (const [name, act] of Object.entries(library).filter(([name]) => !needsNone.includes(name))) {
    const outcome = await failure(() => act({ cwd: 1 }, { cwd: 1 }, { cwd: 1 }, { cwd: 1 }));
    assert.match(outcome, /^invalid_input /, name);
  }
});

test("null stands for an option that is left out, and an unknown option passes", async () => {
  const repo = topicRepo();
  const options = { ...repo.options, review: null, author: null, fromTheFuture: true };
  assert.is((await library.addNote({ body: "Hm" }, options)).notes[0].changed, true);
});

test("a review is not deleted if its code has changed since it was read", async () => {
  const repo = topicRepo();
  repo.add("a.ts:3");
  const { fingerprint } = repo.json("show").review;
  repo.prepend("a.ts", 1);
  assert.match(
    await failure(() => library.deleteReview({ ...repo.options, fingerprint })),
    /^revision_conflict/,
  );
  assert.is(repo.notes().length, 1);
  await library.deleteReview({
    ...repo.options,
    fingerprint: repo.json("show").review.fingerprint,
  });
  assert.is(repo.json("show").review, null);
});

test.run();

import { rmSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { addNotes } from "../../../lib/actions/add.ts";
import { decideNotes } from "../../../lib/actions/decide.ts";
import { editNote } from "../../../lib/actions/edit.ts";
import { exportReview } from "../../../lib/actions/export.ts";
import { replyToNote } from "../../../lib/actions/reply.ts";
import { topicRepo } from "../../support/sandbox.ts";
import {
  bring,
  exported,
  leanreview,
  notesOf,
  PATCH,
  placeOf,
  refusal,
  savedByLeanreview,
} from "../../support/files.ts";

const comment = (more = {}) => ({
  id: "c1",
  path: "greet.js",
  side: "RIGHT",
  start_line: 2,
  body: "Why?",
  ...more,
});

async function reviewed() {
  const repo = topicRepo();
  const notes = [5, 10, 15, 20].map((start) => ({ path: "a.ts", start, body: `On ${start}` }));
  const written = await addNotes(notes, repo.options);
  return { repo, ids: written.notes.map(({ id }) => id) };
}

for (const [name, save, forget] of [
  ["a model", (file) => file, true],
  ["leanreview", savedByLeanreview, false],
  ["leanreview on another machine", savedByLeanreview, true],
] as const) {
  test(`what ${name} changes comes back as exactly those events, after an amend`, async () => {
    const { repo, ids } = await reviewed();
    await replyToNote(ids[2], "Earlier", repo.options);
    const file = save(await exported(repo, "leanreview"));
    if (forget) rmSync(join(repo.cwd, ".git/review-exchanges"), { recursive: true });
    file.comments[0].state = "dismissed";
    file.comments[1].body = "Reworded";
    file.comments[2].replies.push({ author: "Model", body: "Later", at: "2026-01-02T03:04:05Z" });
    file.comments.push({ id: "new", path: "a.ts", side: "RIGHT", start_line: 30, body: "New" });
    repo.prepend("a.ts", 3).amend();
    await editNote(ids[3], { body: "Edited here" }, repo.options);
    const { review } = await decideNotes("resolve", [ids[3]], repo.options);

    const first = await bring(repo, file);
    assert.equal(
      [first.counts, first.review],
      [[1, 3, 1], { id: review.id, revision: review.revision + 4 }],
    );
    const notes = await notesOf(repo);
    assert.equal(
      notes.map((it) => [placeOf(it), it.status, it.body, ...it.replies.map(({ body }) => body)]),
      [
        ["a.ts:8", "dismissed", "On 5"],
        ["a.ts:13", "open", "Reworded"],
        ["a.ts:18", "open", "On 15", "Earlier", "Later"],
        ["a.ts:23", "resolved", "Edited here"],
        ["a.ts:33", "open", "New"],
      ],
    );
    const { author, createdAt } = notes[2].replies[1];
    assert.equal([author.name, createdAt], ["Model", "2026-01-02T03:04:05Z"]);

    await decideNotes("reopen", [ids[0]], repo.options);
    const refs = repo.refs();
    assert.equal([(await bring(repo, file)).counts, repo.refs()], [[0, 0, 5], refs]);
  });
}

test("a dismissal is taken back there, a reply is edited there, and a resolved note stays resolved", async () => {
  const { repo, ids } = await reviewed();
  await decideNotes("dismiss", [ids[0]], repo.options);
  await decideNotes("resolve", [ids[1]], repo.options);
  await replyToNote(ids[2], "Tpyo", repo.options);
  const file = savedByLeanreview(await exported(repo, "leanreview"));
  file.comments[0].state = "active";
  file.comments[2].replies[0].body = "Typo";
  await bring(repo, file);
  const notes = await notesOf(repo);
  assert.equal(
    notes.map(({ status }) => status),
    ["open", "resolved", "open", "open"],
  );
  assert.equal(
    notes[2].replies.map(({ body }) => body),
    ["Typo"],
  );
});

test("the first file again undoes nothing, whatever was exported since", async () => {
  const repo = topicRepo();
  const file = leanreview([comment()]);
  const review = (await bring(repo, file)).review.id;
  await decideNotes("dismiss", [(await notesOf(repo, review))[0].id], { ...repo.options, review });
  await exported(repo, "leanreview", { review });
  assert.equal((await bring(repo, file)).counts, [0, 0, 1]);
});

test("an agent's import only proposes, and edits nothing of a person's", async () => {
  const { repo } = await reviewed();
  const file = await exported(repo, "leanreview");
  Object.assign(file.comments[0], { state: "dismissed", body: "Rewritten" });
  const { warnings } = await bring(repo, file, { provenance: "agent" });
  const [{ status, proposed, body }] = await notesOf(repo);
  assert.equal([status, proposed, body, warnings.length], ["open", "dismissed", "On 5", 1]);
  assert.equal((await bring(repo, file, { provenance: "agent" })).updated, 0);
});

test("a file goes to the review that has its change, from any branch and after an amend", async () => {
  const repo = topicRepo();
  const fileWith = (id) => leanreview([comment({ id, path: "a.ts", body: id })], { patch });
  const patch = repo.sh("git diff main -U1");
  const { review } = await bring(repo, fileWith("one"));
  assert.match(review.id, /^topic-/);
  repo.prepend("a.ts", 2).amend();
  repo.sh("git switch -q main");
  assert.is((await bring(repo, fileWith("two"))).review.id, review.id);
  assert.equal((await notesOf(repo, review.id)).map(placeOf), ["a.ts:4", "a.ts:4"]);
  assert.match((await bring(repo, leanreview([]))).review.id, /^patch-/);
});

test("a file that lies in the work tree still goes to the branch that has its change", async () => {
  for (const edit of [false, true]) {
    const repo = topicRepo();
    const file = leanreview([comment({ path: "a.ts" })], { patch: repo.sh("git diff main") });
    repo.write("model.review.json", JSON.stringify(file));
    if (edit) repo.prepend("a.ts", 1);
    await bring(repo, file);
    assert.equal((await notesOf(repo)).map(placeOf), [edit ? "a.ts:3" : "a.ts:2"]);
  }
});

test("an imported comment is known by its own id, though its text and its lines have changed", async () => {
  for (const save of [(file) => file, savedByLeanreview]) {
    const repo = topicRepo();
    await bring(repo, leanreview([comment({ path: "a.ts" })], { patch: repo.sh("git diff main") }));
    const file = save(await exported(repo.prepend("a.ts", 5), "leanreview"));
    file.comments[0].body = "Reworded";
    assert.equal((await bring(repo.prepend("a.ts", 5), file)).counts, [0, 1, 0]);
  }
});

test("a change that was exported before it had a review gets its comments after an amend", async () => {
  const repo = topicRepo();
  const file = savedByLeanreview(await exported(repo, "leanreview"));
  repo.prepend("a.ts", 2).amend();
  await bring(repo, { ...file, comments: [comment({ path: "a.ts" })] });
  assert.equal(
    [(await notesOf(repo)).map(placeOf), repo.json("show").review.title],
    [["a.ts:4"], null],
  );
});

test("two files that both call a comment c1 give two notes", async () => {
  const repo = topicRepo();
  await bring(repo, leanreview([comment()]));
  const { counts, review } = await bring(
    repo,
    leanreview([comment({ start_line: 3, body: "Other" })]),
  );
  const { comments } = await exported(repo, "leanreview", { review: review.id });
  assert.equal([counts, new Set(comments.map(({ id }) => id)).size], [[1, 0, 0], 2]);
});

test("sides, states, suggestions and unknown fields come back as they came", async () => {
  const repo = topicRepo();
  const suggesting = "Shorter:\n```suggestion\n  return name;\n```\nAgreed?";
  const file = leanreview(
    [
      comment({ side: " Left", weight: 3, replies: [{ body: "Yes", reaction: "+1" }] }),
      comment({ id: "c2", end_line: 3, body: suggesting }),
      comment({ id: "c3", start_line: 90, snippet: "gone()" }),
      comment({ id: "c4", state: "STALE" }),
      comment({ id: "c5", state: "dismissed" }),
    ],
    { title: "Greeting", summary: "Fine.", 7: "seven" },
  );
  const { review, unplaced } = await bring(repo, file);
  const notes = await notesOf(repo, review.id);
  assert.equal(notes.map(placeOf), [
    "old greet.js:2",
    "greet.js:2-3",
    "unplaced",
    "unplaced",
    "greet.js:2",
  ]);
  assert.equal(
    [unplaced, notes[1].suggestion, notes[1].body],
    [2, "  return name;", "Shorter:\nAgreed?"],
  );

  const { content } = await exportReview("leanreview", { ...repo.options, review: review.id });
  assert.ok(content.startsWith('{\n  "leanreview_review": 1,'));
  const { comments, ...back } = JSON.parse(content);
  assert.equal(
    [back.title, back.summary, back[7], back.patch],
    ["Greeting", "Fine.", "seven", PATCH],
  );
  assert.equal(
    comments.map(({ id, state }) => `${id} ${state}`),
    ["c1 active", "c2 active", "c3 orphaned", "c4 stale", "c5 dismissed"],
  );
  assert.equal(
    [comments[0].weight, comments[0].replies[0].reaction, comments[1].body, comments[2].snippet],
    [3, "+1", suggesting, "gone()"],
  );
});

test("miscounted hunks are recounted with a warning, and exported right", async () => {
  const repo = topicRepo();
  const patch = ["From: Author", "", ...PATCH.with(3, "@@ -1,9 +1,12 @@")];
  const { review, warnings } = await bring(repo, leanreview([comment()], { patch }));
  assert.match(warnings[0], /recounted/);
  assert.equal((await exported(repo, "leanreview", { review: review.id })).patch, PATCH);
});

test("a faulty file is refused by item and field, and writes nothing", async () => {
  const repo = topicRepo();
  const refs = repo.refs();
  for (const [file, expected] of [
    [leanreview([], { leanreview_review: 2 }), "unsupported_version this is version 2"],
    [leanreview([comment(), comment({ start_line: "2" })]), "invalid_input comments[1].start_line"],
    [leanreview([comment({ path: "../x" })]), "invalid_input comments[0].path"],
    [leanreview([comment({ body: "x".repeat(2 ** 20 + 1) })]), "limit_exceeded comments[0].body"],
    [leanreview([], { patch: undefined }), "invalid_input patch"],
  ])
    assert.match(await refusal(bring(repo, file)), expected);
  assert.match(await refusal(bring(repo, leanreview([]), { revision: 4 })), "revision_conflict");
  assert.is(repo.refs(), refs);
});

test("whatever the notes say, an export changes nothing here and says the same elsewhere", async () => {
  const pieces = ["```", "```suggestion\n", "\n", "\r\n", "text", " ", "é🙂", "\x1b", "~~~"];
  const text = fc.array(fc.constantFrom(...pieces), { maxLength: 7 }).map((it) => it.join(""));
  const note = fc.record({
    path: fc.constant("a.ts"),
    start: fc.integer({ min: 1, max: 40 }),
    body: text.map((it) => `${it}.`),
    suggestion: fc.option(text),
  });
  const [repo, other] = [topicRepo(), topicRepo()];
  await addNotes(fc.sample(note, { seed: 1, numRuns: 150 }), repo.options);
  for (const format of ["leanreview", "mire", "vette", "sarif", "review"])
    assert.equal((await bring(repo, await exported(repo, format))).counts, [0, 0, 150], format);
  const file = await exported(repo, "leanreview");
  await bring(other, file);
  assert.equal((await exported(other, "leanreview")).comments, file.comments);
});

test.run();

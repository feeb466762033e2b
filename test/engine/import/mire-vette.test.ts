import { createHash } from "node:crypto";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { addNotes } from "../../../lib/actions/add.ts";
import { decideNotes } from "../../../lib/actions/decide.ts";
import { editNote } from "../../../lib/actions/edit.ts";
import { exportReview } from "../../../lib/actions/export.ts";
import { readVette } from "../../../lib/formats/vette/payload.ts";
import { renderVette } from "../../../lib/formats/vette/render.ts";
import { emptyRepo, topicRepo } from "../../support/sandbox.ts";
import { bring, exported, notesOf, placeOf, refusal, vette } from "../../support/files.ts";

async function reviewed() {
  const repo = topicRepo()
    .write("end.txt", "é\r\nlast")
    .edit("base.txt", (text) => text.replace("const", "let"))
    .commit();
  const { notes } = await addNotes(
    [
      { path: "end.txt", start: 1, end: 2, body: "Ends", severity: "high", kind: "question" },
      { path: "base.txt", side: "old", start: 1, body: "Was" },
      { path: "a.ts", start: 3, body: "Swap", suggestion: "swapped" },
      { path: "base.txt", start: 18, body: "Far off" },
      { body: "Overall" },
    ],
    { ...repo.options, provenance: "agent", producer: "model" },
  );
  await decideNotes("accept-risk", [notes[1].id], {
    ...repo.options,
    author: { name: "Reviewer", email: "reviewer@example.com" },
  });
  return repo;
}

test("a Mire export has Mire's fingerprints, and names what it leaves out", async () => {
  const repo = await reviewed();
  const { content, losses } = await exportReview("mire", repo.options);
  const { changeset, notes } = JSON.parse(content);
  const sha256 = (data) => createHash("sha256").update(data).digest("hex");
  const u64 = (value) => value.toString(16).padStart(16, "0");
  const { anchor } = notes.find(({ body }) => body === "Ends");
  assert.is(changeset.fingerprint, sha256(repo.sh("git diff --binary --full-index main")));
  assert.is(
    anchor.hunk_fingerprint,
    sha256("@@ -0,0 +1,2 @@\n+é\r\n+last\n\\ No newline at end of file\n"),
  );
  assert.is(
    anchor.content_fingerprint,
    sha256(Buffer.from(`01${u64(1)}${u64(3)}c3a90d00${u64(2)}${u64(4)}6c61737402`, "hex")),
  );
  assert.match(losses.join("\n"), /1 note outside the diff.*\n.*1 note on the whole review/);
});

test("a Mire file gives the same notes in a repository without its code", async () => {
  const repo = await reviewed();
  const [file, other] = [await exported(repo, "mire"), emptyRepo()];
  const { review } = await bring(other, file);
  const said = (notes) =>
    notes
      .map((it) =>
        JSON.stringify([
          placeOf(it),
          it.body,
          it.suggestion,
          it.status,
          it.severity,
          it.kind,
          it.author,
          it.provenance,
          it.events.map(({ author }) => author),
        ]),
      )
      .sort();
  assert.equal(said(await notesOf(other, review.id)), said((await notesOf(repo)).slice(0, 3)));
  const back = await exported(other, "mire", { review: review.id });
  assert.equal(back.notes, file.notes);

  Object.assign(
    file.notes.find(({ body }) => body === "Ends"),
    { status: "resolved", severity: "low" },
  );
  assert.equal((await bring(repo, file)).counts, [0, 1, 2]);
  file.notes[0].anchor.content_fingerprint = "0".repeat(64);
  assert.match(
    await refusal(bring(repo, file)),
    "invalid_input notes[0].anchor.content_fingerprint",
  );
});

test("Mire's notes without their diff are placed only on the lines that they were written on", async () => {
  const { changeset: _, git_review_origin: __, ...list } = await exported(await reviewed(), "mire");
  const repo = topicRepo().write("end.txt", "é\r\nlast").prepend("a.ts", 1);
  await bring(repo, list);
  assert.equal((await notesOf(repo)).map(placeOf).sort(), [
    "end.txt:1-2",
    "old base.txt:1",
    "unplaced",
  ]);
});

test("a Mire batch comes in whole or not at all", async () => {
  const repo = topicRepo();
  const said = {
    author: { id: "bot" },
    provenance: { kind: "agent", producer: "model" },
    severity: "low",
    kind: "defect",
    body: "Hm",
  };
  const batch = (...notes) => ({
    schema_version: { major: 1, minor: 9 },
    notes: notes.map((it) => ({ ...said, ...it })),
  });
  const good = { file: [...Buffer.from("a.ts")], new_line: 3, end_line: 4 };
  assert.match(
    await refusal(bring(repo, batch(good, { path: "a.ts", side: "new", start: 99 }))),
    "location_not_found notes[1]",
  );
  assert.match(await refusal(bring(repo, batch({ ...good, old_line: 1 }))), "exactly one of");
  assert.equal(
    [(await bring(repo, batch(good))).counts, (await bring(repo, batch(good))).counts],
    [
      [1, 0, 0],
      [0, 0, 1],
    ],
  );
  assert.equal((await notesOf(repo)).map(placeOf), ["a.ts:3-4"]);
});

test("a vette payload comes back with its fields, at today's lines and with today's edits", async () => {
  const repo = topicRepo();
  const payload = [
    vette({ file: "a.ts", line: 3, testCode: "```\n## Why\nx\n```" }),
    vette({ file: "a.ts", line: 9, severity: "recommended", testCode: "run()" }),
    vette({ file: "gone.ts", line: 2 }),
    vette({ severity: "note" }),
  ];
  await bring(repo, payload);
  const notes = await notesOf(repo);
  assert.equal(
    notes.map((it) => `${it.severity} ${placeOf(it)}`),
    ["high a.ts:3", "medium a.ts:9", "high unplaced", "note review"],
  );
  repo.prepend("a.ts", 2).amend();
  await editNote(
    notes[1].id,
    { body: notes[1].body.replace("Why.", "Because."), severity: "critical" },
    repo.options,
  );
  const back = await exported(repo, "vette");
  assert.equal(back, [
    { ...payload[0], line: 5 },
    { ...payload[1], line: 11, why: "Because.", severity: "blocker" },
    payload[2],
    payload[3],
  ]);
  for (const file of [payload, back]) assert.equal((await bring(repo, file)).counts, [0, 0, 4]);
});

test("vette's first fault is reported in its words, and a test's fence cannot be closed from inside", () => {
  assert.throws(
    () => readVette(JSON.stringify([vette(), vette({ line: 2, why: "" })])),
    /comment 2: line requires file/,
  );
  assert.is(
    renderVette(vette({ title: "<a> & b", testCode: "```" })),
    "🔴 **Blocker**\n\n<details>\n  <summary>&lt;a&gt; &amp; b</summary>\n\n## Code summary\nSummary.\n\n## What\nWhat.\n\n## Why\nWhy.\n\n## Regression test\n````\n```\n````\n\n</details>",
  );
});

test("a Mire batch for an earlier revision is refused, unless it is in already", async () => {
  const repo = topicRepo();
  repo.add("a.ts:5");
  const { revision } = await exported(repo, "mire");
  const provenance = { kind: "agent", producer: "reviewer" };
  const note = {
    file: "a.ts",
    new_line: 2,
    author: { id: "r" },
    provenance,
    severity: "low",
    kind: "comment",
  };
  const batch = (body) => ({
    schema_version: { major: 1, minor: 2 },
    review_revision: revision,
    notes: [{ ...note, body }],
  });
  assert.equal(
    [(await bring(repo, batch("One"))).added, (await bring(repo, batch("One"))).added],
    [1, 0],
  );
  assert.match(await refusal(bring(repo, batch("Two"))), "revision_conflict");
});

test("an ambiguous note goes to Mire with its candidates", async () => {
  const repo = topicRepo();
  repo.add("a.ts:20");
  const block = `${repo.read("a.ts").split("\n").slice(15, 24).join("\n")}\n`;
  repo.write("a.ts", block + block).amend();
  const [{ reanchor_outcome: outcome }] = (await exported(repo, "mire")).notes;
  assert.equal(
    [outcome.kind, outcome.candidates?.map((it) => it.anchor.range.start)],
    ["ambiguous", [5, 14]],
  );
});

test("a vette export names no file outside the change, and such a note is known again", async () => {
  const repo = topicRepo();
  repo.add("base.txt:3");
  const payload = await exported(repo, "vette");
  assert.equal([payload[0].file, payload[0].codeSummary], [undefined, "Written on base.txt:3."]);
  assert.equal((await bring(repo, payload)).counts, [0, 0, 1]);
});

test.run();

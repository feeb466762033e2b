import { test } from "uvu";
import * as assert from "uvu/assert";
import {
  addNote,
  addNotes,
  answerNotes,
  decideNotes,
  editNote,
  moveNote,
  readCode,
  readManifest,
  readThreads,
  replyToNote,
  waitForReview,
  withdrawComments,
} from "../../lib/index.ts";
import { notesOf, refusal } from "../support/files.ts";
import { topicRepo } from "../support/sandbox.ts";

async function reviewed() {
  const repo = topicRepo();
  const { notes } = await addNotes(
    [5, 20].map((start) => ({ path: "a.ts", start, body: "Why?" })),
    repo.options,
  );
  return { repo, ids: notes.map(({ id }) => id) };
}

test("answers are written all or none, and a keyed one only once", async () => {
  const { repo, ids } = await reviewed();
  const fixed = { note: ids[0], body: "Fixed", key: "fix", decision: "resolve" } as const;
  const refs = repo.refs();
  for (const [second, fault] of [
    [{ note: ids[1], body: "Hm", threadRevision: 2 }, "revision_conflict answers[1]"],
    [{ note: ids[1] }, "the answer is empty"],
    [{ note: ids[0], body: "Again" }, "answered twice"],
    [{ note: "zz", body: "Hm" }, "note_not_found"],
  ] as const)
    assert.match(await refusal(answerNotes([fixed, second], repo.options)), fault);
  assert.is(repo.refs(), refs);
  const answers = [fixed, { note: ids[1], decision: "dismiss" } as const];
  assert.equal((await answerNotes(answers, repo.options)).threadRevisions, [3, 2]);
  assert.not.ok((await answerNotes(answers, repo.options)).notes.some((it) => it.changed));
  assert.equal(
    (await notesOf(repo)).map((it) => [it.status, it.replies.length, it.revision]),
    [
      ["resolved", 1, 3],
      ["dismissed", 0, 2],
    ],
  );
});

test("a thread's guard trips on that thread alone, in every write", async () => {
  const { repo, ids } = await reviewed();
  const writes = [
    (options) => replyToNote(ids[0], "Hm", options),
    (options) => decideNotes("resolve", [ids[0]], options),
    (options) => editNote(ids[0], { severity: "high" }, options),
    (options) => moveNote(ids[0], { path: "a.ts", start: 30 }, options),
  ];
  for (const [at, write] of writes.entries()) {
    await replyToNote(ids[1], "Elsewhere", repo.prepend("a.ts", 1).options);
    const options = { ...repo.options, threadRevision: at + 1 };
    assert.equal((await write(options)).threadRevisions, [at + 2]);
    assert.match(await refusal(write(options)), "revision_conflict");
  }
  assert.is(repo.failure(`resolve ${ids.join(" ")} --thread-revision 5`), "2 usage");
});

test("a thread's revision does not come twice when a reply is withdrawn", async () => {
  const { repo, ids } = await reviewed();
  await replyToNote(ids[0], "One", repo.options);
  const [{ revision, replies }] = await notesOf(repo);
  await withdrawComments([replies[0].id], repo.options);
  assert.ok((await notesOf(repo))[0].revision > revision);
});

test("a wait for a verdict sleeps through replies and an agent's verdict", async () => {
  const { repo, ids } = await reviewed();
  const { revision } = (await readManifest(repo.options)).review;
  const wait = () => waitForReview(revision, { ...repo.options, for: "verdict", timeout: 0 });
  await replyToNote(ids[0], "Hm", repo.options);
  repo.sh("git review request-changes -m No --provenance agent");
  assert.match(await refusal(wait()), "timeout no person gave a verdict");
  repo.sh("git review approve -m Good");
  assert.equal(
    (await wait()).events.map(({ body }) => body),
    ["Good", "Hm", "No"],
  );
  assert.is(repo.failure("wait --for verdict --timeout 0"), "1 timeout");
});

test("a read has the messages and verdicts within its budget, and the context that is asked for", async () => {
  const repo = topicRepo();
  repo
    .edit("base.txt", (text) => text.replace(/, 1010\)/, ", 0)"))
    .commit(`Zero it\n\n${"Because. ".repeat(300)}`);
  repo.sh("git review start -m Summary; git review request-changes -m Reason");
  const { about } = await readThreads({ ...repo.options, maxBytes: 30_000 });
  assert.equal(
    [
      about?.summary,
      about?.verdicts[0].body,
      about?.commits.map((it) => it.message.length),
      about?.isCut,
    ],
    ["Summary", "Reason", [5, 2708], undefined],
  );
  const page = await readCode({ ...repo.options, maxBytes: 2000, offset: 0 });
  assert.equal(
    [page.about?.isCut, page.about?.verdicts[0].body, page.files.length],
    [true, "Reason", 1],
  );
  const hunks = [(await readManifest(repo.options)).files[1].hunks[0].fingerprint];
  const { files } = await readCode({ ...repo.options, maxBytes: 30_000, hunks, context: 8 });
  assert.is(files[0].hunks[0].text.split("\n").length, 18);
});

test("of a quote's matches, a line or else the diff tells which is meant", async () => {
  const repo = topicRepo().edit("base.txt", (text) => `${text}${text.split("\n")[0]}\n`);
  const add = (more) =>
    addNote({ path: "base.txt", quote: ", 1001)", body: "Hm", ...more }, repo.options);
  assert.equal(
    [(await add({})).places?.[0]?.start, (await add({ start: 1 })).places?.[0]?.start],
    [21, 1],
  );
  assert.match(await refusal(add({ start: 19 })), "the quote is not at base.txt:19, but at 21, 1");
  assert.match(await refusal(add({ quote: "const" })), "location_ambiguous");
  assert.is(repo.json("add a.ts --quote const -F -", "Text").error.candidates.length, 10);
});

test.run();

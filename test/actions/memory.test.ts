import { test } from "uvu";
import * as assert from "uvu/assert";
import { mayContain, trigramFilter } from "../../lib/core/text/trigrams.ts";
import { pastPage } from "../../lib/formats/context/past.ts";
import * as review from "../../lib/index.ts";
import { source, topicRepo } from "../support/sandbox.ts";
import { note, sync } from "../support/sharing.ts";

const on = (start) => ({ path: "a.ts", start });
const blame = async (repo, location) =>
  (await review.blameThreads(location, repo.options)).notes
    .map(
      ({ body, outcome, anchor }) =>
        `${body} ${outcome} ${anchor.current.path}:${anchor.current.start}`,
    )
    .sort();
const search = async (repo, text, options = {}) =>
  (await review.searchThreads(text, { ...repo.options, ...options })).notes.map(({ body }) => body);

test("blame finds threads after a squash, a rename and gc, in a fresh clone", async () => {
  const repo = topicRepo();
  repo.sh("git switch -q main");
  repo.publish().sh("git switch -q topic");
  await note(repo, "kept", {}, on(10));
  await note(repo, "fixed", {}, on(20));
  await note(repo, "gone", {}, on(30));
  await note(repo, "file", {}, { path: "a.ts" });
  repo.edit("a.ts", (text) => text.replace(", 20)", ", 2000)").replace(/.*, 30\);\n/, "")).amend();
  await review.closeReview(repo.options);
  await sync(repo);
  repo.sh("git switch -q main");
  repo.write("other.txt", "other\n").commit();
  const squash = repo.sh(
    "git merge -q --squash topic >/dev/null 2>&1; git commit -qm Squash; git rev-parse HEAD",
  );
  repo.sh("git mv a.ts b.ts");
  repo.prepend("b.ts", 2).commit().sh("git push -q; git -C ../origin.git gc -q --prune=now");
  const fresh = repo.clone("Reviewer", "");
  await sync(fresh);
  assert.equal(await blame(fresh, "b.ts"), [
    "file landed b.ts:null",
    "fixed landed b.ts:22",
    "kept landed b.ts:12",
  ]);
  const { notes, unplaced } = await review.blameThreads("b.ts:12", fresh.options);
  assert.equal([notes.map((it) => it.landedCommit), unplaced], [[squash.trim()], 1]);
  assert.match(
    fresh.sh("git review blame b.ts:12"),
    /landed in \w{8}\n\nb.ts:12 .* moved from a.ts:10[^]*search --path b.ts\)/,
  );
  assert.equal(await search(fresh, "GONE", { path: "b.ts" }), ["gone"]);

  fresh.sh("git switch -qc next");
  fresh.edit("b.ts", (text) => text.replace(", 10)", ", 11)")).commit();
  const { about } = await review.readManifest(fresh.options);
  assert.equal(about.pastThreads, [{ path: "b.ts", count: 1 }]);
  assert.is(fresh.failure("blame b.ts:99"), "3 location_not_found");
});

test("the commit of a note in a squashed review is not said to be dropped", async () => {
  const repo = topicRepo();
  await note(repo, "on a commit", { commit: 1 }, on(10));
  await review.closeReview(repo.options);
  repo.sh("git switch -q main; git merge -q --squash topic >/dev/null; git commit -qm Squash");
  const [found] = (await review.searchThreads("on a commit", repo.options)).notes;
  assert.equal([found.anchor.current.start, found.lostCommit], [10, undefined]);
});

test("a thread on code that never went in is not laid on a line that looks like it", async () => {
  const repo = topicRepo();
  repo.edit("base.txt", (text) => text.replace(", 1005)", ", 1006)")).commit();
  await note(repo, "changed", {}, { path: "base.txt", start: 5 });
  await note(repo, "untouched", {}, { path: "base.txt", start: 15 });
  await note(repo, "file", {}, { path: "a.ts" });
  repo.sh("git switch -q main");
  repo.write("a.ts", source(10, 5)).commit();
  assert.equal(await blame(repo, "base.txt"), ["untouched open base.txt:15"]);
  assert.equal(await blame(repo, "a.ts"), []);
});

test("search filters, pages, and gives back nothing that was withdrawn or edited away", async () => {
  const repo = topicRepo();
  const idOf = async (...args: [string, object?, object?]) =>
    (await note(repo, ...args)).notes[0].id;
  const reviewer = { author: { name: "Reviewer", email: "reviewer@example.com" } };
  const [first, secret] = [
    await idOf("A Race\nhere", {}, on(3)),
    await idOf("a secret race", {}, on(4)),
  ];
  const edited = await idOf("old race");
  await review.replyToNote(secret, "Oh", { ...repo.options, ...reviewer });
  repo.sh("git switch -q main");
  // Off the review's branch, an id is enough.
  await review.withdrawComments([secret.slice(0, 8)], repo.options);
  await review.editNote(edited, { body: "new race" }, repo.options);
  await review.decideNotes("dismiss", [first], { ...repo.options, ...reviewer, body: "locked" });
  assert.is(
    (await review.showReview({ ...repo.options, only: [first] })).notes[0].status,
    "dismissed",
  );

  assert.equal(await search(repo, "race here"), ["A Race\nhere"]);
  assert.equal(await search(repo, "race", { status: ["open"] }), ["new race"]);
  assert.equal(await search(repo, "race", { path: "a.ts" }), ["A Race\nhere"]);
  assert.equal(await search(repo, "race", { by: "reviewer" }), []);
  assert.equal(await search(repo, "locked", { by: "reviewer" }), ["A Race\nhere"]);
  for (const text of ["secret", "old", "withdrawn"]) assert.equal(await search(repo, text), []);
  repo.sh("git switch -q topic");
  assert.not.match(JSON.stringify(await review.blameThreads("a.ts", repo.options)), "secret");

  const { notes, total } = await review.searchThreads("race", repo.options);
  const whole = JSON.stringify(pastPage(notes, { total, offset: 0, maxBytes: 1e6 })).length;
  const page = pastPage(notes, { total, offset: 0, maxBytes: whole - 1 });
  assert.equal([page.notes.length, page.next, page.total], [1, 1, 2]);
});

test("the filter passes every part of its text, and few others", () => {
  const text = `${source(5)}äß😀`;
  const filter = trigramFilter(text);
  for (let at = 0; at < text.length; at++) assert.ok(mayContain(text.slice(at, at + 9))(filter));
  assert.not(mayContain("something else")(filter));
});

test.run();

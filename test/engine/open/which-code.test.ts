import { test } from "uvu";
import * as assert from "uvu/assert";
import {
  addNote,
  checkReview,
  giveVerdict,
  markViewed,
  refreshReview,
  reviewLog,
  reviewStatus,
  startReview,
  syncReviews,
} from "../../../lib/index.ts";
import { source, topicRepo } from "../../support/sandbox.ts";
import { seen } from "../../support/seen.ts";

const tip = (repo, name = "HEAD") => repo.sh(`git rev-parse ${name}`).trim();

test("a checkout that is behind is told so, and its verdict is logged under what it saw", async () => {
  const author = topicRepo().publish();
  await startReview(author.options);
  const reviewer = author.clone("Reviewer");
  await markViewed(["."], reviewer.options);
  author.prepend("a.ts", 1).amend();
  assert.is((await seen(author)).warnings, "");
  author.sh("git push -qf");
  await syncReviews(author.options);
  await syncReviews(reviewer.options);
  assert.match((await seen(reviewer)).warnings, "there is newer code: the review has gone on");
  reviewer.sh("git fetch -q");
  assert.is((await seen(reviewer)).review.newer, tip(author));
  for (const command of ["diff --since viewed", "approve"])
    assert.match(reviewer.run(`git review ${command}`).stderr, "`git reset --keep origin/topic`");
  const { versions, events } = await reviewLog(reviewer.options);
  const verdict = events.find(({ type }) => type === "verdict")?.id ?? "";
  assert.equal(
    versions.map((it) => it.events.includes(verdict)),
    [true, false],
  );
  reviewer.sh("git reset -q --keep origin/topic");
  assert.is((await seen(reviewer)).warnings, "");
});

test("older code that was never recorded does not become the latest version", async () => {
  const author = topicRepo().publish();
  const reviewer = author.clone("Reviewer");
  author.prepend("a.ts", 1).amend();
  author.sh("git push -qf");
  await startReview(author.options);
  await syncReviews(author.options);
  await syncReviews(reviewer.options);
  await addNote({ body: "late" }, reviewer.options);
  const { review } = await seen(reviewer);
  assert.equal(
    [review.versions.map(({ head }) => head), review.newer],
    [[tip(author)], tip(author)],
  );
});

test("detached anywhere in the branch, lines are those on disk, and no version is made", async () => {
  const repo = topicRepo().prepend("a.ts", 5).commit();
  await startReview(repo.options);
  repo.sh("git switch -q --detach HEAD~");
  await addNote({ path: "a.ts", start: 21, body: "named" }, { ...repo.options, review: "topic" });
  await addNote({ path: "a.ts", start: 22, body: "found" }, repo.options);
  repo.sh("git switch -q --detach topic");
  repo.prepend("a.ts", 2).commit();
  await addNote({ path: "a.ts", start: 30, body: "beyond" }, { ...repo.options, review: "topic" });
  repo.sh("git switch -q topic");
  const { notes, review } = await seen(repo);
  assert.equal(
    [notes.map((it) => it.anchor.current.start), review.versions.length],
    [[26, 27, 28], 1],
  );
});

test("a viewed file that has left the change can be marked again, and is then gone", async () => {
  const repo = topicRepo().write("b.ts", "b\n").commit();
  await markViewed(["."], repo.options);
  repo.sh("git rm -q b.ts; git commit -qm Drop");
  const since = () => repo.json("diff --since viewed").files.map(({ path }) => path);
  assert.equal(since(), ["b.ts"]);
  await markViewed(["b.ts"], repo.options);
  assert.equal(since(), []);
});

test("on someone else's branch, an untracked file is in the change only once it has a note", async () => {
  const author = topicRepo().publish().write("new.ts", "new\n");
  await startReview(author.options);
  assert.equal((await reviewStatus(author.options)).files?.unread, ["a.ts", "new.ts"]);
  const reviewer = author
    .clone("Reviewer")
    .write("scratch.txt", "one\ntwo\n")
    .write("idea.ts", "idea\n");
  const { files } = await markViewed(["."], reviewer.options);
  assert.equal(
    [files.map(({ path }) => path), (await seen(reviewer)).review.uncommitted],
    [["a.ts"], false],
  );
  await addNote({ path: "idea.ts", start: 1, body: "Like so" }, reviewer.options);
  const [{ anchor }] = (await seen(reviewer)).notes;
  assert.equal([anchor.state, anchor.origin.commit], ["exact", null]);
  assert.equal((await reviewStatus(reviewer.options)).files?.unread, ["idea.ts"]);
  assert.is(reviewer.sh(`git cat-file blob ${anchor.origin.blob}`), "idea\n");
});

for (const [fate, after] of [
  ["deleted", "git branch -qD topic"],
  ["kept", ""],
])
  test(`a parent that was squashed and ${fate} hands its base down, and the approval stands`, async () => {
    const repo = topicRepo();
    repo.sh("git switch -qc child");
    repo.write("b.ts", source(5, 2)).commit();
    await startReview({ ...repo.options, base: "topic" });
    await giveVerdict("approve", {
      ...repo.options,
      author: { name: "Reviewer", email: "r@example.com" },
    });
    repo.sh(
      "git switch -q main; git merge -q --squash topic; git commit -qm Squash; git switch -q child",
    );
    assert.is((await seen(repo)).review.base, tip(repo, "topic"));
    repo.sh(`git rebase -q --onto main topic child; ${after}`);
    for (const _ of ["before a version is recorded", "after"]) {
      assert.is((await seen(repo)).review.base, tip(repo, "main"));
      assert.ok((await checkReview({ ...repo.options, approvals: 1 })).ok);
      await refreshReview(repo.options);
    }
  });

test("a branch that brings the default branch's commits to an older base shows them", async () => {
  const repo = topicRepo();
  repo.sh("git branch release main; git branch -f main topic");
  await startReview({ ...repo.write("b.ts", "b\n").commit().options, base: "release" });
  assert.is((await seen(repo)).review.base, tip(repo, "release"));
});

test("a reworded commit shows its new subject, in the same version", async () => {
  const repo = topicRepo();
  await startReview(repo.options);
  const subjects = async () =>
    (await reviewLog(repo.options)).versions.map(({ commits }) => commits?.[0]?.subject);
  repo.sh("git commit -q --amend -m Reworded");
  assert.equal(await subjects(), ["Reworded"]);
  const { changed, commitsChanged } = await refreshReview(repo.options);
  assert.equal([changed, commitsChanged], [false, true]);
  await refreshReview(repo.prepend("a.ts", 1).commit("Next").options);
  assert.equal(await subjects(), ["Reworded", "Next"]);
});

test.run();

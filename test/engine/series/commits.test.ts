import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "uvu";
import * as review from "../../../lib/index.ts";
import { PROJECT } from "../../support/needs.ts";
import { emptyRepo, source } from "../../support/sandbox.ts";
import { amendCommit, rebase, seriesRepo } from "../../support/series.ts";

const add = (repo, commit, location, more = {}) =>
  review.addNote({ body: "Why?", ...more }, { ...repo.options, commit, location });

/** Each note's commit and place. */
async function homes(repo, commit?) {
  const { notes } = await review.showReview({ ...repo.options, commit });
  return notes.map(({ commit, lostCommit, anchor, message }) => {
    const { current, state } = anchor ?? message ?? {};
    const place = current ? `${current.path}:${current.start}` : state;
    return `${commit ? `${commit.number} ${commit.subject}` : (lostCommit?.reason ?? "none")}, ${place}`;
  });
}

async function changes(repo, since) {
  const { commits } = await review.listCommits({ ...repo.options, since });
  return commits.map(({ subject, change }) => `${change} ${subject}`);
}

const edits = (files) =>
  files.flatMap(({ path, hunks }) =>
    hunks
      .flatMap(({ lines }) => lines)
      .flatMap(({ kind, text }) => (kind === "context" ? [] : `${path} ${kind} ${text}`)),
  );

test("a note counts its commit's lines, and code that a later commit replaces is not stale", async () => {
  const repo = seriesRepo();
  repo.write("a.ts", `// one\n// two\n${source(5, 2)}`).commit("Cut a");
  await add(repo, 1, "a.ts:2");
  await add(repo, "HEAD~3", "a.ts:9", { severity: "high" });
  await add(repo, 2, "COMMIT_MSG:3");
  await add(repo, undefined, "b.ts:1");
  assert.deepEqual(await homes(repo), [
    "1 Add a, a.ts:4",
    "1 Add a, exact",
    "2 Add b, COMMIT_MSG:3",
    "none, b.ts:1",
  ]);
  assert.deepEqual(await homes(repo, 1), ["1 Add a, a.ts:2", "1 Add a, a.ts:9"]);
  assert.equal((await review.checkReview(repo.options)).ok, false);
  const { files, message } = await review.diffReview({ ...repo.options, commit: 2 });
  assert.deepEqual([message?.path, ...files.map(({ path }) => path)], ["COMMIT_MSG", "b.ts"]);
  const manifest = await review.readManifest({ ...repo.options, commit: 3 });
  assert.deepEqual(
    manifest.about?.commits.map((it) => it.message),
    ["Add c\n\nIt is needed."],
  );
  await assert.rejects(add(repo, 9, "a.ts:1"), { hint: /^pick one of 1 \(\w{8} Add a\), 2 / });
  await assert.rejects(add(repo, 1, "c.ts:1"), { message: /^commit 1 has no file c.ts; another/ });
  await assert.rejects(add(repo, "main", "a.ts:1"), { code: "invalid_input" });
  await assert.rejects(add(repo, 1, "COMMIT_MSG:1", { suggestion: "x" }), {
    code: "invalid_input",
  });
});

test("notes follow a reorder, a rewording and a drop, in a clone that never had the old commits", async () => {
  const repo = seriesRepo();
  for (const [commit, location] of [
    [1, "a.ts:2"],
    [2, "b.ts:3"],
    [3, "COMMIT_MSG:3"],
  ])
    await add(repo, commit, location);
  rebase(repo, "1{h;d;};2d;3G");
  amendCommit(repo, 1, "git commit -q --amend -m 'Bring c' -m 'Really.' -m 'It is needed.'");
  await review.syncReviews(repo.publish().options);
  const clone = repo.clone("Reviewer");
  await review.syncReviews(clone.options);
  assert.deepEqual(await homes(clone), [
    "2 Add a, a.ts:2",
    "dropped, stale",
    "1 Bring c, COMMIT_MSG:5",
  ]);
  assert.deepEqual(await changes(repo, 1), ["reworded Bring c", "same Add a", "dropped Add b"]);
  await assert.rejects(changes(clone, 1), { code: "code_unavailable" });
});

test("notes follow a split and a squash", async () => {
  const repo = seriesRepo();
  await add(repo, 3, "c.ts:2");
  await add(repo, 3, "c.ts:9");
  await add(repo, 2, "b.ts:1");
  repo.sh("git reset -q HEAD~");
  repo.write("c.ts", source(5, 4)).commit("Begin c").write("c.ts", source(10, 4)).commit("End c");
  rebase(repo, "2s/^pick/fixup/");
  assert.deepEqual(await homes(repo), ["2 Begin c, c.ts:2", "3 End c, c.ts:9", "1 Add a, b.ts:1"]);
});

test("a note is carried from its commit's new version, though a later commit edits the next line", async () => {
  const repo = seriesRepo();
  const replace = (number, text) => `sed -i.old '${number}s/.*/${text}/' a.ts; rm a.ts.old`;
  await add(repo, 1, "a.ts:5", { suggestion: "throw new Error();" });
  await review.applySuggestions([], { ...repo.options, all: true, fixup: true });
  repo.sh("GIT_SEQUENCE_EDITOR=true git rebase -qi --autosquash main");
  repo.sh(replace(6, "return;"));
  repo.prepend("a.ts", 2).commit("Return");
  const blamed = async () => (await review.blameThreads("a.ts:7", repo.options)).notes.length;
  assert.deepEqual([await homes(repo), await blamed()], [["1 Add a, a.ts:7"], 1]);
  assert.deepEqual(await homes(repo, 1), ["1 Add a, a.ts:5"]);
  await review.refreshReview(repo.options);
  repo.sh(
    "git switch -q main; git merge -q --squash topic; git commit -qm Land --date 2001-01-01T00:00:00",
  );
  assert.equal(await blamed(), 1);
});

test("the hook's report pairs commits that have nothing else in common", async () => {
  const repo = seriesRepo();
  await add(repo, 3, "COMMIT_MSG");
  await review.setUp(repo.options);
  repo.sh("git rm -q c.ts; echo other > d.ts; git add d.ts; git commit -q --amend -m Other");
  assert.deepEqual(await changes(repo, 1), ["same Add a", "same Add b", "edited Other"]);
  assert.deepEqual(await homes(repo), ["3 Other, COMMIT_MSG:null"]);
});

test("round two shows what changed in each commit, without the rebase", async () => {
  const repo = seriesRepo();
  const since = "viewed" as const;
  await review.markViewed(["."], repo.options);
  repo.sh(
    "git switch -q main; echo more >> base.txt; git commit -qam Upstream; git switch -q topic",
  );
  amendCommit(repo, 2, "echo fixed >> b.ts; git commit -qa --amend -m 'Add b' -m 'It is wanted.'");
  repo.write("d.ts", "new\n").commit("Add d");
  assert.deepEqual(await changes(repo, since), [
    "same Add a",
    "edited Add b",
    "same Add c",
    "new Add d",
  ]);
  for (const from of [since, 1]) {
    const { files, message } = await review.diffReview({ ...repo.options, commit: 2, since: from });
    assert.deepEqual(edits([message, ...files]), [
      "COMMIT_MSG removed It is needed.",
      "COMMIT_MSG added It is wanted.",
      "b.ts added fixed",
    ]);
    assert.deepEqual(
      (await review.diffReview({ ...repo.options, commit: 3, since: from })).files,
      [],
    );
  }
  assert.match(
    repo.sh("git review diff --commit 2 --since 1 --stat"),
    /^COMMIT_MSG +\+1 +-1\n.*\nThe message and 1 file changed since version 1, \+2 -1\n$/,
  );
  await review.markViewed([], { ...repo.options, commit: 2 });
  const { commits } = await review.listCommits(repo.options);
  assert.deepEqual(
    commits.map((it) => "viewed" in it && it.viewed),
    ["viewed", "viewed", "viewed", "unread"],
  );
  const browsed = await review.browseReview({ ...repo.options, commit: 2 });
  assert.deepEqual(
    [...browsed.viewed],
    browsed.files.map(({ path }) => path),
  );

  repo.sh("git reset -q --hard HEAD~2");
  assert.deepEqual(await changes(repo, since), ["same Add a", "same Add b", "dropped Add c"]);
  await review.markViewed(["."], repo.options);
  assert.deepEqual(await changes(repo, since), ["same Add a", "same Add b"]);
  const between = await review.diffReview({ ...repo.options, since: 1, until: 2 });
  assert.deepEqual(edits(between.files), ["b.ts added fixed", "d.ts added new"]);
});

test("while HEAD is on a commit of the branch, a note is about that commit", async () => {
  const repo = seriesRepo();
  repo.prepend("a.ts", 3).commit("Head a");
  await review.startReview(repo.options);
  repo.sh("git switch -q --detach HEAD~2");
  await add(repo, undefined, "b.ts:1");
  repo.sh("git switch -q topic");
  rebase(repo, "1s/^pick/edit/");
  repo.sh("git commit -q --amend -m 'Begin a'");
  const onWarning = (warning) => assert.fail(warning);
  await review.addNote({ body: "Why?", path: "a.ts", start: 2 }, { ...repo.options, onWarning });
  repo.sh("git rebase --continue");
  assert.deepEqual(await homes(repo), ["2 Add b, b.ts:1", "1 Begin a, a.ts:5"]);
});

test("a merge shows only what its author resolved, and white space can be left out", async () => {
  const repo = seriesRepo();
  repo.sh(`git switch -q main; echo theirs > a.ts; echo x > x.ts; git add .; git commit -qm Upstream
    git switch -q topic; git merge -q main || true; echo both > a.ts; git commit -qam Merge`);
  const { files } = await review.diffReview({ ...repo.options, commit: 4 });
  assert.deepEqual(
    files.map(({ path }) => path),
    ["a.ts"],
  );
  assert.deepEqual(
    edits(files).filter((it) => /added|theirs/.test(it)),
    ["a.ts removed theirs", "a.ts added both"],
  );
  repo.write("a.ts", "  both\n").commit("Indent\n\nChange-Id: I1234abcd");
  const indented = await review.diffReview({ ...repo.options, commit: "I1234", ignoreSpace: true });
  assert.deepEqual([indented.commit?.number, edits(indented.files)], [5, []]);
});

test("stored notes and marks on commits, and the hook's report, go on being read", async () => {
  const repo = emptyRepo();
  const bundle = join(PROJECT, "test/fixtures/format-1-series.bundle");
  repo.sh(`git fetch -q --update-head-ok "${bundle}" 'refs/*:refs/*'; git checkout -qf topic`);
  assert.deepEqual(await homes(repo), ["1 Add a, a.ts:1", "2 Other, COMMIT_MSG:1"]);
  assert.deepEqual(await changes(repo, "viewed"), ["same Add a", "edited Other"]);
});

test.run();

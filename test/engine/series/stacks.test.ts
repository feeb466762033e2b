import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as review from "../../../lib/index.ts";
import { PROJECT } from "../../support/needs.ts";
import { source } from "../../support/sandbox.ts";
import { seriesRepo } from "../../support/series.ts";

/** The branches one, two and topic, each a commit above the one before. */
function stackRepo() {
  const repo = seriesRepo();
  repo.sh("git branch one HEAD~2; git branch two HEAD~");
  return repo;
}

const name = (id) => id?.replace(/-\w{6}$/, "") ?? "main";

async function parents(repo) {
  const { reviews } = await review.listReviews(repo.options);
  return reviews.map(({ id, parent }) => `${name(id)} on ${name(parent)}`).sort();
}

const paths = async (repo) => (await review.diffReview(repo.options)).files.map(({ path }) => path);

test("while a rebase of the stack has stopped on a lower review's commit, its lines are those on disk", async () => {
  const repo = seriesRepo();
  repo.write("z.txt", "one\ntwo\nthree\n").commit("Add z");
  repo.write("z.txt", "zero\none\ntwo\nthree\n").commit("Count from zero");
  repo.sh("git switch -qc upper");
  repo.write("y.txt", "y\n").commit("Add y");
  await review.startReview({ ...repo.options, stack: true });
  repo.sh(`GIT_SEQUENCE_EDITOR="sed -i 1s/pick/edit/" git rebase -q -i --update-refs HEAD~3 2>&1`);
  const options = { ...repo.options, review: "topic" };
  const onWarning = (warning) => assert.fail(warning);
  for (const chosen of [options, repo.options])
    await review.addNote({ body: "Why?", path: "z.txt", start: 2 }, { ...chosen, onWarning });
  const { notes } = await review.showReview(options);
  assert.deepEqual(
    notes.map(({ anchor, commit }) => [
      commit?.subject,
      anchor?.origin.text,
      anchor?.current?.start,
    ]),
    [1, 2].map(() => ["Add z", "two", 3]),
  );
});

test("in a stopped rebase, a note is on the commit that is being split, or that conflicts", async () => {
  const repo = stackRepo();
  repo.edit("a.ts", (text) => `${text}// top\n`).commit("End a");
  await review.startReview({ ...repo.options, base: "two" });
  const add = async (path) => {
    const added = await review.addNote({ body: "Why?", path, start: 1 }, repo.options);
    return `${name(added.review.id)} ${added.commit?.number}`;
  };
  repo.sh(`GIT_SEQUENCE_EDITOR="sed -i 1s/pick/edit/" git rebase -q -i --update-refs main`);
  repo.write("a.ts", source(3, 2)).sh("git commit -qa --amend -m Part --date 2001-01-01T00:00:00");
  assert.equal(await add("a.ts"), "two 1");
  repo.run("git rebase --continue");
  assert.equal(await add("a.ts"), "topic 2");
});

test("a stack whose branches no longer lie as its reviews say tells what to run, and checks all of them", async () => {
  const repo = seriesRepo();
  repo.sh("git branch one HEAD~2");
  const stacked = { ...repo.options, stack: true };
  await review.startReview(stacked);
  async function assertSaid(expected: RegExp) {
    const { reviewStatus, listReviews, diffReview, showReview, checkReview } = review;
    for (const action of [reviewStatus, listReviews, diffReview, showReview, checkReview]) {
      const said: string[] = [];
      const options = action === showReview || action === checkReview ? stacked : repo.options;
      await action({ ...options, onWarning: (warning) => said.push(warning) });
      assert.match(said.join("\n"), expected, action.name);
    }
  }
  await assertSaid(/^$/);
  repo.sh("git branch two HEAD~");
  await assertSaid(/^topic now sits on two, .*start topic --stack.*$/);
  await review.addNote({ body: "No", severity: "high" }, { ...repo.options, review: "two" });
  assert.equal((await review.checkReview(stacked)).ok, false);
  assert.deepEqual(
    (await review.showReview(stacked)).stack?.map((it) => name(it.review?.id)),
    ["one", "two", "topic"],
  );
  await review.startReview(stacked);
  await assertSaid(/^$/);

  repo.sh("git switch -q two; git commit -q --amend -m Reworded; git switch -q topic");
  await assertSaid(/^topic still has earlier commits of two, .*--onto two \w{8} topic.*$/);
  repo.sh("git rebase -q --onto one HEAD~");
  await assertSaid(/^topic has none of the commits of two, .*$/);
  await review.startReview(stacked);
  await assertSaid(/^$/);
  assert.deepEqual(await paths(repo), ["c.ts"]);
});

test("suggestions lower in the stack are pointed to, and a fixup finds one by its id", async () => {
  const repo = stackRepo();
  await review.startReview({ ...repo.options, stack: true });
  const note = { body: "So", path: "a.ts", start: 5, suggestion: "fixed" };
  const added = await review.addNote(note, { ...repo.options, review: "one" });
  const said: string[] = [];
  const options = { ...repo.options, fixup: true, onWarning: (warning) => said.push(warning) };
  const { below } = await review.applySuggestions([], { ...options, all: true });
  assert.deepEqual(below, [{ review: added.review.id, suggestions: 1 }]);
  assert.match(said.join(), /^one-\w+, lower in the stack, has 1 open suggestion too; run /);
  const { fixups } = await review.applySuggestions([added.notes[0].id], options);
  assert.deepEqual(
    fixups?.map(({ subject }) => subject),
    ["fixup! Add a"],
  );
});

test("a stack is started, drawn, shown and checked, and outlives a removed branch and a landing", async () => {
  const repo = stackRepo();
  await review.addNote(
    { body: "No", path: "a.ts", severity: "high" },
    { ...repo.options, review: "one" },
  );
  assert.match((await review.reviewStatus(repo.options)).hint ?? "", /^topic sits on one, /);
  const stacked = { ...repo.options, stack: true };
  await review.startReview(stacked);
  assert.deepEqual(await parents(repo), ["one on main", "topic on two", "two on one"]);
  assert.deepEqual(await paths(repo), ["c.ts"]);
  assert.match(
    repo.sh("git review status"),
    /Stack +one +1 open note\n +└ two .*\n +└ topic \(this one\)/,
  );
  assert.deepEqual(
    (await review.showReview(stacked)).stack?.map(({ notes }) => notes.length),
    [1, 0, 0],
  );
  assert.equal((await review.checkReview(repo.options)).ok, true);
  repo.sh("git switch -q --detach");
  const { ok, reasons } = await review.checkReview(stacked);
  assert.deepEqual([ok, ...reasons.map((it) => name(it.review))], [false, "one"]);

  repo.sh("git rebase -q --onto one two topic; git branch -qD two");
  assert.deepEqual(await parents(repo), ["one on main", "topic on one", "two on one"]);
  repo.sh(
    "git switch -q main; git merge -q --squash one; git commit -qm Land; git rebase -q --onto main one topic",
  );
  assert.deepEqual(await parents(repo), ["one on main", "topic on main", "two on main"]);
  assert.deepEqual(await paths(repo), ["c.ts"]);
  assert.equal((await review.checkReview(stacked)).ok, true);
});

test("fixups go to their commits, lower in the stack too, and leave other work alone", async () => {
  const repo = stackRepo();
  await review.startReview({ ...repo.options, stack: true });
  const suggest = (path) => ({ body: "So", path, start: 5, suggestion: `fixed ${path}` });
  await review.addNotes(["a.ts", "c.ts", "base.txt"].map(suggest), repo.options);
  repo.prepend("a.ts", 2).sh("git add a.ts; echo unstaged >> a.ts");
  const work = () => repo.sh("git diff -U0 | grep '^[+-]'; git diff --cached -U0 | grep '^[+-]'");
  const before = work();
  const { skipped } = await review.applySuggestions([], {
    ...repo.options,
    all: true,
    fixup: true,
  });
  assert.deepEqual(
    skipped?.map(({ reason }) => reason),
    ["cannot tell which commit base.txt:5 belongs to"],
  );
  assert.equal(repo.sh("git log -2 --format=%s"), "fixup! Add c\nfixup! Add a\n");
  assert.equal(work(), before);
  repo.sh("GIT_SEQUENCE_EDITOR=true git rebase -qi --autostash --autosquash --update-refs main");
  assert.equal(repo.sh("git show one:a.ts | sed -n 5p"), "fixed a.ts\n");
  assert.deepEqual(await parents(repo), ["one on main", "topic on two", "two on one"]);
});

test("a note's commit that goes lower in the stack is not called dropped, and one of develop gets no fixup", async () => {
  const repo = seriesRepo();
  await review.addNote({ body: "Why?" }, { ...repo.options, commit: 1 });
  repo.sh("git branch develop HEAD~2");
  await review.startReview({ ...repo.options, base: "develop" });
  assert.match(repo.sh("git review show"), /its commit "Add a" is in the base now/);
  await review.addNote({ body: "So", path: "a.ts", start: 5, suggestion: "fixed" }, repo.options);
  const { fixups } = await review.applySuggestions([], { ...repo.options, all: true, fixup: true });
  assert.deepEqual(fixups, []);
});

test("a stack of another's commits that was rewritten without the hook is known to have landed", async () => {
  const repo = stackRepo().publish();
  await review.startReview({ ...repo.options, stack: true });
  repo.sh(`git switch -q one; echo more >>a.ts; git commit -qa --amend --no-edit --author 'Other <other@example.com>'
    git push -qf`);
  await review.syncReviews(repo.options);
  repo.sh("git switch -q main; git merge -q one; git push -q origin main :one; git branch -qD one");
  const { reviews } = await review.listReviews({ ...repo.options, landed: true });
  assert.deepEqual(
    reviews.map(({ id }) => name(id)),
    ["one"],
  );
});

test("the manual's commands run", () => {
  const page = readFileSync(join(PROJECT, "docs/series.md"), "utf8");
  const script = [...page.matchAll(/^```sh\n(.*?)^```/gms)].map(([, lines]) => lines).join("");
  const output = seriesRepo().sh(script);
  for (const line of [
    /2 +\w{8} +edited +Add b/,
    /Committed \w{8} fixup! Add b/,
    /└ more/,
    /passes/,
  ])
    assert.match(output, line);
});

test("a reviewer's outdated lower branch is called that, and the advice moves no other branch", async () => {
  const author = stackRepo();
  await review.startReview({ ...author.options, stack: true });
  await review.syncReviews(author.publish().options);
  const reviewer = author.clone("Reviewer");
  reviewer.sh("git branch -q one origin/one; git switch -q topic");
  author.sh("git switch -q main");
  author.write("other.txt", "other\n").commit("Go on");
  author.sh("git rebase -q --update-refs main topic; git push -qf --all");
  await review.syncReviews(author.options);
  await review.checkoutReview(reviewer.options);
  const status = reviewer.sh("git review status");
  assert.match(status, /one +out of date here \(git review checkout one\)/);
  assert.doesNotMatch(status, /needs a rebase/);
  const shown = reviewer.sh("git review show --stack");
  assert.match(shown, /local branch one lacks.*`git review checkout one`/);
  assert.doesNotMatch(shown, /git reset/);
  reviewer.sh("git review checkout one");
  assert.doesNotMatch(reviewer.sh("git review status"), /out of date|needs a rebase/);

  author.sh("git switch -q one; git commit -q --allow-empty -m More; git push -q");
  reviewer.sh("git fetch -q; git switch -q topic");
  assert.match(reviewer.sh("git review status"), /one +out of date.*\n.*two +needs a rebase/);
});

test.run();

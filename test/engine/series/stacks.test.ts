import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as review from "../../../lib/index.ts";
import { PROJECT } from "../../support/needs.ts";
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
  await review.addNote({ body: "Why?", path: "z.txt", start: 2 }, options);
  const [{ anchor }] = (await review.showReview(options)).notes;
  assert.deepEqual([anchor.origin.text, anchor.current.start], ["two", 3]);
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

test.run();

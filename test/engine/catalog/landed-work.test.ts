import assert from "node:assert/strict";
import { test } from "uvu";
import * as review from "../../../lib/index.ts";
import { emptyRepo } from "../../support/sandbox.ts";

const COMMIT = "c() { echo $1 >>$1; git add .; git commit -qm $1; }";
const POLICY = "[check]\napprovals = 1\n";
const SQUASH_LOWEST = "git merge -q --squash a; git commit -qm Squash";
const RESTACK = "git rebase -q --update-refs --onto main a c 2>&1; git switch -q main";

async function landed(repo) {
  const { reviews } = await review.listReviews({ ...repo.options, landed: true });
  return reviews.map(({ source }) => String(source.branch)).sort();
}

for (const how of ["--no-ff", "--squash"])
  test(`a stale branch that landed with ${how} does not land a later review of its name`, async () => {
    const author = emptyRepo().write("base", "base\n").commit("Base").publish();
    author.sh(`${COMMIT}; git switch -qc fix; c one; git push -qu origin fix; git switch -q main
      git merge -q --no-edit ${how} fix; git commit -q --allow-empty -m Land; git push -q origin main`);
    const lead = author.clone("Lead", "");
    lead.sh("git branch -q fix origin/fix");
    author.sh(`${COMMIT}; git branch -qD fix; git switch -qc fix; c two; git push -qfu origin fix`);
    await review.addNote({ body: "Why?" }, author.options);
    for (const repo of [author, lead]) await review.syncReviews(repo.options);
    assert.deepEqual(await landed(lead), []);
    assert.deepEqual((await review.closeLanded(lead.options)).reviews, []);
    lead.sh("git fetch -q");
    assert.deepEqual(await landed(lead), []);
    author.sh(
      `echo more >>two; git commit -qa --amend --no-edit; git push -qf origin fix fix:main`,
    );
    lead.sh("git fetch -q");
    assert.deepEqual(await landed(lead), ["fix"]);
  });

test("a branch that was reset to its target, or that lags behind, has not landed", async () => {
  const repo = emptyRepo().write("base", "base\n").commit("Base");
  repo.sh(`${COMMIT}; git switch -qc fix; c one; c two`);
  await review.addNote({ body: "Why?" }, repo.options);
  repo.sh("git switch -q main; git merge -q fix~; git branch -f fix main");
  assert.deepEqual(await landed(repo), []);
  repo.sh(`${COMMIT}; c other; git branch -f fix main`);
  assert.deepEqual(await landed(repo), []);
});

/** The approved reviews of a, b and c, each on the one before. It is left on main. */
async function approvedStack() {
  const repo = emptyRepo().write(".reviewconfig", POLICY).commit("Base").publish();
  repo.sh(`${COMMIT}; for b in a b c; do git switch -qc $b; c $b; c $b-more; done`);
  await review.startReview({ ...repo.options, stack: true });
  for (const name of ["a", "b", "c"])
    await review.giveVerdict("approve", {
      ...repo.options,
      review: name,
      author: { name: "Reviewer", email: "reviewer@example.com" },
    });
  repo.sh("git switch -q main");
  return repo;
}

async function assertStackLanded(repo) {
  assert.deepEqual(await landed(repo), ["a", "b", "c"]);
  for (const name of ["b", "c"]) {
    const options = { ...repo.options, review: name };
    const status = await review.reviewStatus(options);
    const { files } = await review.diffReview(options);
    assert.deepEqual(
      [status.landed, status.verdicts.map(({ state }) => state), files.map(({ path }) => path)],
      [true, ["standing"], [name, `${name}-more`]],
    );
  }
}

for (const [before, isSynced, how] of [
  ["", false, "--no-ff"],
  [`${SQUASH_LOWEST}; ${RESTACK}`, false, "--no-ff"],
  [`${SQUASH_LOWEST}; ${RESTACK}`, true, "--ff-only"],
] as const)
  test(`a${before && " rebased"} stack lands whole with ${how}${isSynced ? ", in every clone" : ""}`, async () => {
    const repo = await approvedStack();
    repo.sh(`${before}\ngit push -q origin main a b c`);
    assert.deepEqual(await landed(repo), before ? ["a"] : []);
    if (isSynced) await review.syncReviews(repo.options);
    repo.sh(`git merge -q --no-edit ${how} c; git push -q origin main`);
    const assertEverywhere = async (name) => {
      await assertStackLanded(repo);
      if (!isSynced) return;
      const other = repo.clone(name, "");
      await review.syncReviews(other.options);
      await assertStackLanded(other);
    };
    await assertEverywhere("Lead");
    repo.sh("git branch -qD a b c; git push -q origin :a :b :c");
    await assertEverywhere("Newcomer");
    assert.equal((await review.closeLanded(repo.options)).reviews.length, 3);
  });

test("a stack lands whole when its top is squashed into one commit", async () => {
  const repo = await approvedStack();
  repo.write("other", "other\n").commit("Other");
  repo.sh("git merge -q --squash c 2>&1; git commit -qm Squash; git push -q origin main");
  const squash = repo.sh("git rev-parse HEAD").trim();
  await assertStackLanded(repo);
  repo.sh("git branch -qD a b c");
  assert.ok((await review.reviewStatus({ ...repo.options, review: "a" })).landed);
  await review.closeReview({ ...repo.options, review: "c" });
  assert.equal((await review.closeLanded(repo.options)).reviews.length, 2);
  assert.equal(repo.sh(`git notes --ref reviews list`).trim().split(" ")[1], squash);
  assert.deepEqual(await landed(repo), []);
});

test("a squash lands no review above it, none that has gone on, and none that it leaves out", async () => {
  const repo = await approvedStack();
  repo.sh("git merge -q --squash b; git commit -qm Squash");
  assert.deepEqual(await landed(repo), ["a", "b"]);
  const { hint } = await review.reviewStatus({ ...repo.options, review: "c" });
  assert.match(String(hint), /^b has landed.*--onto main /);
  repo.sh(`${COMMIT}; git switch -q a; c late; git switch -q main`);
  assert.deepEqual(await landed(repo), ["b"]);
  repo.sh("git branch -f a a~; git reset -q --hard HEAD~");
  repo.sh("git cherry-pick -n b..c; git commit -qm 'Only the top'");
  assert.deepEqual(await landed(repo), ["c"]);
});

test("after the lowest branch is squashed, status gives the rebase that meets the policy", async () => {
  const repo = await approvedStack();
  repo.sh(`${SQUASH_LOWEST}; git push -q origin main; git switch -q b`);
  const { hint = "", missing } = await review.reviewStatus(repo.options);
  assert.deepEqual(
    missing?.map(({ message }) => message),
    ["needs a rebase: a has landed, and this branch still has its commits"],
  );
  assert.match(hint, /`git rebase --update-refs --onto main \w{8} c`/);
  repo.sh(`${hint.split("`")[1]} 2>&1`);
  const after = await review.reviewStatus(repo.options);
  assert.deepEqual([after.hint, after.missing], [undefined, []]);
});

test("work for a branch that has no review has not landed by reaching the default branch", async () => {
  const repo = emptyRepo().write("base", "base\n").commit("Base");
  repo.sh(`${COMMIT}; git switch -qc release; c release; git switch -qc fix; c fix`);
  await review.startReview({ ...repo.options, base: "release" });
  repo.sh("git switch -q main; git merge -q fix");
  assert.deepEqual(await landed(repo), []);
});

test.run();

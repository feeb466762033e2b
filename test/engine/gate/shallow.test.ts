import { test } from "uvu";
import * as assert from "uvu/assert";
import { addNote } from "../../../lib/actions/add.ts";
import { checkReview } from "../../../lib/actions/check.ts";
import { closeReview } from "../../../lib/actions/close.ts";
import { startReview } from "../../../lib/actions/start.ts";
import { against, approve, policyRepo, requestChanges } from "../../support/gate.ts";
import { refusal, sharedFileRepo } from "../../support/rounds.ts";

const ONE = { approvals: 1 };

/** A clone of `topic` with the reviews, and by default the tips of the other branches. */
function shallowClone(repo, args = "--depth 1 --no-single-branch") {
  repo.publish().sh("git push -q origin 'refs/reviews/*:refs/reviews/*'");
  const job = repo.clone("job", `-b topic ${args}`);
  job.sh("git fetch -q origin 'refs/reviews/*:refs/reviews/*'");
  return job;
}

/** Runs the command that `cannot_tell` names, and gives the reasons that are left. */
async function onceDeepened(job, options = {}) {
  const { reasons } = await checkReview({ ...job.options, ...options });
  const doubt = reasons.find(({ code }) => code === "cannot_tell");
  assert.match(doubt?.message ?? "no doubt", /shallow.*`git fetch --unshallow /);
  job.sh(`${doubt.message.split("`")[1]} 2>&1`);
  return against(job, options);
}

test("without the base, an approval of the very commit counts only while the review names the same base", async () => {
  const repo = sharedFileRepo();
  repo.sh("git branch unread");
  repo.write("c.ts", "read\n").commit("Read");
  await startReview({ ...repo.options, base: "unread" });
  await approve(repo);
  await startReview({ ...repo.options, base: "main" });
  const job = shallowClone(repo, "--depth 1");
  assert.is(await against(job), "");
  const { ok, verdicts } = await checkReview({ ...job.options, ...ONE });
  assert.equal([ok, verdicts[0].state], [false, "unknown"]);
  await approve(repo);
  repo.sh("git push -q origin 'refs/reviews/*:refs/reviews/*'");
  job.sh("git fetch -q origin 'refs/reviews/*:refs/reviews/*'");
  assert.is(await against(job, ONE), "");
});

for (const ends of [{}, { head: "HEAD", base: "origin/main" }])
  test(`a policy cannot be judged without the base${ends.base ? " that is named" : ""}`, async () => {
    const repo = policyRepo("owners = true", { files: { CODEOWNERS: "* owner@example.com\n" } });
    await approve(repo);
    const job = shallowClone(repo);
    const { code, hint } = await refusal(against(job, ends));
    assert.is(code, "base_not_found");
    job.sh(`${hint.split("`")[1]} 2>&1`);
    assert.is(await against(job, ends), "owner_approval_missing");
  });

test("a merge of the target does not hide the commits that are cut off below it", async () => {
  const repo = policyRepo("");
  repo.sh("git branch -m earlier");
  await requestChanges(repo);
  repo.sh("git switch -q -c topic; git commit -q --allow-empty -m Next; git branch -qD earlier");
  repo.write("c.ts", "more\n").commit("More").sh("git switch -q main");
  repo.write("d.ts", "other\n").commit("Other").sh("git switch -q topic; git merge -q main");
  const job = shallowClone(repo, "--depth 2 --no-single-branch");
  assert.is(await onceDeepened(job), "changes_requested");
});

test("a closed review does not vouch that no other objects to its commits", async () => {
  const repo = sharedFileRepo();
  repo.sh("git switch -q -c earlier");
  await addNote({ body: "Unsafe", severity: "critical" }, repo.options);
  repo.sh("git switch -q topic; git branch -qD earlier");
  repo.write("c.ts", "more\n").commit("More");
  await startReview(repo.options);
  await closeReview(repo.options);
  assert.is(await onceDeepened(shallowClone(repo)), "open_notes");
});

for (const base of [undefined, "main", "origin/main", "FETCH_HEAD"])
  test(`a clone of one branch is told a fetch that brings the target, given ${base ?? "no base"}`, async () => {
    const job = shallowClone(policyRepo("approvals = 1"), "--depth 1");
    job.sh("git fetch -q --depth 1 origin main");
    const { hint } = await refusal(against(job, { base }));
    job.sh(`${/`(git fetch .*?)`/.exec(hint)[1]} 2>&1`);
    assert.is(await against(job, { base: "origin/main" }), "too_few_approvals");
  });

test("a merge commit without a review is told how to be judged, and not to start an empty one", async () => {
  const repo = sharedFileRepo();
  await addNote({ body: "Unsafe", severity: "critical" }, repo.options);
  repo.sh("git switch -q --detach main; git merge -q --no-ff --no-edit topic");
  const { code, hint } = await refusal(checkReview(repo.options));
  assert.is(code, "review_not_found");
  assert.match(hint, /--head HEAD.*--base REF/);
  assert.not.match(hint, "start");
  assert.is(await against(repo, { head: "HEAD", base: "main" }), "open_notes");
});

test.run();

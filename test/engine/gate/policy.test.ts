import { test } from "uvu";
import * as assert from "uvu/assert";
import { addNote } from "../../../lib/actions/add.ts";
import { checkReview } from "../../../lib/actions/check.ts";
import { readInbox } from "../../../lib/actions/inbox.ts";
import { closeReview } from "../../../lib/actions/close.ts";
import { overrule } from "../../../lib/actions/overrule.ts";
import { startReview } from "../../../lib/actions/start.ts";
import { reviewStatus } from "../../../lib/actions/status.ts";
import { readOwners } from "../../../lib/engine/gate/policy.ts";
import { withRepository } from "../../../lib/io/git/repository.ts";
import {
  against,
  approve,
  as,
  policyRepo,
  putLines,
  requestChanges,
  stored,
} from "../../support/gate.ts";
import { refusal, setLine, upstream } from "../../support/rounds.ts";

const CRITICAL = { body: "Unsafe", severity: "critical" };

test("the policy is the target's, and neither the change nor an option loosens it", async () => {
  const repo = policyRepo("approvals = 1\nseverity = medium");
  repo.sh("git rm -q .reviewconfig; git commit -qm Free");
  await addNote({ body: "Hm", severity: "medium" }, repo.options);
  assert.is(
    await against(repo, { approvals: 0, severity: "critical" }),
    "open_notes too_few_approvals",
  );
  await approve(repo);
  assert.is(await against(repo), "open_notes");
  assert.is(await against(repo, { approvals: 2 }), "open_notes too_few_approvals");
});

test("a clone that lacks the target does not take that for having no policy", async () => {
  const job = policyRepo("approvals = 1").publish().clone("job", "-b topic --depth 1");
  assert.is((await refusal(against(job))).code, "base_not_found");
  job.sh("git fetch -q --depth 1 origin main:refs/remotes/origin/main");
  assert.match((await refusal(against(job, { base: "origin/main" }))).hint, "--unshallow");
});

test("a faulty policy names its line and fails", async () => {
  const repo = policyRepo("");
  for (const [settings, owners, fault] of [
    ["approvals = 1\n\n# Two\napprovals = two", "", /^\.reviewconfig:5: check.approvals takes/],
    ["aprovals = 1", "", /^\.reviewconfig:2: there is no setting check.aprovals/],
    ["severity = blocker", "", /^\.reviewconfig:2: /],
    ["owners = true\n[oops", "", /^\.reviewconfig:[34]: this is not git's config syntax/],
    ["[include]\npath = other", "", /^\.reviewconfig:3: /],
    ["signers = absent", "", /^\.reviewconfig:2: there is no absent/],
    [
      "signers = CODEOWNERS",
      "#\nsomeone@example.com",
      /^CODEOWNERS:2: expected an address and a key/,
    ],
    ["owners", "\n* @team/core", /^CODEOWNERS:2: @team\/core has no address/],
  ]) {
    upstream(repo, () =>
      repo.write(".reviewconfig", `[check]\n${settings}\n`).write("CODEOWNERS", owners),
    );
    assert.match((await refusal(against(repo))).message, fault);
  }
  await startReview(repo.options);
  assert.match((await reviewStatus(repo.options)).missing[0].message, "CODEOWNERS:2");
});

test("a request for changes outlasts edits, and an author's approval does not count", async () => {
  const repo = policyRepo("approvals = 1");
  await requestChanges(repo);
  repo.edit("b.ts", (text) => `${text}\n`).commit("Blank");
  await approve(repo, "AUTHOR");
  assert.is(await against(repo), "changes_requested too_few_approvals");
  await approve(repo);
  repo.sh(
    "git reset -q --soft main; git commit -qm All --author 'Reviewer <reviewer@example.com>'",
  );
  assert.is(await against(repo), "");
});

test("an approval that does not record its tree does not count, until it is given again", async () => {
  const repo = policyRepo("approvals = 1");
  const { review } = await approve(repo);
  const { entries } = await stored(repo, review.id);
  repo.sh(
    "git for-each-ref --format='delete %(refname)' refs/reviews refs/local-reviews | git update-ref --stdin",
  );
  putLines(
    repo,
    review.id,
    entries.map(({ line }) => ({ ...JSON.parse(line), change: undefined })),
  );
  assert.is((await checkReview(repo.options)).verdicts[0].discounted, "unrecorded");
  await approve(repo);
  assert.is(await against(repo), "");
});

test("each changed path needs one of its owners, and only an owner overrules", async () => {
  const teams =
    'owners = true\n[owner "@org/Core"]\naddress = owner@example.com, author@example.com';
  const files = {
    ".github/CODEOWNERS": "* @org/core\nb.ts second@example.com\n",
    CODEOWNERS: "* no",
  };
  const repo = policyRepo(teams, { files });
  await requestChanges(repo, "Leaver");
  await approve(repo, "Second");
  assert.equal(
    (await reviewStatus(repo.options)).missing.map(({ message }) => message),
    [
      "changes requested by Leaver",
      "an approval from owner@example.com or author@example.com, for a.ts, is missing",
    ],
  );
  assert.match(repo.sh("git review status"), /Policy +changes requested by Leaver/);
  await approve(repo, "Owner");
  for (const [name, why] of [
    ["Author", "an author"],
    ["Reviewer", "owns none"],
  ])
    assert.match((await refusal(overrule("leav", "Gone", as(repo, name)))).message, why);
  await overrule("leav", "Gone", as(repo, "Owner"));
  assert.is(await against(repo), "");
  await requestChanges(repo, "Leaver");
  assert.is(await against(repo), "changes_requested");
  const ownersOf = await withRepository(repo.options, (opened) => readOwners(opened));
  assert.equal(ownersOf("b.ts"), ["second@example.com"]);
});

test("no new review, branch name or rewrite sheds a blocker", async () => {
  const repo = policyRepo("").publish();
  await addNote(CRITICAL, as(repo, "Reviewer"));
  await requestChanges(repo);
  await startReview({ ...repo.options, fresh: true });
  const blocked = async (where = repo) =>
    assert.is(await against(where), "open_notes changes_requested");
  await blocked();
  repo.sh("git switch -q -c copy main; git merge -q --squash topic; git commit -qm 'Other words'");
  await blocked();
  repo.sh("git switch -q -c amended topic");
  repo.edit("b.ts", (text) => `${text}more();\n`).amend();
  repo.sh("git push -q origin amended :topic 'refs/reviews/*:refs/reviews/*'");
  const job = repo.clone("job", "-b amended");
  job.sh("git fetch -q origin 'refs/reviews/*:refs/reviews/*'");
  await blocked(job);
  await approve(repo);
  assert.is(await against(repo), "open_notes");

  repo.sh("git switch -q -c unrelated main");
  repo.edit("a.ts", setLine(3, "else")).commit("Something else");
  assert.is(await against(repo), "");
});

test("a tip that cannot be read hides no blocker, and a review that has landed has none", async () => {
  const repo = policyRepo("");
  const { review } = await addNote(CRITICAL, repo.options);
  await closeReview(repo.options);
  repo.sh("git switch -q -c next");
  repo.write("c.ts", "next\n").commit("Next");
  await startReview(repo.options);
  putLines(repo, review.id, [], "newer", 2);
  assert.is(await against(repo), "open_notes invalid_events");
  repo.sh(`git update-ref -d refs/reviews/${review.id}/newer`);
  upstream(repo, () => repo.sh("git merge -q --squash topic"));
  assert.is(await against(repo), "");
});

test("a stack is judged in its parts, whatever base its reviews name", async () => {
  const repo = policyRepo("approvals = 1");
  repo.sh("git switch -q -c child");
  repo.write("c.ts", "child\n").commit("Child");
  await startReview({ ...repo.options, base: "topic" });
  await approve(repo);
  const parts = async () => (await checkReview(repo.options)).parts.map(({ ok }) => ok);
  assert.equal(await parts(), [false, true]);
  await approve(repo, "Second", { review: "topic" });
  assert.equal(await parts(), [true, true]);
  await addNote(CRITICAL, { ...repo.options, review: "topic" });
  assert.is(await against(repo), "open_notes");
});

test("status and inbox tell of a faulty policy, in the target or in the change", async () => {
  async function said(action, { options }) {
    const warnings: string[] = [];
    await action({ ...options, onWarning: (warning) => warnings.push(warning) });
    return warnings.join("\n");
  }
  const faulty = policyRepo("approvals = many");
  for (const action of [reviewStatus, readInbox])
    assert.match(await said(action, faulty), /^\.reviewconfig.*mend it there$/s);
  const sound = policyRepo("approvals = 1");
  assert.is(await said(reviewStatus, sound), "");
  sound.write(".reviewconfig", "[check]\napprovals = many\n").commit();
  assert.match(await said(reviewStatus, sound), /^this change makes the policy faulty: /);
});

test.run();

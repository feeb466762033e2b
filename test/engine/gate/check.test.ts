import { test } from "uvu";
import * as assert from "uvu/assert";
import { addNote } from "../../../lib/actions/add.ts";
import { checkReview } from "../../../lib/actions/check.ts";
import { closeReview } from "../../../lib/actions/close.ts";
import { decideNotes } from "../../../lib/actions/decide.ts";
import { editNote } from "../../../lib/actions/edit.ts";
import { overrule } from "../../../lib/actions/overrule.ts";
import { startReview } from "../../../lib/actions/start.ts";
import {
  against,
  approve,
  as,
  putLines,
  requestChanges,
  stampOf,
  stored,
} from "../../support/gate.ts";
import { refusal, setLine, sharedFileRepo, upstream } from "../../support/rounds.ts";
import { emptyRepo } from "../../support/sandbox.ts";

const CRITICAL = { body: "Unsafe", severity: "critical" };
const ONE = { approvals: 1 };
const oid = (repo, revision) => repo.sh(`git rev-parse ${revision}`).trim();

test("a program sheds no person's objection by closing the review or starting anew", async () => {
  const repo = sharedFileRepo();
  const agent = { ...repo.options, provenance: "agent" };
  const analyzer = { ...repo.options, provenance: "analyzer" };
  const [{ id }] = (await addNote(CRITICAL, as(repo, "Reviewer"))).notes;
  await requestChanges(repo);
  await refusal(editNote(id, { severity: "low" }, analyzer));
  await decideNotes("dismiss", [id], analyzer);
  await startReview({ ...agent, fresh: true });
  assert.is(await against(repo), "open_notes changes_requested");
  await closeReview(agent);
  await addNote({ body: "Fresh" }, agent);
  assert.is(await against(repo), "open_notes changes_requested");
  await approve(repo);
  assert.is(await against(repo), "open_notes");
});

test("a person's close settles only the objections that it has seen", async () => {
  for (const [late, code] of [
    [(note) => ({ type: "reopen", note }), "open_notes"],
    [
      (_, head) => ({ type: "verdict", verdict: "request-changes", changeId: null, head }),
      "changes_requested",
    ],
  ]) {
    const repo = sharedFileRepo();
    const { notes, review } = await addNote(CRITICAL, repo.options);
    await decideNotes("resolve", [notes[0].id], repo.options);
    const { parents } = await stored(repo, review.id);
    await startReview({ ...repo.options, fresh: true });
    assert.is(await against(repo), "");
    const event = { ...late(notes[0].id, oid(repo, "HEAD")), parents, ...stampOf("Reviewer") };
    putLines(repo, review.id, [event]);
    assert.is(await against(repo), code);
  }
});

test("it judges the commit that is named or detached at, and says which", async () => {
  const repo = sharedFileRepo();
  await approve(repo);
  repo.sh("git switch -q --detach main");
  repo.write("other", "unread\n").commit("Other");
  const checked = await checkReview({ ...repo.options, ...ONE, review: "topic" });
  assert.equal(
    [checked.ok, checked.judged],
    [false, { base: oid(repo, "main"), head: oid(repo, "HEAD") }],
  );
  assert.is(await against(repo, { ...ONE, head: "topic", base: "main" }), "");
  assert.is(await against(repo, { ...ONE, head: oid(repo, "topic") }), "");
  assert.is(await against(repo, { ...ONE, head: "HEAD" }), "too_few_approvals");
  repo.sh("git merge -q topic");
  assert.is(await against(repo, { ...ONE, head: "HEAD", base: "HEAD^" }), "");
  await requestChanges(repo, "Second", { review: "topic" });
  repo.sh("git reset -q --hard HEAD^");
  assert.is(await against(repo, { review: "topic" }), "changes_requested");
  assert.is((await refusal(against(repo, { head: "nowhere" }))).code, "invalid_input");
  assert.is((await refusal(against(repo, { head: "topic", base: "no" }))).code, "base_not_found");
});

test("a renamed branch is still held by its review, and a shallow clone does not guess", async () => {
  const repo = sharedFileRepo().publish();
  await addNote(CRITICAL, repo.options);
  repo.sh("git review sync; git branch -m renamed");
  repo.write("c.ts", "more\n").commit("More").sh("git push -q origin renamed :topic");
  const job = (name, args) => {
    const clone = repo.clone(name, `-b renamed ${args}`);
    clone.sh("git fetch -q origin 'refs/reviews/*:refs/reviews/*'");
    return against(clone);
  };
  assert.equal(
    [await job("whole", ""), await job("shallow", "--depth 1")],
    ["open_notes", "cannot_tell"],
  );
});

test("an approval does not move onto unreviewed commits with the review's base", async () => {
  const repo = sharedFileRepo();
  await approve(repo);
  repo.sh("git switch -q -c unread main");
  repo.write("other", "unread\n").commit("Unread").sh("git rebase -q unread topic");
  await startReview({ ...repo.options, base: "unread" });
  assert.is(await against(repo, ONE), "too_few_approvals");
  repo.sh("git branch -f main unread");
  assert.is(await against(repo, ONE), "");
});

test("an approval is of a tree: it outlasts an upstream rename, but no move between look-alike places", async () => {
  const body = (name, guard = "") => `def ${name}(u):\n  a()\n  b()\n${guard}  c()\n  d()\n\n`;
  const guard = "  require_admin(u)\n";
  const repo = emptyRepo()
    .write("f.py", body("drop") + body("view"))
    .commit("Base");
  repo.sh("git switch -q -c topic");
  repo.write("f.py", body("drop", guard) + body("view")).commit("Guard");
  await approve(repo);
  upstream(repo, () => repo.sh("git mv f.py g.py")).sh("git rebase -q main");
  repo.sh(
    "git for-each-ref --format='delete %(refname)' 'refs/local-reviews/*/versions' | git update-ref --stdin",
  );
  repo.sh("git reflog expire --expire=now --all; git gc -q --prune=now");
  assert.is(await against(repo, ONE), "");
  repo.write("g.py", body("drop") + body("view", guard)).amend();
  assert.is(await against(repo, ONE), "too_few_approvals");
});

test("an approval lapses when the change comes to undo an upstream fix", async () => {
  const repo = sharedFileRepo();
  await approve(repo);
  upstream(repo, () => repo.edit("a.ts", setLine(35, "fixed")));
  repo.sh("git merge -q -s ours main");
  assert.is(await against(repo, ONE), "too_few_approvals");
});

test("of one person's verdicts that did not see each other, the stricter counts", async () => {
  const repo = sharedFileRepo();
  const { review } = await startReview(repo.options);
  const { parents } = await stored(repo, review.id);
  await addNote({ body: "Makes the approval sort last" }, repo.options);
  await approve(repo);
  const request = { type: "verdict", verdict: "request-changes", changeId: null };
  putLines(repo, review.id, [
    { ...request, head: oid(repo, "HEAD"), parents, ...stampOf("Reviewer") },
  ]);
  assert.is(await against(repo, ONE), "changes_requested too_few_approvals");
  await approve(repo);
  assert.is(await against(repo, ONE), "");
});

test("an invalid event blocks until a person overrules it, and one of an unknown type does not", async () => {
  const repo = sharedFileRepo();
  const { review } = await startReview(repo.options);
  const stamp = { parents: [], ...stampOf("Reviewer") };
  putLines(repo, review.id, [{ type: "future", ...stamp }]);
  assert.is(await against(repo), "");
  putLines(repo, review.id, [
    { type: "note", body: "No", kind: "defect", severity: "blocker", ...stamp },
  ]);
  const [{ code, ids }] = (await checkReview(repo.options)).reasons;
  assert.is(code, "invalid_events");
  await refusal(overrule(ids[0], "Junk", { ...repo.options, provenance: "agent" }));
  assert.match(
    repo.sh(`git review overrule ${ids[0].slice(0, 8)} -m Junk`),
    "Overruled the invalid event",
  );
  assert.is(await against(repo), "");
});

test("attributes that only a work tree has do not lapse a verdict in a bare clone", async () => {
  const repo = sharedFileRepo().write(".gitattributes", "a.ts -diff\n").commit("Attributes");
  const { review } = await approve(repo);
  await requestChanges(repo, "Second");
  repo.sh("git clone -q --mirror . ../bare.git");
  const bare = repo.at("../bare.git");
  assert.is(await against(bare, { ...ONE, review: "topic" }), "changes_requested");

  const { entries } = await stored(repo, review.id);
  const released = entries.map(({ line }) => ({ ...JSON.parse(line), change: undefined }));
  bare.sh(
    "git for-each-ref --format='delete %(refname)' refs/reviews refs/local-reviews | git update-ref --stdin",
  );
  putLines(bare, review.id, released);
  assert.is(await against(bare, { ...ONE, review: "topic" }), "changes_requested");
});

test.run();

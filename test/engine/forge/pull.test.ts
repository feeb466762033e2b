import { test } from "uvu";
import * as assert from "uvu/assert";
import { count, failure, note, post, pull, shown, visible } from "../../support/forge/review.ts";
import { withPullRequest } from "../../support/github/server.ts";
import { source, topicRepo } from "../../support/sandbox.ts";

test("threads come with their replies, resolution and suggestions, once", async () => {
  const { repo, pr } = await withPullRequest(
    topicRepo()
      .edit("base.txt", (it) => it.replace(/.*\n/, ""))
      .commit(),
  );
  const { id } = pr.comment("second", { body: "Why?", path: "a.ts", line: 20 });
  pr.reply("author", id, { body: "Because." });
  pr.resolved.set(id, "second");
  pr.comment("second", {
    body: "Try\r\n```suggestion\r\nshort\r\n```",
    path: "a.ts",
    start_line: 3,
    line: 5,
  });
  pr.comment("second", { body: "Removed", path: "base.txt", line: 1, side: "LEFT" });
  pr.comment("second", { body: "File", path: "a.ts", subject_type: "file" });
  pr.say("second", { body: "General" }).user = null;
  pr.review("second", { event: "COMMENT", body: "Overall" });
  const { stdout } = await repo.start("git review pull");
  assert.match(stdout, /^Pulled 6 notes, 1 reply, 1 decision from \S+ into review topic-/);
  const notes = await shown(repo);
  assert.equal(
    notes.map((it) => [it.author.name, it.body, it.status, it.suggestion, it.replies.length]),
    [
      ["second", "Why?", "resolved", null, 1],
      ["second", "Try", "open", "short", 0],
      ["second", "Removed", "open", null, 0],
      ["second", "File", "open", null, 0],
      ["ghost", "General", "open", null, 0],
      ["second", "Overall", "open", null, 0],
    ],
  );
  assert.equal(notes[0].provenance, { kind: "import", producer: "github" });
  assert.equal(repo.prepend("a.ts", 2).places(), [
    "moved a.ts:22",
    "moved a.ts:5-7",
    "exact base.txt:1",
    "exact a.ts",
    "review",
    "review",
  ]);
  assert.match((await repo.start("git review pull")).stdout, /^Nothing new/);
  assert.equal((await post(repo)).steps, []);
});

test("outdated threads are anchored from their commit, or from the quoted lines if that is gone", async () => {
  const { repo, pr, github } = await withPullRequest();
  pr.comment("second", { body: "Why?", path: "a.ts", line: 20 });
  Object.assign(pr.comment("second", { body: "Lost", path: "a.ts", line: 9 }), {
    diff_hunk: "",
    original_commit_id: "1".repeat(40),
    commit_id: "1".repeat(40),
  });
  Object.assign(pr.comment("second", { body: "Outside", path: "a.ts", line: 9 }), {
    path: "../../etc/passwd",
  });
  repo.prepend("a.ts", 3).amend();
  repo.sh("git push -qf; git -C ../origin.git gc -q --prune=now");
  const other = github.login(repo.clone("Second"), "second");
  for (const clone of [repo, other]) {
    await pull(clone);
    assert.equal(clone.places(), ["moved a.ts:23", "stale", "review"]);
    assert.is((await shown(clone))[0].anchor.origin.blob === null, clone === other);
  }
  repo.sh("git review sync");
  other.sh("git review sync");
  assert.is((await shown(other)).length, 3);
});

test("edits come and go, and neither side's is undone", async () => {
  const { repo, pr } = await withPullRequest();
  const theirs = pr.comment("second", { body: "Theirs", path: "a.ts", line: 1 });
  const typed = pr.comment("reviewer", { body: "Typed there", path: "a.ts", line: 2 });
  const id = await note(repo, "a.ts:3", "Ours", { severity: "low" });
  await post(repo);
  await pull(repo);
  const ours = pr.inline[2];
  pr.edit(pr.inline, theirs.id, { body: "Theirs again" });
  pr.edit(pr.inline, ours.id, { body: `${ours.body}\r\nand more` });
  repo.sh(`git review edit ${(await shown(repo))[2].id} -m 'Edited here'`);
  assert.is((await pull(repo)).added.edits, 2);
  await post(repo);
  assert.is(visible(typed), "Edited here");
  assert.equal(
    (await shown(repo)).map(({ body }) => body),
    ["Ours\n\nand more", "Theirs again", "Edited here"],
  );
  pr.edit(pr.inline, ours.id, { body: "No marker left" });
  assert.equal((await post(repo)).steps, []);
  await pull(repo);
  assert.equal(
    [(await shown(repo)).find((it) => it.id === id).body, (await pull(repo)).changed],
    ["No marker left", false],
  );
});

test("an answer to a pulled thread lands in it, and a decision made here survives a pull", async () => {
  const { repo, pr } = await withPullRequest();
  const first = pr.comment("second", { body: "Why?", path: "a.ts", line: 20 });
  await pull(repo);
  const [{ id }] = await shown(repo);
  repo.sh(`git review reply ${id} -m Because; git review resolve ${id}`);
  assert.is((await pull(repo)).changed, false);
  await post(repo);
  assert.equal(
    [pr.inline[1].in_reply_to_id, pr.resolved.has(first.id), count(pr, "Why?")],
    [first.id, true, 1],
  );
  assert.is((await pull(repo)).changed, false);
});

test("more than a page of threads is read whole", async () => {
  const { repo, pr } = await withPullRequest();
  const first = pr.comment("second", { body: "Why?", path: "a.ts", line: 20 });
  for (let id = 1; id < 150; id++) pr.inline.push({ ...first, id, node_id: `node${id}` });
  pr.resolved.set(149, "second");
  assert.equal((await pull(repo)).added, {
    notes: 150,
    replies: 0,
    edits: 0,
    decisions: 1,
    verdicts: 0,
  });
});

test("verdicts count here until they are dismissed or the change is edited", async () => {
  const { repo, pr } = await withPullRequest();
  const check = () => repo.run("git review check --approvals 1").status;
  const request = pr.review("third", { event: "REQUEST_CHANGES", body: "No" });
  pr.review("second", { event: "APPROVE" });
  assert.equal([(await pull(repo)).added.verdicts, check()], [2, 1]);
  request.state = "DISMISSED";
  assert.equal([(await pull(repo)).added.verdicts, check()], [1, 0]);
  assert.is((await pull(repo)).changed, false);
  repo.sh("git commit -q --amend -m Reworded");
  assert.is(check(), 0);
  repo.prepend("a.ts", 1).amend();
  assert.is(check(), 1);
});

test("start --pr joins the author's review of the branch, without checking it out", async () => {
  const { repo, github, pr } = await withPullRequest();
  const other = github.login(repo.clone("Second", "-b main"), "second");
  assert.match((await failure(pull(other, { pr: 7 }))).hint, "start --pr 7");
  repo.prepend("a.ts", 1).commit().sh("git push -q");
  const { review } = JSON.parse((await other.start("git review start --pr 7 --json")).stdout);
  assert.is(review.id, repo.json("start").review.id);
  const { head, title } = other.json(`show --review ${review.id}`).review;
  assert.equal([head, title, other.sh("git branch --show-current")], [pr.head, "Add a", "main\n"]);
  await note(other, "a.ts:2", "Why?", {}, { review: review.id });
  await post(other, { pr: 7 });
  assert.equal(
    pr.inline.map(({ line }) => line),
    [2],
  );
});

test("start --pr keeps a fork's branch apart from ours, and follows its pushes", async () => {
  const { repo, github, pr } = await withPullRequest();
  const other = github.login(repo.clone("Second", "-b main"), "second");
  Object.assign(pr, {
    branch: "main",
    baseBranch: "topic",
    headRepository: "fork/shop",
    headRef: "refs/pull/7/head",
  });
  repo.write("b.ts", source(5, 3)).commit().sh("git push -q origin HEAD:refs/pull/7/head");
  const main = other.sh("git rev-parse origin/main");
  const start = async () =>
    JSON.parse((await other.start(`git review start --pr ${pr.url} --json`)).stdout).review;
  const { id, source: subject } = await start();
  assert.equal(subject, { kind: "branch", branch: "pr/7", base: "topic" });
  await note(other, "b.ts:2", "Why?", {}, { review: id });
  repo.prepend("b.ts", 1).amend();
  repo.sh("git push -qf origin HEAD:refs/pull/7/head");
  assert.is((await start()).id, id);
  other.sh("git switch -q pr/7");
  await post(other);
  assert.equal(
    [other.places(), pr.inline[0].line, other.sh("git rev-parse origin/main")],
    [["moved b.ts:3"], 3, main],
  );
});

test("a branch's pull request is found, from a fork too, but not a stranger's of the same name", async () => {
  const { repo, pr } = await withPullRequest();
  pr.headRepository = "fork/shop";
  assert.is((await pull(repo)).pullRequest.number, 7);
  repo.clone("Second").commit().sh("git push -q");
  assert.match(
    (await failure(pull(repo))).message,
    "branch topic has no open pull request in acme/shop",
  );
  assert.match((await failure(pull(repo.at(".", { GH_REPO: "" })))).hint, "--repo OWNER/NAME");
});

test("a reworded comment is known again though the server tells nothing of who is who", async () => {
  const { repo, pr, github } = await withPullRequest();
  github.fail(/^GET \/user/, { status: 404, times: 99 });
  await note(repo, "a.ts:20", "First words");
  await post(repo);
  repo.sh("git review sync");
  const [comment] = pr.inline;
  pr.edit(pr.inline, comment.id, { body: comment.body.replace("First", "Better") });
  delete comment.author_association;
  const other = github.login(repo.clone("Second"), "reviewer");
  other.sh("git review sync");
  assert.equal((await post(other)).steps, []);
  await pull(other);
  assert.equal(
    (await shown(other)).map(({ body }) => body),
    ["Better words"],
  );
});

test.run();

import { test } from "uvu";
import * as assert from "uvu/assert";
import { behaviour } from "../../support/forge/behaviour.ts";
import { note, post, pull, shown, visible } from "../../support/forge/review.ts";
import { withPullRequest } from "../../support/github/server.ts";
import { topicRepo } from "../../support/sandbox.ts";

const EVENTS = { approve: "APPROVE", "request-changes": "REQUEST_CHANGES" };

behaviour(test, async () => {
  const { repo, github, pr } = await withPullRequest();
  return {
    repo,
    server: github,
    bodies: () => pr.bodies,
    comment: (login, line, body) => pr.comment(login, { path: "a.ts", line, body }),
    judge: (login, verdict) => pr.review(login, { event: EVENTS[verdict], body: "Judged" }),
    setResolved(text, resolved) {
      const { id } = pr.inline.find(({ body }) => body.includes(text));
      return resolved ? pr.resolved.set(id, "author") : pr.resolved.delete(id);
    },
  };
});

test("a workflow's approval goes as words, and its refused resolve names the right permission", async () => {
  const { repo, github, pr } = await withPullRequest();
  repo.sh(`git review resolve ${await note(repo, "a.ts:1", "Why?")}; git review approve`);
  const workflow = github.login(repo, "github-actions[bot]");
  github.fail(/^GET \/user/, { status: 403, times: Infinity });
  assert.match((await post(workflow)).error.hint, '"contents: write"');
  await post(workflow);
  assert.equal(
    pr.reviews.map((it) => [it.state, visible(it)]),
    [["COMMENTED", "**Approved**"]],
  );
});

test("the right to write decides whose verdict counts, and one that was pulled before is withdrawn", async () => {
  const { repo, github, pr } = await withPullRequest();
  for (const login of ["stranger", "reader", "private", "helper[bot]"])
    pr.review(login, { event: "APPROVE" });
  const standing = () =>
    repo
      .json("status")
      .verdicts.filter(({ state }) => state === "standing")
      .map(({ author }) => author.name);
  github.fail(/permission$/, { status: 403, times: 3 });
  await pull(repo);
  assert.equal(standing(), ["reader"]);
  await pull(repo);
  assert.equal([standing(), (await pull(repo)).changed], [["private"], false]);
});

test("a renamed repository is no fork, and is written to under its new name", async () => {
  const { repo, pr } = await withPullRequest();
  const old = repo.at(".", { GH_REPO: "acme/old-shop" });
  const { review } = JSON.parse((await old.start("git review start --pr 7 --json")).stdout);
  await note(old, "a.ts:1", "Why?");
  const { pullRequest, error } = await post(old);
  assert.equal(
    [review.source.branch, pullRequest.repository, error, pr.inline.length],
    ["topic", "acme/shop", undefined, 1],
  );
});

test("without the list of files notes are still posted, and a merged pull request is called so", async () => {
  const { repo, github, pr } = await withPullRequest();
  await note(repo, "a.ts:1", "On a line");
  await note(repo, "base.txt:1", "Untouched");
  await note(repo, undefined, "On the whole");
  github.fail(/files$/, { status: 422 });
  pr.merged = true;
  const warnings = [];
  const { steps } = await post(repo, { pr: 7, onWarning: (text) => warnings.push(text) });
  assert.equal(
    steps.map(({ location }) => location),
    ["line", "general", "general"],
  );
  assert.match(
    warnings.join(),
    /^pull request 7 is already merged,going on without the pull request's diff/,
  );
});

test("a suggestion across both sides is only shown", async () => {
  const { repo, pr } = await withPullRequest(
    topicRepo()
      .edit("base.txt", (it) => it.replace(/.*/, "new"))
      .commit(),
  );
  const comment = pr.comment("second", {
    body: "Try\n```suggestion\nboth\n```",
    path: "base.txt",
    line: 2,
  });
  Object.assign(comment, { start_side: "LEFT", start_line: 1, original_start_line: 1 });
  await pull(repo);
  const [{ body, suggestion }] = await shown(repo);
  assert.equal([body, suggestion], ["Try\n```text\nboth\n```", null]);
});

test("what was posted and then withdrawn does not come back", async () => {
  const { repo, pr } = await withPullRequest();
  const [alone, answered] = [
    await note(repo, "a.ts:1", "Alone"),
    await note(repo, "a.ts:2", "Answered"),
  ];
  await post(repo);
  pr.reply("author", pr.inline[1].id, { body: "An answer" });
  await pull(repo);
  repo.sh(`git review withdraw ${alone} ${answered}`);
  assert.equal([(await pull(repo)).changed, (await post(repo)).steps], [false, []]);
});

test("the later of two verdicts is posted, though a withdrawn note stood between them", async () => {
  const { repo, pr } = await withPullRequest();
  repo.sh("git review request-changes");
  const id = await note(repo, "a.ts:1", "Mistaken");
  repo.sh(`git review approve; git review withdraw ${id}`);
  await post(repo);
  assert.equal(
    pr.reviews.map(({ state }) => state),
    ["APPROVED"],
  );
});

test("what a post without receipts in the review left behind is understood, and shared", async () => {
  const { repo, pr } = await withPullRequest();
  const id = await note(repo, "a.ts:1", "Why?");
  repo.sh(`git review resolve ${id}; git review approve; cp -r .git/refs ../refs`);
  await post(repo);
  repo.sh("rm -r .git/refs; mv ../refs .git/refs");
  pr.resolved.clear();
  assert.equal((await post(repo)).steps, []);
  const { comments, decisions } = repo.json("log").events.at(-1);
  assert.equal([comments.length, decisions.length], [2, 1]);
});

test.run();

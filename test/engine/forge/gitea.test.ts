import { test } from "uvu";
import * as assert from "uvu/assert";
import { startPullRequest } from "../../../lib/actions/start-pull-request.ts";
import { behaviour } from "../../support/forge/behaviour.ts";
import { note, post, pull, shown, twoHunks, visible } from "../../support/forge/review.ts";
import { testWithGitea } from "../../support/gitea/process.ts";
import { withGiteaPullRequest } from "../../support/gitea/server.ts";

const EVENTS = { approve: "APPROVED", "request-changes": "REQUEST_CHANGES" };

const comment = (gitea, login, fields, more = {}) =>
  gitea.call(login, "POST /pulls/1/reviews", {
    event: "COMMENT",
    comments: [{ path: "a.ts", ...fields }],
    ...more,
  });

/** Types a comment in the browser. It stays a draft unless `more` says otherwise. Gives its review. */
async function type(gitea, login, line, content, more = {}) {
  const { head } = await gitea.call(login, "GET /pulls/1");
  const form = {
    origin: "diff",
    side: "proposed",
    path: "a.ts",
    latest_commit_id: head.sha,
    line,
    content,
  };
  await gitea.submitForm(login, "/pulls/1/files/reviews/comments", { ...form, ...more });
  return (await gitea.call(login, "GET /pulls/1/reviews")).find(({ state }) => state === "PENDING");
}

behaviour(testWithGitea, async () => {
  const { repo, gitea } = await withGiteaPullRequest();
  return {
    repo,
    server: gitea,
    async bodies() {
      const reviews = await gitea.reviews();
      return [
        ...reviews,
        ...reviews.flatMap(({ comments }) => comments),
        ...(await gitea.general()),
      ].map(({ body }) => body);
    },
    comment: (login, line, body) => comment(gitea, login, { new_position: line, body }),
    judge: (login, verdict) =>
      gitea.call(login, "POST /pulls/1/reviews", { event: EVENTS[verdict], body: "Judged" }),
    async setResolved(text, resolved) {
      const { id } = (await gitea.inline()).find(({ body }) => body.includes(text));
      const action = resolved ? "Resolve" : "UnResolve";
      await gitea.submitForm("author", "/issues/resolve_conversation", {
        origin: "diff",
        action,
        comment_id: id,
      });
    },
    pushed: () => gitea.caughtUp(repo),
  };
});

testWithGitea("no position goes unchecked, and what Gitea lacks is said in words", async () => {
  const { repo, gitea } = await withGiteaPullRequest(twoHunks());
  const id = await note(repo, "big.ts:9-11", "Range", { suggestion: "short" });
  await note(repo, "old.ts:5", "Removed", { side: "old" });
  await note(repo, "big.ts:30", "Far away");
  await note(repo, "big.ts", "File");
  repo.sh(`git review resolve ${id}; git review request-changes`);
  const { steps } = await post(repo);
  assert.equal(
    steps.map(({ action, fallbackReasons }) => [
      action,
      ...fallbackReasons.map((it) => it.replace(/.*the forge |.*: /, "")),
    ]),
    [
      ["request-changes"],
      [
        "comment",
        "has no ranges, so it is on the last line",
        "cannot apply this suggestion, so it is a code block",
      ],
      ["comment"],
      ["comment", "big.ts:30 is outside the pull request's diff", "has no comments on files"],
      ["comment", "has no comments on files"],
      ["resolve", "cannot resolve or reopen this thread, so it is said in words"],
    ],
  );
  assert.equal([(await post(repo)).steps, (await pull(repo)).changed], [[], false]);
  repo.sh(`git review reopen ${id}; git review edit ${id} -m 'The range'`);
  await post(repo);
  const inline = await gitea.inline();
  const inReply = `**In reply to** ${inline[0].html_url}\n\n`;
  assert.equal(
    inline.map((it) => [it.path, it.position, it.original_position, visible(it)]),
    [
      [
        "big.ts",
        11,
        0,
        "**On `big.ts:9-11`**\n\nThe range\n\nSuggested change:\n```text\nshort\n```",
      ],
      ["new.ts", 0, 5, "Removed"],
      ["big.ts", 11, 0, `${inReply}**Resolved**`],
      ["big.ts", 11, 0, `${inReply}**Reopened**`],
    ],
  );
  assert.equal((await gitea.general()).map(visible), [
    "**On `big.ts:30`**\n\nFar away",
    "**On `big.ts`**\n\nFile",
  ]);
  assert.equal(
    [(await gitea.reviews())[0].state, (await post(repo)).steps],
    ["REQUEST_CHANGES", []],
  );
  const other = gitea.login(repo.clone("Second"), "second");
  await pull(other);
  assert.equal(other.places(), ["exact big.ts:11", "exact old.ts:5", "review", "review"]);
});

testWithGitea(
  "a pending review is never taken over, unless a failed batch of ours left it",
  async () => {
    const { repo, gitea } = await withGiteaPullRequest();
    await note(repo, "a.ts:1", "Ours");
    let draft;
    const meanwhile = async () => (draft = await type(gitea, "reviewer", 2, "Draft"));
    gitea.fail(/\.diff$/, { status: 502, meanwhile });
    assert.match((await post(repo)).error.message, "pending review");
    assert.match((await post(repo)).error.message, "pending review");
    assert.equal([gitea.writes, (await pull(repo)).changed], [[], false]);
    await gitea.call("reviewer", `DELETE /pulls/1/reviews/${draft.id}`);

    // An unknown commit fails a batch after its review was begun.
    const halfWay = async () => {
      await comment(gitea, "reviewer", gitea.writes[0].body.comments[0], {
        commit_id: "1".repeat(40),
      }).catch(() => {});
    };
    gitea.fail(/^POST/, { status: 500, meanwhile: halfWay });
    assert.is((await post(repo)).error, undefined);
    assert.equal((await gitea.inline()).map(visible), ["Ours"]);
    assert.equal(
      gitea.writes.map(({ line }) => line.split(" ")[0]),
      ["POST", "DELETE", "POST"],
    );
  },
);

testWithGitea("comments on one line are one thread only if they are on the same code", async () => {
  const { repo, gitea } = await withGiteaPullRequest();
  const { id } = await comment(gitea, "second", { new_position: 20, body: "Why?" });
  await type(gitea, "author", 20, "Because.", { reply: id, single_review: true });
  await comment(gitea, "reviewer", { new_position: 20, body: "Agreed." });
  const pending = await type(gitea, "second", 30, "Typed before the push");
  repo.prepend("a.ts", 3).commit().sh("git push -q");
  await note(repo, "a.ts:1", "Right after the push");
  await gitea.caughtUp(repo);
  await gitea.call("second", `POST /pulls/1/reviews/${pending.id}`, {
    event: "COMMENT",
    body: "Sent",
  });
  await comment(gitea, "second", { new_position: 20, body: "Other code" });
  await gitea.call("acme", "PATCH ", { name: "renamed" });
  await startPullRequest({ ...repo.options, pr: 1 });
  assert.is((await post(repo)).pullRequest.repository, "acme/renamed");
  await pull(repo);
  assert.equal(
    (await shown(repo))
      .filter(({ anchor }) => anchor)
      .map(({ body, anchor, replies }) => [body, anchor.current.start, replies.length])
      .sort(([a], [b]) => a.localeCompare(b)),
    [
      ["Other code", 20, 0],
      ["Right after the push", 1, 0],
      ["Typed before the push", 33, 0],
      ["Why?", 23, 2],
    ],
  );
});

testWithGitea(
  "a server that claims the call for resolving is tried, and falls back to words",
  async () => {
    const { repo, gitea } = await withGiteaPullRequest();
    repo.sh(`git review resolve ${await note(repo, "a.ts:1", "Why?")}; git review approve`);
    gitea.fail(/version$/, { status: 200, data: { version: "1.26.0" }, times: Infinity });
    const { steps } = await post(gitea.login(repo, "author"));
    assert.equal(
      steps.map(({ status, fallbackReasons }) => [status, fallbackReasons.length]),
      [
        ["done", 1],
        ["done", 0],
        ["done", 1],
      ],
    );
    assert.is(gitea.writes.filter(({ line }) => line.endsWith("/resolve")).length, 1);
    assert.equal((await post(gitea.login(repo, "author"))).steps, []);
  },
);

test.run();

import { test } from "uvu";
import * as assert from "uvu/assert";
import { addNote } from "../../../lib/actions/add.ts";
import { faultsAgainstPublishedTypes } from "../../support/github/published-types.ts";
import {
  count,
  failure,
  note,
  post,
  pull,
  shown,
  twoHunks,
  visible,
} from "../../support/forge/review.ts";
import { ALL_REQUESTS, withPullRequest } from "../../support/github/server.ts";
import { source } from "../../support/sandbox.ts";

test("line notes, the summary and the verdict go as one review", async () => {
  const { repo, pr, github } = await withPullRequest();
  await note(repo, "a.ts:20", "One line", { severity: "high", kind: "defect" });
  await note(repo, "a.ts:3-5", "A range", { suggestion: "const x = `\n```\n`;" });
  repo.sh("git review start -m 'Close to done.'; git review request-changes -m 'See the defect.'");
  const { review } = await post(repo);
  const refs = repo.refs();
  assert.is(review.revision, repo.json("show").review.revision);
  assert.equal(
    github.writes.map(({ line }) => line),
    ["POST /repos/acme/shop/pulls/7/reviews"],
  );
  assert.equal(
    pr.reviews.map((it) => [it.state, visible(it)]),
    [["CHANGES_REQUESTED", "Close to done.\n\nSee the defect."]],
  );
  assert.equal(
    pr.inline.map((it) => [it.start_line, it.line, visible(it)]),
    [
      [null, 20, "**High severity defect**\n\nOne line"],
      [3, 5, "A range\n\n````suggestion\nconst x = `\n```\n`;\n````"],
    ],
  );
  assert.equal((await post(repo)).steps, []);
  assert.is((await pull(repo)).changed, false);
  assert.is(repo.refs(), refs);
});

test("notes on commits arrive with their commit's name, and come back as they were", async () => {
  const { repo, pr } = await withPullRequest();
  for (const location of ["a.ts:20", "COMMIT_MSG:1"])
    await addNote({ body: "Why?" }, { ...repo.options, commit: "HEAD", location });
  await post(repo);
  assert.match(visible(pr.inline[0]), /^\*\*On commit \w{8}\*\* /);
  const others = [...pr.reviews, ...pr.general].map(visible).join();
  assert.match(others, /\*\*On line 1 of the message of commit \w{8}\*\* /);
  assert.is((await pull(repo)).changed, false);
});

test("each note appears once: among 150 comments, after a rebase, and from another clone", async () => {
  const { repo, pr, github } = await withPullRequest();
  const first = pr.comment("stranger", { body: "Noise", path: "a.ts", line: 1 });
  for (let at = 1; at < 150; at++) pr.reply("stranger", first.id, { body: `Noise ${at}` });
  const id = await note(repo, "a.ts:20", "On a line");
  await note(repo, "a.ts", "On the file");
  await note(repo, undefined, "On the whole");
  await post(repo);
  await post(repo);
  repo.sh(
    "git switch -q main; git commit -q --allow-empty -m More; git switch -q topic; git rebase -q main",
  );
  repo.prepend("a.ts", 3).amend();
  repo.sh("git push -qf origin main topic; git review sync");
  await post(repo);
  const other = github.login(repo.clone("Second"), "second");
  other.sh("git review sync");
  assert.equal((await post(other)).steps, []);
  other.sh(`git review reply ${id} -m 'A later reply'`);
  await post(other);
  await post(other);
  for (const text of ["On a line", "On the file", "On the whole", "A later reply"])
    assert.is(count(pr, text), 1, text);
  assert.is(pr.inline.at(-1).in_reply_to_id, pr.inline[150].id);
});

test("what the diff cannot show falls back, and names its place", async () => {
  const { repo, pr, github } = await withPullRequest(twoHunks());
  await note(repo, "big.ts:10", "In a hunk");
  await note(repo, "old.ts:5", "Removed", { side: "old" });
  await note(repo, "big.ts:30", "Far away", { suggestion: "better" });
  await note(repo, "same.ts:2", "Untouched");
  await note(repo, "big.ts:10-50", "Across");
  const { steps } = await post(repo);
  assert.equal(
    pr.inline.map((it) => [it.subject_type, it.path, it.side, visible(it)]),
    [
      ["line", "big.ts", "RIGHT", "In a hunk"],
      ["line", "new.ts", "LEFT", "Removed"],
      [
        "file",
        "big.ts",
        "RIGHT",
        "**On `big.ts:30`**\n\nFar away\n\nSuggested change:\n```text\nbetter\n```",
      ],
      ["file", "big.ts", "RIGHT", "**On `big.ts:10-50`**\n\nAcross"],
    ],
  );
  assert.equal(pr.general.map(visible), ["**On `same.ts:2`**\n\nUntouched"]);
  assert.equal(
    steps.map(({ fallbackReasons }) => fallbackReasons.length),
    [0, 0, 0, 1, 2, 1],
  );
  assert.is(github.writes.length, 4);
  assert.is((await pull(repo)).changed, false);
});

test("a review that is refused whole goes comment by comment", async () => {
  const { repo, pr, github } = await withPullRequest();
  await note(repo, "a.ts:1", "Refused");
  await note(repo, "a.ts:2", "Taken");
  repo.sh("git review approve");
  github.fail(/^POST .*pulls\/7\/(reviews|comments)/, { status: 422, times: 2 });
  const { steps, error } = await post(repo);
  assert.equal(
    [error, steps.map((it) => it.location ?? it.action)],
    [undefined, ["file", "line", "approve"]],
  );
  assert.equal(pr.inline.map(visible), ["**On `a.ts:1`**\n\nRefused", "Taken"]);
  assert.equal(
    pr.reviews.map(({ state }) => state),
    ["APPROVED"],
  );
});

test("lines are those of the pull request's head, whatever is unpushed", async () => {
  const { repo, pr } = await withPullRequest();
  repo.prepend("a.ts", 4).commit().prepend("a.ts", 2);
  await note(repo, "a.ts:26", "Pushed code");
  await note(repo, "a.ts:3", "Unpushed code");
  repo.sh("git review approve");
  const warnings = [];
  await post(repo, { onWarning: (text) => warnings.push(text) });
  assert.equal(
    pr.inline.map((it) => [it.subject_type, it.line]),
    [
      ["line", 20],
      ["file", 1],
    ],
  );
  assert.match(pr.inline[1].body, "`a.ts:3`");
  assert.equal(
    pr.reviews.map(({ state }) => state),
    ["COMMENTED"],
  );
  assert.match(warnings.join(), "your verdict is not posted");
});

test("a head that others pushed is fetched, and one that cannot be is refused", async () => {
  const { repo, pr } = await withPullRequest();
  await note(repo, "a.ts:20", "Why?");
  repo.clone("Second").prepend("a.ts", 5).commit().sh("git push -q");
  repo.sh("git remote set-url origin ../gone.git");
  assert.match((await failure(post(repo))).message, /lacks commit \w+, the head of pull request 7/);
  repo.sh("git remote set-url origin ../origin.git");
  await post(repo);
  assert.equal(
    pr.inline.map(({ line }) => line),
    [25],
  );
});

test("replies, edits and decisions follow, and dismissed notes stay here", async () => {
  const { repo, pr } = await withPullRequest();
  const id = await note(repo, "a.ts:20", "First words");
  const whole = await note(repo, undefined, "On the whole");
  const dropped = await note(repo, "a.ts:1", "Dropped");
  repo.sh(
    `git review dismiss ${dropped}; git review reply ${id} -m Done --provenance agent --producer bot`,
  );
  await post(repo);
  repo.sh(`git review edit ${id} -m 'Second words'; git review edit ${whole} -m 'On all of it'`);
  repo.sh(
    `git review reply ${whole} -m Agreed --author 'Second <second@example.com>'; git review resolve ${id} -m Fixed`,
  );
  await post(repo);
  assert.equal(pr.inline.map(visible), [
    "Second words",
    "**From `Author`** (agent `bot`)\n\nDone",
    "**Resolved**\n\nFixed",
  ]);
  assert.equal(pr.general.map(visible), [
    "On all of it",
    `**In reply to** ${pr.general[0].html_url} · **From \`Second\`**\n\nAgreed`,
  ]);
  assert.equal([...pr.resolved.keys()], [pr.inline[0].id]);
  assert.is((await pull(repo)).changed, false);
  repo.sh(`git review reopen ${id}`);
  assert.equal(
    (await post(repo)).steps.map(({ action }) => action),
    ["reopen"],
  );
  assert.is(pr.resolved.size, 0);
});

test("what was decided on the pull request is not undone, and comes here", async () => {
  const { repo, pr } = await withPullRequest();
  const id = await note(repo, "a.ts:1", "Reopened there");
  await note(repo, "a.ts:2", "Resolved there");
  repo.sh(`git review resolve ${id}`);
  await post(repo);
  pr.resolved.delete(pr.inline[0].id);
  pr.resolved.set(pr.inline[1].id, "author");
  assert.equal((await post(repo)).steps, []);
  await pull(repo);
  assert.equal(
    (await shown(repo)).map(({ status }) => status),
    ["open", "resolved"],
  );
});

test("a clone that lacks an edit does not undo it", async () => {
  const { repo, pr, github } = await withPullRequest();
  const id = await note(repo, "a.ts:20", "First words");
  repo.sh("git review sync");
  const other = github.login(repo.clone("Second"), "reviewer");
  other.sh("git review sync");
  repo.sh(`git review edit ${id} -m 'Second words'`);
  await post(repo);
  await post(other);
  assert.equal(pr.inline.map(visible), ["Second words"]);
});

test("a marker that someone else forges or copies counts for nothing", async () => {
  const { repo, pr, github } = await withPullRequest();
  const id = await note(repo, "a.ts:20", "First words");
  const marker = `<!-- git-review id=${id} version=${id.slice(0, 8)} -->`;
  const forged = pr.say("stranger", { body: `Nothing to see\n\n${marker}` });
  pr.edit(pr.general, forged.id, forged);
  await post(repo);
  assert.is(pr.inline.length, 1);
  pr.say("stranger", pr.inline[0]);
  repo.sh(`git review edit ${id} -m 'Second words'; rm -r .git/review-posts`);
  await post(repo);
  assert.equal(
    [pr.inline.map(visible), pr.general.map(visible)],
    [["Second words"], ["Nothing to see", "First words"]],
  );
  repo.sh(`git review edit ${id} -m 'Third words'; rm -r .git/review-posts`);
  const { steps } = await post(github.login(repo, "second"));
  assert.equal(
    steps.map(({ status, message }) => [status, message]),
    [["skipped", "the comment is reviewer's"]],
  );
});

test("on one's own pull request the verdict goes as words, known beforehand or not", async () => {
  const { repo, pr, github } = await withPullRequest();
  const own = github.login(repo, "author");
  own.sh("git review approve -m Fine");
  await post(own);
  own.sh("git review request-changes");
  github.fail(/^GET \/user/, { status: 403, times: 9 });
  await post(own);
  await post(own);
  assert.equal(
    pr.reviews.map((it) => [it.state, visible(it)]),
    [
      ["COMMENTED", "**Approved**\n\nFine"],
      ["COMMENTED", "**Changes requested**"],
    ],
  );
});

test("a review of other work is not posted to a mistyped pull request", async () => {
  const { repo, github } = await withPullRequest();
  repo.sh("git switch -qc other main");
  await note(repo.write("b.ts", source(5, 3)).commit(), "b.ts:1", "Why?");
  assert.match((await failure(post(repo, { pr: 7 }))).message, "changes none of the files");
  assert.equal(github.writes, []);
});

test("a body over the limit is cut, once", async () => {
  const { repo, pr } = await withPullRequest();
  await note(repo, "a.ts:1", "Long", { suggestion: "設計\n".repeat(30_000) });
  const { steps } = await post(repo);
  assert.match(steps[1].fallbackReasons[0], "cut");
  assert.ok(Buffer.byteLength(pr.inline[0].body) <= 65_536);
  assert.not.match(pr.inline[0].body, "```suggestion");
  assert.equal([(await post(repo)).steps, (await pull(repo)).changed], [[], false]);
});

test("a dry run shows the plan, and writes nothing", async () => {
  const { repo, github } = await withPullRequest(twoHunks());
  const id = await note(repo, "big.ts:10", "In a hunk");
  await note(repo, "same.ts:2", "Untouched");
  repo.sh(`git review reply ${id} -m Done; git review resolve ${id}`);
  const run = async (line) => (await repo.start(line)).stdout.replace(/[0-9a-f]{8}/g, "NOTE    ");
  const plan = `review
comment  NOTE      big.ts:10
comment  NOTE      same.ts:2  as a general comment
    the pull request does not change same.ts
reply    NOTE      big.ts:10
resolve  NOTE      big.ts:10
Would post 5 items to https://github.example/acme/shop/pull/7
`;
  assert.fixture(await run("git review post --dry-run"), plan);
  assert.equal([github.writes, repo.run("test -e .git/review-posts").status], [[], 1]);
  assert.fixture(await run("git review post"), plan.replace("Would post", "Posted"));
  assert.match(await run("git review post 7"), /^Nothing to post .* \(3 comments there already\)/);
});

test("every request above fits GitHub's published types", () => {
  assert.ok(new Set(ALL_REQUESTS.map(({ operation }) => operation)).size >= 14);
  assert.equal(faultsAgainstPublishedTypes(ALL_REQUESTS), []);
  const wrong = [
    {
      operation: "pulls/create-review",
      body: { comments: [{ path: "a", body: "b", subject_type: "file" }] },
    },
    { operation: "graphql", body: { query: "query { nothing }" } },
  ];
  assert.is(faultsAgainstPublishedTypes(wrong).length, 2);
});

test.run();

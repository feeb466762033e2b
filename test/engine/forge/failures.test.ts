import { test } from "uvu";
import * as assert from "uvu/assert";
import { count, failure, note, post, pull, shown } from "../../support/forge/review.ts";
import { GitHub, withPullRequest } from "../../support/github/server.ts";

const TEXTS = ["On a line", "On the file", "On the whole", "A reply"];

/** A review that takes four writes, each of another kind. */
async function fourWrites() {
  const setting = await withPullRequest();
  const id = await note(setting.repo, "a.ts:20", TEXTS[0]);
  await note(setting.repo, "a.ts", TEXTS[1]);
  await note(setting.repo, undefined, TEXTS[2]);
  setting.repo.sh(`git review reply ${id} -m '${TEXTS[3]}'`);
  return { ...setting, counts: () => TEXTS.map((text) => count(setting.pr, text)) };
}

for (const [what, status] of [
  ["a 502", 502],
  ["a dropped connection", 0],
]) {
  test(`${what} after a write that succeeded repeats nothing`, async () => {
    const { repo, github, counts } = await fourWrites();
    github.fail(/^POST/, { status, saved: true, times: Infinity });
    assert.is((await post(repo)).error, undefined);
    assert.equal([counts(), github.writes.length], [[1, 1, 1, 1], 4]);
  });
}

test("a write that did not arrive is repeated in its place, and in the end given up", async () => {
  const { repo, github, pr, counts } = await fourWrites();
  github.fail(/^POST .*reviews/, { status: 502 });
  github.fail(/^POST .*pulls\/7\/comments$/, { status: 500, times: Infinity });
  const { status, stdout } = await repo.start("git review post --json");
  assert.equal([status, JSON.parse(stdout).error.code, counts()], [5, "post_failed", [1, 0, 1, 1]]);
  github.mend();
  await post(repo);
  assert.equal([counts(), pr.general.length], [[1, 1, 1, 1], 1]);
});

test("posting stops when it cannot be seen what arrived", async () => {
  const { repo, github, counts } = await fourWrites();
  github.fail(/^POST/, { status: 502, saved: true });
  github.fail(/^GET .*reviews/, { status: 500, skip: 1, times: Infinity });
  assert.match((await post(repo)).error.message, "cannot tell what has arrived");
  assert.is(github.writes.length, 1);
  github.mend();
  await post(repo);
  assert.equal(counts(), [1, 1, 1, 1]);
});

test("a post that is killed half way is finished by the next, and two at once repeat nothing", async () => {
  const { repo, github, counts } = await fourWrites();
  const meanwhile = () => process.kill(Number(repo.read("../pid")), "SIGKILL");
  github.fail(/^POST/, { status: 0, saved: true, skip: 1, meanwhile });
  await repo.start("echo $$ > ../pid; exec git-review post");
  assert.equal(counts(), [1, 1, 0, 0]);
  await Promise.all([post(repo), post(repo)]);
  assert.equal(counts(), [1, 1, 1, 1]);
});

test("the review can be written to while the network is slow", async () => {
  const { repo, github, pr } = await fourWrites();
  pr.say("author", { body: "Theirs" });
  const held = [];
  const meanwhile = () => held.push(repo.run("test -e .git/review.lock").status === 0);
  github.fail(/^GET .*issues/, { status: 502, meanwhile });
  await pull(repo);
  github.fail(/^POST/, { status: 502, meanwhile });
  await post(repo);
  assert.equal(held, [false, false]);
});

test("retry-after is heeded, and a long wait is left to the user", async () => {
  const { repo, github, counts } = await fourWrites();
  github.fail(/^POST/, { status: 403, headers: { "retry-after": "1" } });
  await post(repo);
  assert.equal(counts(), [1, 1, 1, 1]);
  assert.ok(github.writes[1].at - github.writes[0].at >= 990);
  const data = { errors: [{ message: "You have exceeded a secondary rate limit" }] };
  github.fail(/graphql/, { status: 200, data, headers: { "retry-after": "0" } });
  github.pr.resolved.set(github.pr.inline[0].id, "author");
  assert.is((await pull(repo)).added.decisions, 1);
  github.fail(/^GET/, { status: 429, headers: { "retry-after": "3600" } });
  const error = await failure(pull(repo));
  assert.equal([error.code, error.hint], ["forge_lookup_failed", "try again in 60 minutes"]);
});

test("a pending review is reported, left alone, and not pulled", async () => {
  const { repo, github, pr } = await fourWrites();
  pr.review("reviewer", { body: "Draft", comments: [{ path: "a.ts", line: 1, body: "Draft" }] });
  const { status, stderr } = await repo.start("git review post");
  assert.match(stderr, /pending review[^]*hint: submit or discard it/);
  assert.equal([status, github.writes, (await pull(repo)).changed], [5, [], false]);
});

test("a missing, wrong or read-only token is explained, and never printed", async () => {
  const { repo, github } = await fourWrites();
  repo.write("../bin/gh", "#!/bin/sh\nexit 1\n", 0o755);
  const run = async (env) => {
    const PATH = `${repo.env.HOME}/bin:${repo.env.PATH}`;
    const { status, stdout, stderr } = await repo
      .at(".", { PATH, GIT_REVIEW_DEBUG: "1", ...env })
      .start("git review post");
    assert.not.match(stdout + stderr, /token-of|s3cret/);
    return `${status} ${stderr}`;
  };
  assert.match(await run({ GH_TOKEN: "" }), /^4 [^]*there is no token[^]*GH_TOKEN/);
  assert.match(await run({ GH_TOKEN: "s3cret\nmore" }), /^4 [^]*is not a token/);
  assert.equal(github.requests, []);
  assert.match(
    await run({ GH_TOKEN: "s3cret" }),
    /^4 [^]*Bad credentials[^]*from GH_TOKEN is wrong/,
  );
  github.fail(/^POST/, { status: 403, data: { message: "Not for token-of-reviewer" } });
  assert.match(await run({}), /^5 [^]*pull-requests: write/);
  assert.is(github.writes.length, 1);
  repo.write("../bin/gh", "#!/bin/sh\necho token-of-second\n", 0o755);
  assert.is(await run({ GH_TOKEN: "" }), "0 ");
  assert.is(github.writes.at(-1).login, "second");
});

test("a next page on another origin is not asked for", async () => {
  const { repo, github, pr } = await withPullRequest();
  const elsewhere = await GitHub.start(pr.origin);
  const link = `<${elsewhere.url}/repos/acme/shop/pulls/7/comments?page=2>; rel="next"`;
  github.fail(/^GET .*pulls\/7\/comments/, { status: 200, data: [], headers: { link } });
  assert.match((await failure(pull(repo))).message, "another host");
  assert.equal(elsewhere.requests, []);
});

test("an answer that is not the API's is a failed look-up", async () => {
  const { repo, github } = await withPullRequest();
  for (const route of [/^GET .*7$/, /^GET .*reviews/]) {
    github.fail(route, { status: 200, data: "<html>" });
    assert.is((await failure(pull(repo))).code, "forge_lookup_failed");
  }
  assert.match((await failure(pull(repo, { pr: 8 }))).message, "no pull request 8 in acme/shop");
});

test("without GraphQL, all but resolution still works", async () => {
  const { repo, github, pr, counts } = await fourWrites();
  pr.comment("author", { body: "Theirs", path: "a.ts", line: 2 });
  github.fail(/graphql/, {
    status: 200,
    data: { errors: [{ type: "FORBIDDEN", message: "No" }] },
    times: Infinity,
  });
  const warnings = [];
  await pull(repo, { onWarning: (text) => warnings.push(text) });
  assert.match(warnings.join(), "cannot tell which threads are resolved");
  repo.sh(`git review resolve ${(await shown(repo)).at(-1).id}`);
  const { steps } = await post(repo);
  assert.equal([counts(), steps.at(-1).status], [[1, 1, 1, 1], "failed"]);
});

test.run();

import { test } from "uvu";
import * as assert from "uvu/assert";
import { STAMP, writeEvents, writeTip } from "../support/forge-tip.ts";
import { source, topicRepo } from "../support/sandbox.ts";

function twoClones() {
  const author = topicRepo().publish();
  const id = author.add("a.ts:20", "first");
  author.sh("git review sync");
  const reviewer = author.clone("Reviewer");
  reviewer.sh("git review sync");
  return { author, reviewer, id };
}

const bodies = (repo, args = "") =>
  repo
    .notes(args)
    .map(({ body }) => body)
    .sort();

test("plain push and fetch carry a review there and back", () => {
  const author = topicRepo().publish();
  const id = author.add("a.ts:20");
  author.sh("git review setup; git push -q origin 'refs/reviews/*'");
  const reviewer = author.clone("Reviewer");
  for (const command of ["show", "list", ""])
    assert.match(reviewer.sh(`git review ${command}`), "`git review sync` fetches them");
  reviewer.sh(
    `git review setup; git fetch -q; git review reply ${id} -m Yes; git push -q origin 'refs/reviews/*'`,
  );
  author.sh("git fetch -q");
  assert.is(author.notes()[0].replies[0].author.name, "Reviewer");
  author.sh("git fsck --strict; git -C ../origin.git fsck --strict");
});

test("clones that write and sync at once end with the same review", async () => {
  const { author, reviewer, id } = twoClones();
  const both = [author, reviewer];
  both.forEach((repo, at) =>
    repo.sh(`git review add a.ts:${at + 1} -m note${at}; git review reply ${id} -m reply${at}`),
  );
  const runs = await Promise.all(both.map((repo) => repo.start("git review sync")));
  assert.equal(
    runs.map(({ status }) => status),
    [0, 0],
  );
  for (const repo of both) repo.sh("git review sync");
  assert.equal(author.json("show"), reviewer.json("show"));
  assert.equal(
    [bodies(author), author.notes()[0].replies.length],
    [["first", "note0", "note1"], 2],
  );
});

test("clones that start a branch's review independently are in the same one", () => {
  const author = topicRepo().publish();
  const reviewer = author.clone("Reviewer", "");
  reviewer.sh("git switch -q -c my-name origin/topic");
  author.add("a.ts:1 --key same", "mine");
  reviewer.add("a.ts:1 --key same", "theirs");
  reviewer.add("a.ts:2");
  reviewer.sh("git review sync");
  assert.match(
    author.sh("git review sync"),
    /^Received 2 notes from origin in review topic-\w+\nSent 1 note to origin/,
  );
  assert.equal(
    [
      author.json("list").reviews.length,
      author.notes().length,
      author.json("show").review.versions.length,
    ],
    [1, 2, 1],
  );
});

test("a remote that keeps refusing fails the sync, and the notes stay", () => {
  const { author } = twoClones();
  author
    .write("../origin.git/hooks/pre-receive", "#!/bin/sh\necho not today >&2; exit 1\n", 0o755)
    .add("a.ts:1", "second");
  const { status, stderr } = author.run("git review sync");
  assert.equal([status, bodies(author)], [1, ["first", "second"]]);
  assert.match(stderr, /not today[^]*still local/);
});

for (const fetch of [
  "git fetch -q --prune",
  "git -c fetch.prune=true pull -q",
  "git fetch -q --prune origin '+refs/reviews/*:refs/reviews/*'",
]) {
  test(`nothing unshared is lost by ${fetch}`, () => {
    const { author, reviewer } = twoClones();
    author.sh(
      "git review setup; git branch unshared; git review add a.ts:1 -m mine; git review add --review unshared -m whole",
    );
    reviewer.sh("git review add a.ts:2 -m theirs; git review sync");
    author.sh(fetch);
    assert.equal(
      [bodies(author), bodies(author, "--review unshared")],
      [["first", "mine", "theirs"], ["whole"]],
    );
    author.sh("git review sync");
    reviewer.sh("git review sync");
    assert.equal(
      [bodies(reviewer), bodies(reviewer, "--review unshared")],
      [["first", "mine", "theirs"], ["whole"]],
    );
  });
}

test("the next write puts back every tip that a fetch pruned", () => {
  const repo = topicRepo().publish();
  repo.sh("git branch other; git review add --review other -m a; git review add -m b");
  repo.sh("git fetch -q --prune origin '+refs/reviews/*:refs/reviews/*'");
  assert.match(repo.sh("git review doctor"), "rewound or pruned");
  assert.is(
    repo.sh("git review add -m c >/dev/null; git for-each-ref refs/reviews | wc -l").trim(),
    "2",
  );
});

test("sync joins a copied clone, without forcing", () => {
  const { author } = twoClones();
  author.sh("git -C ../origin.git config receive.denyNonFastForwards true; cp -R . ../copy");
  const copy = author.at("../copy");
  copy.sh("git review add -m copied; git review sync");
  author.sh("git review add -m original; git review sync");
  copy.sh("git review sync");
  for (const repo of [author, copy]) assert.equal(bodies(repo), ["copied", "first", "original"]);
});

test("a review shares its noted files and no other code", () => {
  const repo = topicRepo().publish().write("secret.env", "TOKEN=committed\n").commit();
  repo.write("draft.ts", `${source(9, 2)}TOKEN=uncommitted\n`).add("draft.ts:2");
  repo.prepend("a.ts", 1).sh("git commit -qam More");
  repo.add("a.ts:20");
  repo.sh("git review sync");
  const published = repo.sh("git -C ../origin.git cat-file --batch-all-objects --batch");
  assert.not.match(published, /TOKEN=|secret\.env/);
  assert.match(published, "// header");
});

test("a clone without the code shows each note's quote", () => {
  const author = topicRepo();
  author.sh(
    "git init -q --bare -b main ../origin.git; git remote add origin ../origin.git; git push -q origin main",
  );
  author.sh("git review add a.ts:20 -m Why; git review sync");
  const text = author.clone("Reviewer", "").sh("git review sync; git review show --review topic");
  assert.match(text, /does not have commit[^]*> 20 │ const basalt20/);
});

test("a clone that lags behind records no version", () => {
  const { author, reviewer, id } = twoClones();
  author.prepend("a.ts", 1).amend();
  author.sh("git review refresh; git review sync");
  reviewer.sh(`git review sync; git review reply ${id} -m Late`);
  assert.equal(
    [reviewer.json("show").review.versions.length, reviewer.places()],
    [2, ["exact a.ts:20"]],
  );
});

test("broken events and foreign refs cost only themselves, and unknown events are passed on", () => {
  const { author, reviewer } = twoClones();
  const { id } = author.json("show").review;
  const note = {
    type: "note",
    ...STAMP,
    body: "kept",
    severity: "note",
    kind: "comment",
    colour: "teal",
  };
  const unknown = JSON.stringify({ type: "reaction", parents: [], emoji: "+1" });
  writeEvents(author, id, ["{broken", { ...note, severity: 7 }, note, unknown]);
  author.sh(`git update-ref refs/reviews/stray HEAD; git update-ref refs/reviews/${id}/code HEAD`);
  assert.equal(bodies(author), ["first", "kept"]);
  assert.match(author.run("git review show").stderr, "was skipped");
  assert.match(
    author.sh("git review doctor"),
    /refs\/reviews\/stray[^]*not JSON[^]*'severity' is invalid[^]*code does not hold/,
  );
  author.sh("git review add -m more; git review sync");
  const relayed = reviewer.sh(
    "git review sync; git grep -h -e teal -e reaction $(git for-each-ref --format='%(refname)' refs/remote-reviews)",
  );
  assert.ok(relayed.includes(unknown) && relayed.includes(JSON.stringify(note)));
});

test("a newer format is refused for its review alone", () => {
  const repo = topicRepo();
  repo.add("a.ts:20");
  writeTip(repo, "refs/reviews/future-123456/other", { "review.json": '{"format": 2}' });
  assert.equal(
    [repo.failure("show --review future-123456"), repo.json("list").reviews.length],
    ["3 unsupported_version", 1],
  );
  repo.sh("git review delete future-123456 --yes");
});

test("delete asks first, and with --remote removes every writer's refs", () => {
  const { author, reviewer, id } = twoClones();
  reviewer.sh(`git review reply ${id} -m Yes; git review sync`);
  assert.is(author.failure("delete"), "2 usage");
  assert.match(author.sh("git review delete --yes --remote origin"), "cannot be recalled");
  assert.not.match(
    author.refs() + author.sh("git ls-remote origin; git config --get-regexp branch"),
    "review",
  );
});

test("twenty writers at once are all stored", async () => {
  const repo = topicRepo();
  const runs = await Promise.all(
    Array.from({ length: 20 }, (_, at) => repo.start(`git review add a.ts:${at + 1} -m ${at}`)),
  );
  assert.equal(
    runs.filter(({ status, stderr }) => status !== 0 || stderr !== ""),
    [],
  );
  assert.is(repo.notes().length, 20);
});

test("a version whose code is not here is told of, once", () => {
  const { author, reviewer } = twoClones();
  const goOn = () => {
    author.prepend("a.ts", 1).amend();
    author.sh("git push -qf; git review sync");
  };
  goOn();
  for (const command of ["sync --dry-run", "sync"])
    assert.match(
      reviewer.run(`git review ${command}`).stderr,
      /lacks the newest code of review topic-\w+; `git fetch origin` brings it/,
    );
  assert.is(reviewer.run("git review sync").stderr, "");
  goOn();
  assert.is(reviewer.run("git fetch -q; git review sync").stderr, "");
});

test.run();

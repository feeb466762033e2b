import { test } from "uvu";
import * as assert from "uvu/assert";
import { source, topicRepo } from "../../support/sandbox.ts";

const idOf = (repo, args = "") => repo.json(`show ${args}`).review.id;

test("start gives a branch's review a title, a summary and a base", () => {
  const repo = topicRepo().write("b.ts", "b\n").commit();
  repo.add("a.ts:20");
  repo.sh("git review start --title Title -m Summary --base HEAD~");
  const { title, summary, base } = repo.json("show").review;
  assert.equal([title, summary, base], ["Title", "Summary", repo.sh("git rev-parse HEAD~").trim()]);
  assert.is(repo.json("start --title Title").changed, false);
  assert.is(repo.failure("start --base nowhere"), "3 invalid_input");
});

test("a range follows the branches that it names", () => {
  const repo = topicRepo();
  const review = `--review ${repo.json("start main..topic").review.id}`;
  repo.add(`a.ts:20 ${review}`);
  repo.prepend("a.ts", 2).amend();
  assert.equal([repo.places(review), repo.json("show").review], [["moved a.ts:22"], null]);
});

test("a commit's review stays on it until it is turned to another", () => {
  const repo = topicRepo();
  const review = /--review \S+/.exec(repo.sh("git review start HEAD"))?.[0];
  repo.add(`a.ts:20 ${review}`);
  repo.prepend("a.ts", 2).amend();
  repo.sh("git reflog expire --expire=now --all; git gc -q --prune=now");
  assert.equal(repo.places(review), ["exact a.ts:20"]);
  repo.sh(`git review start HEAD ${review}`);
  assert.equal(repo.places(review), ["moved a.ts:22"]);
});

test("the index's review outlives the commit", () => {
  const repo = topicRepo().prepend("a.ts", 1);
  repo.sh("git add a.ts");
  const review = `--review ${repo.json("start --staged").review.id}`;
  repo.prepend("a.ts", 5).add(`a.ts:1 ${review}`);
  repo.sh("git commit -qm Staged");
  assert.equal(repo.places(review), ["exact a.ts:1"]);
});

test("a patch's review takes notes on the lines that it shows, and travels whole", () => {
  const repo = topicRepo()
    .publish()
    .edit("a.ts", (text) => text.replace(", 20)", ", 200)"));
  const patch = repo.sh("git diff; git checkout -q a.ts");
  const review = `--review ${repo.json("start --patch -", patch).review.id}`;
  repo.add(`a.ts:20 ${review}`);
  repo.add(`a.ts:20 --side old ${review}`);
  assert.match(repo.json(`add a.ts:30 -m x ${review}`).error.hint, "lines 17-23");
  repo.sh("git review sync");
  assert.match(
    repo.clone("Reviewer").sh(`git review sync; git review show ${review}`),
    /> 20 .*200\)[^]*> 20 .*, 20\)/,
  );
});

test("after close or start --new, the branch goes on in its next review", () => {
  const repo = topicRepo();
  repo.add("a.ts:1");
  const first = idOf(repo);
  repo.sh("git review close");
  assert.equal([repo.json("show").review.state, repo.json("list").reviews], ["closed", []]);
  repo.add("a.ts:2");
  assert.equal(
    [repo.places(), repo.places(`--review ${first}`)],
    [["exact a.ts:2"], ["exact a.ts:1"]],
  );
  repo.sh("git review start --new");
  assert.equal(
    repo
      .json("list --all")
      .reviews.map(({ state }) => state)
      .sort(),
    ["closed", "closed", "open"],
  );
});

test("a note written while another clone closes the review opens it again", () => {
  const author = topicRepo().publish();
  author.sh("git review add -m first; git review sync");
  const reviewer = author.clone("Reviewer");
  reviewer.sh("git review sync; git review add -m meanwhile");
  author.sh("git review close; git review sync");
  reviewer.sh("git review sync");
  assert.is(reviewer.json("show").review.state, "open");
});

test("a renamed branch keeps its review, in other clones too", () => {
  const repo = topicRepo();
  const id = repo.add("a.ts:20");
  repo.sh(`git branch -m better; git review reply ${id} -m Renamed`);
  repo.publish().sh("git review sync");
  const reviewer = repo.clone("Reviewer", "-b better");
  reviewer.sh("git review sync");
  assert.is(idOf(reviewer), idOf(repo));
});

test("a name used again for other work gets a review of its own", () => {
  const repo = topicRepo();
  repo.add("a.ts:20");
  const first = idOf(repo);
  repo.sh("git switch -q main; git branch -qD topic");
  assert.equal(repo.places("--review topic"), ["exact a.ts:20"]);
  repo.sh("git switch -q -c topic");
  repo.write("other.ts", source(5, 3)).commit().add("other.ts:1");
  assert.is.not(idOf(repo), first);
  assert.equal(repo.places(`--review ${first}`), ["exact a.ts:20"]);
});

test("a branch that is not checked out warns when the remote is ahead", () => {
  const repo = topicRepo().publish();
  repo.add("a.ts:20");
  repo.clone("Reviewer").prepend("a.ts", 1).commit().sh("git push -q");
  assert.match(
    repo.sh("git switch -q main; git fetch -q; git review show --review topic"),
    /lacks commits[^]*a\.ts:20/,
  );
  assert.equal(repo.places("--review origin/topic"), ["moved a.ts:21"]);
});

test("sync tells other clones of a rename, and a plain push lets them find the review by its head", () => {
  for (const share of [
    "git commit -q --amend -m Reworded; git review sync",
    "git push -q origin 'refs/reviews/*'",
  ]) {
    const repo = topicRepo().publish();
    repo.add("a.ts:20");
    repo.sh(`git branch -m better; git push -qu origin better :topic; ${share}; git push -qf`);
    const reviewer = repo.clone("Reviewer", "-b better");
    reviewer.sh("git review sync");
    assert.is(idOf(reviewer), idOf(repo));
  }
});

test("another clone finds the review after an amend that renames its only file", () => {
  const repo = topicRepo().publish();
  repo.add("a.ts:20");
  repo.sh("git review sync; git mv a.ts b.ts; git commit -q --amend --no-edit; git push -qf");
  const reviewer = repo.clone("Reviewer");
  reviewer.sh("git review sync");
  assert.equal(reviewer.places(), ["moved b.ts:20"]);
});

test("a review that was reopened after the next began is named, and still blocks", () => {
  const author = topicRepo().publish();
  author.sh("git review add a.ts:1 -m first; git review sync");
  const first = idOf(author);
  const reviewer = author.clone("Reviewer");
  reviewer.sh("git review sync; git review add a.ts:3 -m meanwhile --severity high");
  author.sh("git review close; git review add a.ts:5 -m next");
  reviewer.sh("git review sync");
  assert.match(
    author.sh("git review sync; git review status"),
    `review ${first} of this branch is open too`,
  );
  assert.is(author.json("check").ok, false);
});

test("a HEAD detached at the remote's tip, or beyond a tip, is the code that counts", () => {
  const author = topicRepo().publish();
  author.sh("git review add a.ts:20 -m first; git review approve; git review sync");
  const reviewer = author.clone("Reviewer");
  reviewer.sh("git review sync; git checkout -q --detach");
  assert.is(reviewer.json("check --approvals 1 --review refs/heads/topic").ok, true);
  assert.is(
    reviewer.prepend("a.ts", 1).commit().json("check --approvals 1 --review topic").ok,
    false,
  );
  author.prepend("a.ts", 3).commit().sh("git push -q");
  reviewer.sh("git fetch -q; git checkout -q --detach origin/topic");
  assert.equal(
    [reviewer.places(), reviewer.json("check --approvals 1").ok],
    [["moved a.ts:23"], false],
  );
});

test("a reviewer's stray file does not keep the author from comparing with that version", () => {
  const author = topicRepo().publish();
  author
    .clone("Reviewer")
    .write("scratch.txt", "x\n")
    .sh("git review add a.ts:3 -m first; git review sync");
  author.prepend("a.ts", 1).commit().sh("git review sync");
  assert.equal(
    author.json("diff --since 1").files.map(({ path }) => path),
    ["a.ts"],
  );
});

test("no version is recorded in the middle of a merge", () => {
  const repo = topicRepo();
  repo.sh("git review add a.ts:20 -m first; git switch -q main");
  repo.prepend("base.txt", 1).commit().sh("git switch -q topic; git merge -q --no-commit main");
  assert.match(repo.sh("git review add a.ts:1 -m second"), "a merge is under way");
  assert.is(repo.json("show").review.versions.length, 1);
});

test("a note that names a squashed branch goes to its closed review", () => {
  const repo = topicRepo();
  repo.add("a.ts:1");
  const first = idOf(repo);
  repo.sh("git review close; git switch -q main; git merge -q --squash topic; git commit -qm All");
  assert.is(repo.json("add --review topic a.ts:2 -m Late").review.id, first);
});

test("a note that names a branch which has caught up with its landing goes to the landed review", () => {
  const repo = topicRepo();
  repo.add("a.ts:1");
  const first = idOf(repo);
  repo.sh("git switch -q main; git merge -q --no-ff --no-edit topic; git branch -qf topic main");
  assert.is(repo.json("add --review topic a.ts:2 -m Late").review.id, first);
});

test.run();

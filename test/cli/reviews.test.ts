import { test } from "uvu";
import * as assert from "uvu/assert";
import { source, topicRepo } from "../support/sandbox.ts";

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

test.run();

import { test } from "uvu";
import * as assert from "uvu/assert";
import { emptyRepo, source, topicRepo } from "../../support/sandbox.ts";

test("linked work trees share reviews, and each has its own branch's", () => {
  const repo = topicRepo();
  repo.add("a.ts:20");
  repo.sh("git worktree add -q -b other ../linked main");
  const linked = repo.at("../linked");
  linked.add("base.txt:2");
  assert.equal(
    [repo.places(), linked.places(), linked.places("--review topic")],
    [["exact a.ts:20"], ["exact base.txt:2"], ["exact a.ts:20"]],
  );
});

test("a bare clone and its work trees take notes", () => {
  const repo = topicRepo();
  repo.sh("git clone -q --bare . ../bare.git; git -C ../bare.git worktree add -q ../linked topic");
  repo.at("../linked").add("a.ts:20");
  repo.at("../bare.git").add("a.ts:21 --review topic");
  assert.equal(repo.at("../linked").places(), ["exact a.ts:20", "exact a.ts:21"]);
});

test("a submodule keeps its own notes", () => {
  const repo = topicRepo();
  repo.sh(
    "git clone -q . ../library; git -c protocol.file.allow=always submodule -q add ../library sub",
  );
  repo.commit().at("sub").add("a.ts:20");
  assert.equal([repo.at("sub").places(), repo.json("list").reviews], [["exact a.ts:20"], []]);
  repo.at("sub").commit();
  repo.add("sub");
  assert.equal(repo.places(), ["exact sub"]);
});

test("a root commit is compared against nothing, and may be amended", () => {
  const repo = emptyRepo().write("a.ts", source()).commit();
  repo.add("a.ts:20");
  repo.prepend("a.ts", 1).amend();
  assert.equal([repo.json("show").review.base, repo.places()], [null, ["moved a.ts:21"]]);
});

test("a note from before the first commit is there after it", () => {
  const repo = emptyRepo().write("a.ts", source());
  repo.sh("git add a.ts");
  repo.add("a.ts:20");
  assert.equal(repo.commit().places(), ["exact a.ts:20"]);
});

test("work on the default branch stays in its review once it is pushed", () => {
  const repo = emptyRepo().write("base.txt", "base\n").commit().publish();
  const base = repo.sh("git rev-parse HEAD").trim();
  repo.write("a.ts", source()).commit().add("a.ts:20");
  repo.sh("git push -q");
  assert.equal([repo.json("show").review.base, repo.places()], [base, ["exact a.ts:20"]]);
});

test("the base is trunk, the remote's default, or asked for", () => {
  const repo = topicRepo();
  const base = repo.sh("git rev-parse main").trim();
  repo.sh("git branch -m main develop");
  assert.match(repo.run("git review add a.ts:20 -m x").stderr, "git review start --base BRANCH");
  repo.publish().sh("git remote set-head origin develop");
  repo.add("a.ts:20");
  assert.is(repo.json("show").review.base, base);
  const other = topicRepo();
  other.sh("git branch -m main trunk");
  other.add("a.ts:20");
  assert.is(other.json("show").review.base, other.sh("git rev-parse trunk").trim());
});

test("a detached HEAD finds the review of its commit, or asks for one", () => {
  const repo = topicRepo();
  repo.add("a.ts:20");
  repo.sh("git checkout -q --detach topic");
  repo.add("a.ts:21");
  assert.equal(repo.places(), ["exact a.ts:20", "exact a.ts:21"]);
  repo.sh("git checkout -q --detach main");
  assert.match(repo.json("add base.txt:1 -m x").error.hint, "--review");
  assert.is(repo.json("list").reviews.length, 1);
});

test("a shallow clone reads and writes notes, and says how to get the base", () => {
  const repo = topicRepo().publish();
  const id = repo.add("a.ts:20");
  repo.prepend("a.ts", 2).amend();
  repo.sh("git push -qf; git review sync");
  const shallow = repo.clone("Reviewer", "--depth 1 -b topic");
  shallow.sh(`git review sync; git review reply ${id} -m Seen`);
  shallow.add("a.ts:5");
  assert.equal(shallow.places(), ["moved a.ts:22", "exact a.ts:5"]);
  shallow.sh("git review sync");
  const { message, hint } = shallow.json("add base.txt:1 --side old -m x").error;
  assert.match(message, "shallow");
  shallow.sh(hint.split("`")[1]);
  shallow.add("base.txt:1 --side old");
  repo.sh("git review sync");
  assert.is(repo.notes().length, 2);
});

test("a SHA-256 repository stores sound objects", () => {
  const repo = topicRepo("--object-format=sha256");
  repo.add("a.ts:20");
  repo.prepend("a.ts", 2).add("a.ts:1");
  repo.sh("git fsck --strict");
  assert.equal(repo.places(), ["moved a.ts:22", "exact a.ts:1"]);
});

test("a review of another repository is never laid over this one's code", () => {
  const theirs = topicRepo();
  theirs.add("a.ts:20");
  const repo = emptyRepo().write("other.txt", "other\n").commit();
  repo.sh(`git switch -q -c topic; git fetch -q ${theirs.cwd} 'refs/reviews/*:refs/reviews/*'`);
  repo.write("a.ts", source(40, 5)).commit();
  const before = repo.refs();
  assert.equal(
    [repo.failure("refresh"), repo.failure("show"), repo.refs()],
    ["1 repository_mismatch", "1 repository_mismatch", before],
  );
  repo.sh("git review start --new");
  assert.equal(repo.places(), []);
  const { id } = theirs.json("show").review;
  assert.is(repo.json(`start topic --review ${id}`).error.code, "repository_mismatch");
});

test("refresh --adopt keeps a review through a rewrite of all history", () => {
  const repo = topicRepo();
  repo.add("a.ts:20");
  repo.sh(
    "git switch -q main; git commit -q --amend -m 'New root'; git rebase -q --onto main topic~ topic",
  );
  assert.is(repo.failure("show"), "1 repository_mismatch");
  repo.sh("git review refresh --adopt");
  assert.equal(repo.prepend("a.ts", 1).commit().places(), ["moved a.ts:21"]);
});

test.run();

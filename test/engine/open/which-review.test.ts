import { test } from "uvu";
import * as assert from "uvu/assert";
import { join } from "node:path";
import {
  addNote,
  checkReview,
  decideNotes,
  diagnose,
  giveVerdict,
  listReviews,
  replyToNote,
  reviewStatus,
  showReview,
  startReview,
  syncReviews,
} from "../../../lib/index.ts";
import { PROJECT } from "../../support/needs.ts";
import { emptyRepo, source, topicRepo } from "../../support/sandbox.ts";
import { seen } from "../../support/seen.ts";

const note = (repo, body, place = {}) =>
  addNote({ body, severity: "high", ...place }, repo.options);
const sync = async (...repos) => {
  for (const repo of repos) await syncReviews(repo.options);
};
const tip = (repo, name) => repo.sh(`git rev-parse ${name}`).trim();

/** Two clones with unrelated branches called `patch-1`, which change one file. */
function namesakes() {
  const author = emptyRepo().write("f.ts", source()).commit().publish();
  const other = author.clone("Contributor", "");
  [author, other].forEach((repo, at) => {
    repo.sh("git switch -qc patch-1");
    repo.edit("f.ts", (text) => source(3, at + 1) + text).commit("Update f.ts");
  });
  return [author, other];
}

for (const parent of ["develop", "release"])
  test(`branches cut from origin/${parent} each have a review, based on it`, async () => {
    const repo = topicRepo();
    repo.sh(`git branch -m ${parent}`);
    repo.publish();
    for (const [at, name] of ["fa", "fb"].entries()) {
      repo.sh(`git switch -qc ${name} origin/${parent}`);
      repo.prepend("a.ts", at + 1).commit(name);
      if (name === "fb") {
        assert.ok((await checkReview(repo.options)).ok);
        repo.sh("git push -qu origin fb");
      }
      await note(repo, name);
      repo.sh(`git push -qu origin ${name}`);
      const { review, bodies } = await seen(repo);
      assert.equal(
        [review.source, review.base, bodies],
        [{ kind: "branch", branch: name, base: parent }, tip(repo, parent), [name]],
      );
    }
  });

test("a mirror is in its branch's review until it has work of its own", async () => {
  const author = topicRepo().publish();
  const reviewer = author.clone("Reviewer", "");
  reviewer.sh("git switch -qc mine origin/topic");
  await giveVerdict("request-changes", reviewer.options);
  author.prepend("a.ts", 1).amend();
  author.sh("git push -qf");
  reviewer.sh("git fetch -q");
  assert.is((await seen(reviewer)).review.source.branch, "topic");
  reviewer.sh("git reset -q --hard origin/topic");
  await giveVerdict("request-changes", reviewer.options);
  await giveVerdict("approve", reviewer.write("b.ts", "b\n").commit().options);
  assert.equal((await seen(reviewer)).review.source, {
    kind: "branch",
    branch: "mine",
    base: "topic",
  });
  assert.not.ok((await checkReview({ ...reviewer.options, review: "topic" })).ok);
});

test("a branch is named for where it is pushed", async () => {
  const repo = topicRepo().publish();
  repo.sh("git switch -qc work main");
  repo.write("b.ts", source(5, 2)).commit().sh("git push -qu origin work:feature");
  await note(repo.prepend("b.ts", 1).commit(), "pushed");
  assert.equal((await seen(repo)).review.source, { kind: "branch", branch: "feature" });
  repo.sh(
    "git switch -qc fix main; git config remote.origin.push 'refs/heads/*:refs/heads/mine/*'",
  );
  await note(repo, "mapped");
  assert.is((await seen(repo)).review.source.branch, "mine/fix");
});

test("a namesake that changes the same file starts apart, and names the other review", async () => {
  const [author, other] = namesakes();
  await note(author, "first", { path: "f.ts", start: 20 });
  author.sh("git push -qu origin patch-1");
  await sync(author, other);
  other.sh("git fetch -q");
  const { id } = (await seen(author)).review;
  const before = await seen(other);
  assert.equal(before.bodies, []);
  assert.match(before.warnings, `review ${id} has this branch's name, but is about other work`);
  await note(other, "second");
  await sync(other, author);
  assert.equal([(await seen(author)).bodies, (await seen(other)).bodies], [["first"], ["second"]]);
  assert.is((await seen(other, { review: id })).review.head, tip(author, "HEAD"));
});

test("each remote's branch of one name has its own review", async () => {
  const [author, other] = namesakes();
  author.sh("git push -qu origin patch-1; git switch -q main; git branch -qD patch-1");
  author.sh(`git remote add fork ${other.cwd}; git fetch -q fork`);
  for (const review of ["origin/patch-1", "fork/patch-1"])
    await addNote({ body: review }, { ...author.options, review });
  for (const review of ["origin/patch-1", "fork/patch-1"]) {
    const shown = await seen(author, { review });
    assert.equal([shown.bodies, shown.review.head], [[review], tip(author, review)]);
  }
});

test("namesakes that began unsynced are told apart, and can be parted", async () => {
  const [author, other] = namesakes();
  const { notes } = await note(author, "first", { path: "f.ts", start: 1, key: "k" });
  await replyToNote(notes[0].id, "answer", author.options);
  await note(other, "second", { path: "f.ts", start: 1 });
  await sync(author, other, author);
  await note(author, "third");
  await sync(author, other);
  const [mine, theirs] = [await seen(author), await seen(other)];
  assert.equal([mine.bodies, theirs.bodies], [["first", "third"], ["second"]]);
  assert.match(theirs.warnings, "`git review start patch-1 --apart`");
  assert.match(JSON.stringify(await diagnose(other.options)), "unrelated branches called patch-1");
  const whole = await seen(other, { review: mine.review.id });
  assert.equal(
    Object.fromEntries(whole.notes.map(({ body, anchor }) => [body, anchor?.current?.start])),
    { first: undefined, second: 1, third: undefined },
  );

  author.sh("git review start patch-1 --apart");
  const parted = await seen(author);
  assert.is.not(parted.review.id, mine.review.id);
  assert.equal([parted.bodies, parted.notes[0].replies.length], [["first", "third"], 1]);
  await decideNotes(
    "resolve",
    parted.notes.map(({ id }) => id),
    author.options,
  );
  await sync(author, other);
  assert.ok((await checkReview(author.options)).ok);
  const left = await seen(other);
  assert.equal([left.bodies, left.warnings], [["second"], ""]);
  assert.is(author.failure("start --apart"), "3 invalid_input");
});

const LANDINGS = {
  merged: "git merge -q --no-ff topic -m Merge; git branch -qD topic; git switch -qc topic",
  squashed: "git merge -q --squash topic; git commit -qm Squash; git switch -qC topic",
};
for (const [how, land] of Object.entries(LANDINGS))
  test(`a name used again after its work was ${how} inherits no blocker`, async () => {
    const repo = topicRepo().publish();
    await note(repo, "old", { path: "a.ts", start: 20 });
    await sync(repo);
    repo.sh(`git switch -q main; ${land}; git push -q origin main`);
    repo.prepend("a.ts", 2).commit("More").sh("git push -qfu origin topic");
    assert.equal((await seen(repo)).bodies, []);
    assert.ok((await checkReview(repo.options)).ok);
  });

const AFRESH = "git commit -q --amend --date=2020-01-01T00:00:00Z";
const REWRITES = {
  "a mostly equal diff": ["Add a", `echo 'more();' >>a.ts; git add a.ts; ${AFRESH} -m Other`],
  "its subject and author date": [
    "Add a",
    "echo 'other();' >a.ts; git commit -qa --amend --no-edit",
  ],
  "its Change-Id": [
    "Add a\n\nChange-Id: I0123",
    `git rm -q a.ts; echo z >z; git add z; ${AFRESH} -m Other -m 'Change-Id: I0123'`,
  ],
  "what sync recorded": [
    "Add a",
    `echo 'other();' >a.ts; git add a.ts; ${AFRESH} -m Other; git review sync`,
  ],
};
for (const [evidence, [message, rewrite]] of Object.entries(REWRITES))
  test(`a fresh clone knows a rewritten branch by ${evidence}`, async () => {
    const author = topicRepo();
    author.sh(`git commit -q --amend -m '${message}'`);
    await note(author.publish(), "general");
    await sync(author);
    author.sh(`${rewrite}; git push -qf`);
    const reviewer = author.clone("Reviewer");
    await sync(reviewer);
    assert.equal((await seen(reviewer)).bodies, ["general"]);
  });

test("a rewrite with no evidence is joined by the remote's reflog, or by hand", async () => {
  const author = topicRepo().publish();
  await note(author, "general");
  const early = author.clone("Reviewer");
  await sync(author, early);
  author.sh(`echo 'other();' >a.ts; git add a.ts; ${AFRESH} -m Other; git push -qf`);
  early.sh("git fetch -q; git reset -q --hard origin/topic");
  assert.equal((await seen(early)).bodies, ["general"]);
  const late = author.clone("Tester");
  await sync(late);
  assert.equal((await seen(late)).bodies, []);
  await startReview({ ...late.options, target: "topic", review: (await seen(early)).review.id });
  assert.equal((await showReview(late.options)).notes.length, 1);
});

/**
 * The first release wrote the review of `develop`, from its children `fa` and `fb`. That of `topic` has a
 * sketch, and the branch was rewritten since.
 */
function storedEarlier() {
  const repo = emptyRepo();
  const bundle = join(PROJECT, "test/fixtures/shared-reviews.bundle");
  repo.sh(
    `git remote add origin "${bundle}"; git fetch -q origin; git fetch -q origin 'refs/reviews/*:refs/reviews/*'`,
  );
  return repo;
}

test("a stored sketch still tells a rewritten branch", async () => {
  const repo = storedEarlier();
  repo.sh("git switch -q topic");
  assert.equal((await seen(repo)).bodies, ["Sketched"]);
});

test("a review that was named for the branches' parent opens whole, and doctor tells how to part it", async () => {
  const repo = storedEarlier();
  for (const name of ["fa", "fb"])
    repo.sh(
      `git switch -qc ${name} origin/develop; git reset -q --hard origin/${name}; git config branch.${name}.review develop-eefe1b`,
    );
  const shared = await seen(repo);
  assert.equal(shared.bodies, ["On fa", "On fb"]);
  assert.match(shared.warnings, "`git review start fb --apart`");
  const { findings } = await diagnose(repo.options);
  for (const target of ["fa", "fb"]) {
    assert.ok(findings.some(({ fix }) => fix?.includes(`git review start ${target} --apart`)));
    await startReview({ ...repo.options, target, apart: true });
    const { review, bodies, warnings } = await seen(repo, { review: target });
    assert.equal(
      [review.source, bodies, warnings],
      [{ kind: "branch", branch: target, base: "develop" }, [`On ${target}`], ""],
    );
  }
  assert.equal((await seen(repo, { review: "develop-eefe1b" })).bodies, ["On fa", "On fb"]);
});

/** A repository whose `develop` is ahead of `main`, on a pushed branch that was cut from `from`. */
function gitFlow(from = "origin/develop") {
  const repo = topicRepo();
  repo.sh("git branch -m develop");
  repo.publish().sh(`git switch -qc fix ${from}`);
  repo.write("b.ts", source(5, 1)).commit("Fix").sh("git push -qu origin fix");
  return repo;
}

test("a reviewer who writes first bases the review on develop, if the branch was cut from it", async () => {
  for (const [from, base] of [
    ["origin/develop", "develop"],
    ["main", undefined],
  ]) {
    const author = gitFlow(from);
    // A fix that develop has merged in part is still not cut from it.
    if (!base)
      author.sh(
        "git switch -q develop; git merge -q --no-ff -m Merge fix; git push -q origin develop; git switch -q fix",
      );
    author.write("c.ts", "c\n").commit().sh("git push -q");
    const reviewer = author.clone("Reviewer", "");
    reviewer.sh("git switch -q fix");
    await note(reviewer, "first");
    await sync(reviewer, author);
    for (const { review, warnings } of [await seen(reviewer), await seen(author)])
      assert.equal([review.source.base, review.base, warnings], [base, tip(author, from), ""]);
  }
});

test("a review that takes in develop's commits warns until it names a base", async () => {
  const repo = gitFlow("origin/main");
  await note(repo, "first");
  repo.sh("git rebase -q develop");
  assert.match((await seen(repo)).warnings, "`git review start fix --base develop`");
  for (const base of ["main", "develop"]) {
    await startReview({ ...repo.options, base });
    const { review, warnings } = await seen(repo);
    assert.equal([review.base, warnings], [tip(repo, base), ""]);
  }
});

for (const [how, landed] of [
  ["--squash", true],
  ["--no-ff", true],
  ["", false],
] as const)
  test(`a name that is used again leaves its review ${landed ? `landed by ${how}` : "unlanded"}`, async () => {
    const repo = gitFlow();
    const { id } = (await note(repo, "old")).review;
    repo.sh(`git switch -q develop; ${how && `git merge -q --no-commit ${how} fix 2>&1`}`);
    repo.write(how ? "b.ts" : "d.ts", source(5, how ? 1 : 3)).commit("Land");
    repo.sh(
      "git push -q origin develop :fix; git branch -qD fix; git switch -qc fix origin/develop",
    );
    repo.write("c.ts", source(5, 2)).commit("Other");
    const { reviews } = await listReviews(repo.options);
    const status = await reviewStatus({ ...repo.options, review: id });
    assert.equal([reviews[0].landed, status.landed], [landed, landed]);
    for (const options of [{}, { review: id }])
      assert.is((await seen(repo, options)).warnings.includes("other work"), !landed);
  });

test.run();

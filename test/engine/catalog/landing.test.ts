import { test } from "uvu";
import * as assert from "uvu/assert";
import { addNote } from "../../../lib/actions/add.ts";
import { closeReview } from "../../../lib/actions/close.ts";
import { closeLanded } from "../../../lib/actions/close-landed.ts";
import { listReviews } from "../../../lib/actions/list.ts";
import { reviewStatus } from "../../../lib/actions/status.ts";
import { giveVerdict } from "../../../lib/actions/verdict.ts";
import { compareText } from "../../../lib/core/collections.ts";
import { emptyRepo, source } from "../../support/sandbox.ts";
import { setLine, sharedFileRepo } from "../../support/rounds.ts";

test("list marks what was merged, squashed or rebased in, with as many processes as for two reviews", async () => {
  const repo = emptyRepo().write("a.ts", source(99)).commit("Base");
  const names = ["merged", "squashed", "rebased", "deleted", "altered", "waiting", "continued"];
  const processes = () =>
    repo.sh(
      "rm -f ../trace; GIT_TRACE=$HOME/trace git review list >/dev/null; grep -c built-in ../trace",
    );
  for (const [at, name] of names.entries()) {
    repo.sh(`git switch -q -c ${name} main`);
    repo
      .edit("a.ts", setLine(10 * at + 5, name))
      .commit()
      .write(name, `${name}\n`)
      .commit();
    await addNote({ body: "Why?" }, repo.options);
  }
  repo.sh("git switch -q -c uncommitted main; echo x >>a.ts");
  await addNote({ body: "Why?" }, repo.options);
  repo.sh("git switch -q -f main");
  const squash = (name, then = "") =>
    repo.sh(`git merge -q --squash ${name}; ${then} git commit -qam ${name}`);
  repo.prepend("a.ts", 2).commit();
  squash("squashed");
  const few = processes();
  repo.sh("git merge -q --no-edit merged; git cherry-pick rebased~2..rebased");
  squash("deleted", "git branch -qD deleted;");
  squash("altered", "echo more >>altered;");
  squash("continued");
  repo.sh("git switch -q continued; git rm -q continued; git commit -qm More; git switch -q main");
  repo.prepend("a.ts", 2).commit();
  const { reviews } = await listReviews(repo.options);
  const landed = reviews.filter((it) => it.landed).map(({ source }) => source.branch);
  assert.equal(landed.sort(compareText), ["deleted", "merged", "rebased", "squashed"]);
  assert.is(processes(), few);
  repo.sh(
    "for ref in $(git for-each-ref --format='%(refname)' | grep reviews/ | grep -v -e /squashed- -e /uncommitted-); do git update-ref -d $ref; done",
  );
  assert.is(processes(), few);
});

test("list, status and close agree on uncommitted work that went in, unless its branch has more", async () => {
  const repo = emptyRepo().write("a.ts", source()).commit("Base");
  repo.sh("git switch -qc topic");
  await addNote({ body: "Why?" }, repo.edit("a.ts", setLine(5, "new")).options);
  repo.sh("git switch -q main; git commit -qam Land");
  const options = { ...repo.options, review: "topic" };
  const landed = async () => [
    (await listReviews(repo.options)).reviews[0].landed,
    (await reviewStatus(options)).landed,
  ];
  assert.equal(await landed(), [true, true]);
  repo.sh("git switch -q topic; git merge -q main");
  repo.edit("a.ts", setLine(9, "more")).commit();
  assert.equal(await landed(), [false, false]);
  assert.equal((await closeLanded(repo.options)).reviews, []);
});

test("a closed review stays landed when its branch goes on to other work", async () => {
  const repo = sharedFileRepo();
  await addNote({ body: "First" }, repo.options);
  await closeReview(repo.options);
  repo.sh(
    "git switch -q main; git merge -q --squash topic; git commit -qm Squash; git switch -qC topic",
  );
  await addNote({ body: "Second" }, repo.write("c.ts", "c\n").commit().options);
  const { reviews } = await listReviews({ ...repo.options, all: true });
  assert.equal(Object.fromEntries(reviews.map(({ state, landed }) => [state, landed])), {
    closed: true,
    open: false,
  });
});

test("among many reviews, list follows every write, and needs nothing of its saved summaries", async () => {
  const repo = sharedFileRepo();
  repo.sh(
    "git update-ref --stdin",
    Array.from({ length: 100 }, (_, at) => `create refs/heads/work-${at} topic\n`).join(""),
  );
  for (let at = 0; at < 100; at++)
    await addNote({ body: "Why?" }, { ...repo.options, review: `work-${at}` });
  const list = async () => (await listReviews(repo.options)).reviews;
  const first = await list();
  assert.equal([first.length, await list()], [100, first]);
  repo.edit(".git/review-summaries", (text) => text.replace('"open":1', '"open":7'));
  assert.equal(await list(), first);
  await addNote({ body: "More" }, { ...repo.options, review: "work-7" });
  await closeReview({ ...repo.options, review: "work-8" });
  const later = await list();
  assert.equal([later.length, later[0].source.branch, later[0].notes.open], [99, "work-7", 2]);
});

test("close adds its summary to the git note once, and two clones' notes merge without loss", async () => {
  const author = sharedFileRepo().publish();
  await addNote({ body: "Why?" }, author.options);
  author.sh("git review sync; git notes --ref reviews add -m 'Tested by hand'");
  const reviewer = author.clone("Reviewer");
  reviewer.sh("git review sync");
  await giveVerdict("approve", reviewer.options);
  const { review, gitNote } = await closeReview(reviewer.options);
  assert.is(gitNote.commit, reviewer.sh("git rev-parse HEAD").trim());
  assert.is((await closeReview(reviewer.options)).gitNote, null);
  await closeReview(author.options);
  author.sh("git push -q origin refs/notes/reviews");
  reviewer.sh(`git fetch -q origin refs/notes/reviews
    git notes --ref=reviews merge -q -s cat_sort_uniq FETCH_HEAD
    git push -q origin refs/notes/reviews`);
  assert.fixture(
    reviewer.sh("git notes --ref=reviews show").replaceAll(review.id, "ID"),
    `Review ID: approved by Reviewer <reviewer@example.com>
Review ID: closed by Author <author@example.com> with 1 note, 1 open
Review ID: closed by Reviewer <reviewer@example.com> with 1 note, 1 open
Tested by hand
`,
  );
});

test("work that was never committed leaves no git note on the base", async () => {
  const repo = sharedFileRepo();
  repo.sh("git reset -q main");
  await addNote({ body: "Why?" }, repo.options);
  assert.is((await closeReview(repo.options)).gitNote, null);
  assert.is(repo.sh("git for-each-ref refs/notes"), "");
});

for (const [how, count] of [
  ["--ff-only", 3100],
  ["--squash", 300],
] as const)
  test(`a merge with ${how} counts after ${count} more commits`, async () => {
    const repo = sharedFileRepo();
    await addNote({ body: "Why?" }, repo.options);
    repo.sh(`git switch -q main; git merge -q ${how} topic; git commit -q --allow-empty -m Land`);
    const commit = (at) =>
      `commit refs/heads/main\ncommitter Author <author@example.com> ${4e9 + at} +0000\ndata 0\n${at ? "" : "from main^0\n"}\n`;
    repo.sh(
      "git fast-import --quiet",
      Array.from({ length: count }, (_, at) => commit(at)).join(""),
    );
    assert.is((await listReviews(repo.options)).reviews[0].landed, true);
  });

test.run();

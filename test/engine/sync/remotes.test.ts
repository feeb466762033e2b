import { test } from "uvu";
import * as assert from "uvu/assert";
import { chooseDestinations } from "../../../lib/engine/sync/destinations.ts";
import { deleteReview, diagnose, reviewStatus, setUp } from "../../../lib/index.ts";
import { topicRepo } from "../../support/sandbox.ts";
import { bodies, follow, note, reviewsOn, sharedReview, sync } from "../../support/sharing.ts";

const unsent = async (repo) => (await reviewStatus(repo.options)).unsent;
const addFork = (repo) =>
  repo.sh("git clone -q --bare ../origin.git ../fork.git; git remote add fork ../fork.git");

test("a review goes where it came from, else where its branch is pushed, else where it went", () => {
  const [ours, theirs] = [false, true].map((others) => ({ own: null, others }));
  const cases: [object, string | undefined, string[]][] = [
    [{}, "fork", ["fork"]],
    [{}, undefined, ["usual"]],
    [{ up: theirs }, "fork", ["up"]],
    [{ up: theirs, fork: ours }, "fork", ["up", "fork"]],
    [{ up: theirs, backup: ours }, "up", ["up"]],
    [{ backup: ours }, "fork", ["fork"]],
    [{ private: ours }, undefined, ["private"]],
  ];
  for (const [seen, pushedTo, expected] of cases)
    assert.equal(
      chooseDestinations({ seen: new Map(Object.entries(seen)), pushedTo, otherwise: "usual" }),
      expected,
    );
});

test("with a fork, one's own review goes to the fork and a reply to the upstream", async () => {
  const { author, reviewer, id } = await sharedReview();
  addFork(reviewer);
  reviewer.sh("git config remote.pushDefault fork; git switch -q -c mine origin/main --no-track");
  reviewer.write("b.ts", "mine\n").commit();
  const mine = (await note(reviewer, "on mine")).review.id;
  await note(reviewer, "on theirs", { review: id });
  await note(author, "second");
  await sync(author);
  const { received, sent, remotes } = await sync(reviewer);
  assert.equal(
    [remotes, received.length, sent.map((it) => `${it.id} ${it.remote}`)],
    [["fork", "origin"], 1, [`${mine} fork`, `${id} origin`]],
  );
  assert.equal([reviewsOn(reviewer), reviewsOn(reviewer, "fork")], [[id], [mine]]);
});

test("a remote that is down stops no other, and what did leave is told", async () => {
  const { reviewer, id } = await sharedReview();
  reviewer.sh("git remote add fork ../nowhere.git; git config remote.pushDefault fork");
  await note(reviewer, "second");
  const { error, warnings } = await sync(reviewer);
  assert.match(error.message, "could not fetch from fork");
  assert.is(warnings, `sent 1 note to origin in review ${id}`);
});

test("a dry run moves no ref, and says what the sync then does", async () => {
  const { author, reviewer } = await sharedReview();
  await note(reviewer, "theirs");
  await sync(reviewer);
  await note(author, "mine");
  const state = () =>
    author.refs() + author.sh("git ls-remote origin; cat .git/config .git/review-remotes");
  const before = state();
  const planned = await sync(author, { dryRun: true });
  assert.equal([state(), planned.sent.length, planned.received.length], [before, 1, 1]);
  assert.equal(await sync(author), { ...planned, dryRun: false });
});

test("a branch that is not pushed is asked about once, and named when its review goes", async () => {
  const author = topicRepo().publish();
  const topic = (await note(author, "public")).review.id;
  author.sh("git switch -q -c secret main");
  author.write("plan.txt", "plan\n").commit();
  const { id } = (await note(author, "private", {}, { path: "plan.txt", start: 1 })).review;
  const asked: unknown[] = [];
  const confirm = async ({ unpushed }) => asked.push(unpushed) < 0;
  for (const options of [{ confirm }, { confirm }, {}])
    assert.equal((await sync(author, options)).heldBack, [
      { id, remote: "origin", reason: "unpushed" },
    ]);
  assert.equal([asked, reviewsOn(author)], [[{ branch: "secret", files: ["plan.txt"] }], [topic]]);
  await note(author, "stays", { review: "topic" });
  assert.is(
    author.sh("git review sync --review secret"),
    `Sent 1 note to origin in review ${id}\n  Branch secret is not pushed to origin, and the review discloses its name and the code of plan.txt\n`,
  );
  assert.is((await reviewStatus({ ...author.options, review: "topic" })).unsent, 1);
});

test("sync says in words what left and what came", async () => {
  const { author, reviewer, id, first } = await sharedReview();
  reviewer.sh(
    `git review reply ${first} -m Yes; git review resolve ${first}; git review request-changes -m No`,
  );
  assert.is(await unsent(reviewer), 3);
  const words = "1 reply, 1 resolved note and 1 request for changes";
  assert.match(reviewer.sh("git review status"), `${words} (git review sync)`);
  assert.is(reviewer.sh("git review sync"), `Sent ${words} to origin in review ${id}\n`);
  assert.is(
    author.sh("git review sync -n"),
    `Would receive ${words} from origin in review ${id}\n`,
  );
  assert.equal([await unsent(reviewer), await unsent(author)], [0, 0]);
});

test("a refusal gives all of the server's reason, or the pre-push hook's", async () => {
  const { author } = await sharedReview();
  const hook = "#!/bin/sh\necho 'error: ' >&2; echo 'error: closed for the night' >&2; exit 1\n";
  await note(author, "second");
  for (const path of ["../origin.git/hooks/pre-receive", ".git/hooks/pre-push"])
    assert.match(
      (await sync(author.write(path, hook, 0o755))).error.message,
      /: closed for the night$/,
    );
});

test("a host that takes only branches holds reviews under reviewRefs", async () => {
  const author = topicRepo().publish();
  author.sh("git -C ../origin.git config receive.hideRefs refs/reviews");
  const reviewer = author.clone("Reviewer");
  await note(author, "first");
  await setUp(author.options);
  const cure = /`(git config .*)`/.exec((await sync(author)).error.hint)![1];
  for (const repo of [author, reviewer]) {
    repo.sh(cure);
    await sync(repo);
  }
  await note(reviewer, "second");
  await sync(reviewer);
  author.sh("git fetch -q");
  assert.equal([await bodies(author), await unsent(reviewer)], [["first", "second"], 0]);
  assert.is((await deleteReview({ ...author.options, remote: "origin" })).remoteRefs, 2);
  author.sh("git config remote.origin.reviewRefs refs/heads");
  assert.is((await sync(author)).error.code, "invalid_input");
});

test("a renamed remote keeps its reviews, and a new one under its old name gets none", async () => {
  const { reviewer, id } = await sharedReview();
  await setUp(reviewer.options);
  reviewer.sh(
    "git remote rename origin upstream 2>&1; git init -q --bare ../fork.git; git remote add origin ../fork.git",
  );
  assert.match(JSON.stringify(await diagnose(reviewer.options)), "left from an earlier name");
  await note(reviewer, "second");
  assert.is((await sync(reviewer)).warnings, "");
  assert.not.match(reviewer.refs() + reviewer.read(".git/config"), "remote-reviews/origin");
  assert.match(reviewer.read(".git/config"), "remote-reviews/upstream");
  assert.equal(
    [reviewsOn(reviewer), reviewsOn(reviewer, "upstream"), await unsent(reviewer)],
    [[], [id], 0],
  );
});

test("a remote with a new address is a new remote, and a push address is no vanishing", async () => {
  const { author, id } = await sharedReview();
  author.sh("git init -q --bare ../new.git; git remote set-url origin ../new.git");
  assert.equal([(await sync(author)).heldBack, reviewsOn(author)], [[], [id]]);
  author.sh(
    "git init -q --bare ../a.git; git init -q --bare ../b.git; git remote set-url origin ../a.git; git remote set-url --push origin ../b.git",
  );
  await sync(author);
  const { heldBack, sent } = await sync(author);
  assert.equal([heldBack, sent, reviewsOn(author, "../b.git")], [[], [], [id]]);
});

test("delete names what is unsent, and leaves no setting for the next review", async () => {
  const { author, id } = await sharedReview();
  await note(author, "second");
  author.sh(`git config review.${id}.pullrequest example.com/a/b#1`);
  assert.match(author.sh("git review delete --yes"), "with what is unsent: 1 note");
  assert.not.match(author.read(".git/config"), id);
});

test("a namesake's review on the upstream draws no notes there", async () => {
  const author = topicRepo().publish();
  const other = author.clone("Contributor", "");
  addFork(other);
  other.sh("git config remote.pushDefault fork; git switch -qc patch-1 origin/main");
  author.sh("git switch -qc patch-1 main");
  const { id } = (await note(author.write("b.ts", "theirs\n").commit("B"), "theirs")).review;
  await note(other.write("c.ts", "mine\n").commit("C"), "mine");
  for (const repo of [other, author]) await sync(repo);
  for (const options of [{ dryRun: true }, { review: id }, {}]) {
    const { sent, heldBack } = await sync(other, options);
    assert.equal([sent, heldBack], [[], [{ id, remote: "origin", reason: "namesake" }]]);
  }
  const { warnings } = await sync(other);
  const apart = /`(.*?--apart)`/.exec(warnings)![1];
  assert.match(other.sh(apart), `Copied this branch's notes and verdicts from review ${id}`);
  follow(other, warnings.replace("--remote fork", "$& --yes"), /delete/);
  await sync(other);
  await note(other, "reply", { review: id });
  assert.equal([(await sync(other)).heldBack, await bodies(other)], [[], ["mine"]]);
  await sync(author);
  assert.equal(await bodies(author, { review: id }), ["reply", "theirs"]);
});

test.run();

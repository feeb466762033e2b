import { test } from "uvu";
import * as assert from "uvu/assert";
import {
  blameThreads,
  closeReview,
  deleteReview,
  diagnose,
  openLiveReview,
  readInbox,
  replyToNote,
  reviewLog,
  reviewStatus,
  searchThreads,
  showReview,
  startReview,
  withdrawComments,
} from "../../../lib/index.ts";
import { findBranchLines, reviewIn, shardOf } from "../../../lib/formats/store/archive.ts";
import { archive, finishedReview, listed, refsIn, reviewed } from "../../support/archive.ts";
import { writeTip } from "../../support/forge-tip.ts";
import { against, approve, policyRepo, requestChanges } from "../../support/gate.ts";
import { topicRepo } from "../../support/sandbox.ts";
import { bodies, note, sync } from "../../support/sharing.ts";

const failure = (promise) =>
  promise.then(
    () => assert.unreachable("it went through"),
    (error) => error,
  );

test("the folder of a review is its name modulo 61, whatever its generation", () => {
  const byDefinition = (name) => BigInt(`0x${Buffer.from(name).toString("hex")}`) % 61n;
  for (const name of ["a", "topic", "fix-the-cart-12"])
    assert.is(shardOf(`${name}-5c1f0e`), `${byDefinition(name)}`.padStart(2, "0"));
  assert.equal(
    ["a-111111.1", "b-111111.1", "a-111111", "A-111111.1"].map((name) => reviewIn("36", name)),
    ["a-111111", null, null, null],
  );
});

test("a line of the branches is found by its branch or its head", () => {
  const text = "a-1 abc one\nb-1 - two\nc-1 def one-more\n";
  const ids = (branch, head) => findBranchLines(text, branch, head).map(({ id }) => id);
  assert.equal(
    [ids("one", null), ids("two", "def"), ids("more", "ab")],
    [["a-1"], ["b-1", "c-1"], []],
  );
});

test("every read is the same after an archive, in the clone that made it, a colleague's and a new one", async () => {
  const { author, reviewer, server, id, open, note: first } = await finishedReview();
  const reads = async (repo) => {
    const { options } = repo;
    return [
      (await listed(repo)).map((it) => ({ ...it, archived: undefined })),
      await listed(repo, { all: false }),
      await showReview({ ...options, review: id }),
      await showReview({ ...options, review: "done" }),
      await showReview({ ...options, review: id.slice(0, 7) }),
      await showReview({ ...options, only: [first] }),
      await reviewLog({ ...options, review: id }),
      await reviewStatus({ ...options, review: id }),
      await searchThreads("on done", options),
      await blameThreads("done.ts:3", options),
      await readInbox(options),
    ];
  };
  const before = [await reads(author), await reads(reviewer)];
  const { ids, refs } = await archive(author);
  assert.equal([ids, refs], [[id], 2]);
  const { archived, sent, received, heldBack, warnings } = await sync(reviewer);
  assert.equal([archived, sent, received, heldBack, warnings], [1, [], [], [], ""]);
  for (const repo of [author, reviewer, server]) repo.sh("git gc -q --prune=now");
  assert.equal([await reads(author), await reads(reviewer)], before);
  assert.equal(refsIn(server), ["archive", open]);
  for (const repo of [author, reviewer])
    assert.equal(repo.refs().match(new RegExp(`${id}.*`, "g")), [`${id}/versions`]);

  const newcomer = author.clone("Newcomer", "-b main");
  assert.equal(
    (await sync(newcomer)).received.map((it) => [it.id, it.notes]),
    [
      [id, 2],
      [open, 1],
    ],
  );
  assert.equal(
    (await blameThreads("done.ts", newcomer.options)).notes.map((it) => it.id),
    [first],
  );
  assert.equal((await archive(author)).ids, []);
  assert.not.match(JSON.stringify(await diagnose(newcomer.options)), "archive");
});

test("an archived id is a generation, so the next review of that name gets another", async () => {
  const { author, id } = await finishedReview();
  await archive(author);
  author.sh("git branch -qD done");
  const next = await reviewed(author, "done", 7);
  assert.is.not(next.id, id);
  assert.equal(await bodies(author, { review: id }), ["Agreed", "On done"]);
});

test("a renamed branch and a stacked one still find their archived reviews", async () => {
  const author = topicRepo();
  const { id } = (await note(author, "first")).review;
  author.sh("git branch -m renamed");
  await closeReview(author.options);
  author.sh("git switch -q -c child");
  author.write("b.ts", "b\n").commit();
  await startReview({ ...author.options, base: "renamed" });
  await sync(author.publish());
  assert.equal((await archive(author)).ids, [id]);
  const reviewer = author.clone("Reviewer", "-b renamed");
  await sync(reviewer);
  assert.equal(await bodies(reviewer), ["first"]);
  assert.equal(
    (await listed(reviewer, { all: false })).map(({ parent }) => parent),
    [id],
  );
});

test("the gate still weighs the objections of an archived review", async () => {
  const repo = policyRepo("approvals = 1");
  await requestChanges(repo);
  await closeReview(repo.options);
  assert.is((await archive(repo)).ids.length, 1);
  repo.sh("git switch -q -c second");
  await approve(repo, "Another");
  assert.match(await against(repo), "changes_requested");
});

test("a live review goes on through an archive, and a reply to it is kept", async () => {
  const { author, id, note: first } = await finishedReview();
  const live = await openLiveReview({ ...author.options, review: id });
  try {
    const shown = await showReview(live.options);
    await archive(author);
    assert.equal(await showReview(live.options), shown);
    await replyToNote(first, "Later", live.options);
    const { notes } = await showReview({ ...live.options, only: [first] });
    assert.equal(
      notes[0].replies.map(({ body }) => body),
      ["Later"],
    );
  } finally {
    live.close();
  }
});

test("an archived review cannot be deleted, nor its words erased, even before the archive is fetched", async () => {
  const { author, reviewer, id, note: first } = await finishedReview();
  const late = await replyToNote(first, "Pushed by hand", reviewer.options);
  reviewer.sh("git push -q origin 'refs/reviews/*'");
  await archive(author);
  const refs = reviewer.refs();
  for (const options of [author.options, { ...reviewer.options, remote: "origin" }])
    assert.match((await failure(deleteReview({ ...options, review: id }))).message, "is archived");
  assert.is(reviewer.refs(), refs);
  const reply = (await showReview(reviewer.options)).notes.find((it) => it.id === late.notes[0].id);
  assert.is((await withdrawComments([reply?.replies[0].id ?? ""], reviewer.options)).erased, false);
});

test("an archive that is damaged or newer is named in a warning, and stops nothing", async () => {
  for (const [format, warning] of [
    [2, "damaged archive"],
    [3, "stored in format 3"],
  ] as const) {
    const repo = topicRepo();
    await note(repo, "first");
    writeTip(repo, "refs/reviews/archive/other", {
      "review.json": `{"format":${format},"id":"archive"}\n`,
    });
    const warnings: string[] = [];
    const options = { all: true, onWarning: (text) => warnings.push(text) };
    assert.is((await listed(repo, options)).length, 1);
    assert.match(warnings.join(), warning);
    const everywhere = { ...repo.publish().options, review: "archive", remote: "origin" };
    assert.match((await failure(deleteReview(everywhere))).message, "every archive");
  }
});

test.run();

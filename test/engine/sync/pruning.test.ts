import { test } from "uvu";
import * as assert from "uvu/assert";
import { deleteReview, diagnose, refreshReview, setUp } from "../../../lib/index.ts";
import { writeEvents, writeTip } from "../../support/forge-tip.ts";
import { bodies, follow, note, reviewsOn, sharedReview, sync } from "../../support/sharing.ts";

test("a review that was deleted from the remote stays here, and goes back only when asked", async () => {
  const { author, reviewer, id } = await sharedReview();
  const reader = author.clone("Reader");
  await setUp(reviewer.options);
  await note(reviewer, "second");
  for (const repo of [reviewer, reader]) await sync(repo);
  await deleteReview({ ...author.options, remote: "origin" });
  reviewer.sh("git fetch -q --prune");
  await refreshReview(reviewer.prepend("a.ts", 1).commit().options);
  for (const repo of [reviewer, reviewer, reader, reader]) {
    const { heldBack, warnings } = await sync(repo);
    assert.equal(heldBack, [{ id, remote: "origin", reason: "vanished" }]);
    assert.match(warnings, /no longer on origin.*sync origin --review.*delete/);
    assert.equal([await bodies(repo), reviewsOn(repo)], [["first", "second"], []]);
  }
  follow(reader, (await sync(reader)).warnings, /sync/);
  await sync(author);
  assert.equal([await bodies(author), (await sync(reader)).warnings], [["first", "second"], ""]);
  assert.not.match(reader.refs(), "kept");
});

test("unsent words go, and take their vanished review with them", async () => {
  const { author, reviewer } = await sharedReview();
  await deleteReview({ ...author.options, remote: "origin" });
  await note(reviewer, "second");
  assert.match((await sync(reviewer)).warnings, "had left origin");
  await sync(author);
  assert.equal(await bodies(author), ["first", "second"]);
});

test("a ref that is moved forward to an older tree loses no note, here or at a colleague's", async () => {
  const { author, reviewer, server, ref } = await sharedReview();
  await note(author, "second");
  for (const repo of [author, reviewer]) await sync(repo);
  server.sh(`git update-ref ${ref} $(git commit-tree -p ${ref} -m older ${ref}~^{tree})`);
  assert.match((await sync(reviewer)).warnings, "origin has lost events");
  assert.is((await sync(author)).sent[0].notes, 1);
  const late = author.clone("Late");
  for (const repo of [author, reviewer, late]) {
    await sync(repo);
    assert.equal(await bodies(repo), ["first", "second"]);
    assert.not.match(repo.refs(), "kept");
  }
});

test("a ref of a newer format holds no push back, and is gone once it leaves the remote", async () => {
  const { author, server, id } = await sharedReview();
  await note(author, "second");
  writeTip(server, `refs/reviews/${id}/other`, { "review.json": '{"format": 2}' });
  const { sent, warnings } = await sync(author);
  assert.is(sent[0].notes, 1);
  follow(author, warnings);
  assert.equal(await bodies(author), ["first", "second"]);
});

test("doctor's cures for a damaged ref and a stray one last", async () => {
  const { author, server, id } = await sharedReview();
  writeEvents(server, id, ["{broken"]);
  server.sh("git update-ref 'refs/reviews/a;b' main");
  assert.match((await sync(author)).warnings, "not JSON");
  const faults = async () =>
    (await diagnose(author.options)).findings.filter(({ check, fix }) => check === "data" && fix);
  assert.is((await faults()).length, 2);
  for (const { fix } of await faults()) follow(author, fix, /push/);
  await sync(author);
  assert.equal(await faults(), []);
});

test("a stray ref that becomes a folder stops no sync", async () => {
  const { author, server } = await sharedReview();
  server.sh("git update-ref refs/reviews/42 main");
  await sync(author);
  server.sh("git update-ref -d refs/reviews/42; git update-ref refs/reviews/42/head main");
  assert.not.ok((await sync(author)).error);
  server.sh("git update-ref -d refs/reviews/42/head");
  assert.is((await sync(author)).warnings, "");
  assert.not.match(author.refs(), "/42/");
});

test("one's own ref, overwritten by code, is named with its cure and stops no other review", async () => {
  const { author, server, id, ref } = await sharedReview();
  server.sh(`git update-ref ${ref} main`);
  author.sh("git branch other; git push -q origin other");
  const other = (await note(author, "second", { review: "other" })).review.id;
  const { error } = await sync(author);
  assert.match(error.hint, `git push origin --delete ${ref}`);
  assert.equal(reviewsOn(author), [other, id]);
  follow(author, error.hint);
  assert.is(server.sh(`git rev-parse ${ref}`), author.sh(`git rev-parse ${ref}`));
});

test("an unsent withdrawal or close brings no deleted review back", async () => {
  const { author, reviewer, id } = await sharedReview();
  const [second] = (await note(reviewer, "second")).notes;
  await sync(reviewer);
  reviewer.sh(`git review withdraw ${second.id}; git review close`);
  await deleteReview({ ...author.options, remote: "origin" });
  const { heldBack } = await sync(reviewer);
  assert.equal([heldBack, reviewsOn(author)], [[{ id, remote: "origin", reason: "vanished" }], []]);
});

test.run();

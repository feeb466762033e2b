import { test } from "uvu";
import * as assert from "uvu/assert";
import { checkPush, setUp } from "../../../lib/index.ts";
import { shardOf } from "../../../lib/formats/store/archive.ts";
import { archive, finishedReview, listed, refsIn } from "../../support/archive.ts";
import { eachStep } from "../../support/kills.ts";
import { bodies, sync } from "../../support/sharing.ts";

const tipsOf = (server, id) =>
  server
    .sh(`git for-each-ref --format='%(refname) %(objectname)' refs/reviews/${id}`)
    .trim()
    .split("\n")
    .map((line) => line.split(" "));

/** A tree's entry as it is stored, since `git mktree` refuses a link to a tree. */
function asBytes(line) {
  const [mode, , oid, name] = line.split(/\s/);
  return [Buffer.from(`${Number(mode)} ${name}\0`), Buffer.from(oid, "hex")];
}

/** A commit in an archive's form, with one entry. */
function forgeArchive(repo, shard, entry, format = 2) {
  const tree = (lines) =>
    repo.sh("git hash-object -w -t tree --stdin", Buffer.concat(lines.flatMap(asBytes))).trim();
  const manifest = repo
    .sh("git hash-object -w --stdin", `{"format":${format},"id":"archive"}\n`)
    .trim();
  const reviews = tree([`040000 tree ${tree([entry])}\t${shard}`]);
  const root = tree([`100644 blob ${manifest}\treview.json`, `040000 tree ${reviews}\treviews`]);
  return repo.sh(`git commit-tree -m Forged ${root}`).trim();
}

test("the server's hook lets an archive through, and then keeps it", async () => {
  const { author, server, id, open } = await finishedReview();
  await setUp({ ...server.options, server: true });
  assert.equal((await archive(author)).ids, [id]);
  assert.equal(refsIn(server), ["archive", open]);
  const [[ref]] = tipsOf(server, "archive");
  assert.match(author.run(`git push origin :${ref}`).stderr, `events of review ${id}`);
});

test("neither the hook nor a sync takes a bad archive for the refs that it claims to hold", async () => {
  const { author, reviewer, server, id } = await finishedReview();
  const tips = tipsOf(server, id);
  const own = tips.find(([ref]) => author.refs().includes(`\t${ref}\n`));
  const other = tips.find((tip) => tip !== own);
  const [whole, older] = [own, other].map(([, oid]) =>
    server.sh(`git rev-parse ${oid}^{tree}`).trim(),
  );
  const [shard, ref, none] = [shardOf(id), "refs/reviews/archive/forged", "0".repeat(40)];
  const good = forgeArchive(server, shard, `040000 tree ${whole}\t${id}.1`);
  const bad = {
    "an older tree": forgeArchive(server, shard, `040000 tree ${older}\t${id}.1`),
    "the wrong folder": forgeArchive(server, "99", `040000 tree ${whole}\t${id}.1`),
    "a link that git does not follow": forgeArchive(
      server,
      shard,
      `160000 commit ${whole}\t${id}.1`,
    ),
    "a newer format": forgeArchive(server, shard, `040000 tree ${whole}\t${id}.1`, 3),
  };
  const allows = async (...updates) =>
    (
      await checkPush(
        updates.map(([name, to]) => `${none} ${to} ${name}`).join("\n"),
        server.options,
      )
    ).ok;
  const deletions = tips.map(([name]) => [name, none]);
  assert.not.ok(await allows([ref, good], ...deletions), "git may refuse the archive alone");
  for (const [name, oid] of Object.entries(bad)) {
    server.sh(`git update-ref ${ref} ${oid}`);
    assert.not.ok(await allows(...deletions), name);
    await sync(author);
    assert.match(author.refs(), `\t${own[0]}\n`, name);
  }
  server.sh(`git update-ref ${ref} ${good}`);
  assert.ok(await allows(...deletions));
  for (const [name] of tips) server.sh(`git update-ref -d ${name}`);
  for (const [name, oid] of Object.entries(bad)) assert.not.ok(await allows([ref, oid]), name);
  server.sh(`git update-ref ${ref} ${bad["an older tree"]}`);
  assert.match((await sync(reviewer)).warnings, "has lost events");
  assert.is(reviewer.json(`show --review ${id}`).review.state, "closed");
});

test("a remote that will not remove the refs is named, and a second run finishes", async () => {
  const { author, server, id, open } = await finishedReview();
  server.write("hooks/pre-receive", '#!/bin/sh\n! grep -q " 0\\{40\\} "\n', 0o755);
  assert.match(
    await archive(author).catch(({ message }) => message),
    /has the archive, but .* hook declined/,
  );
  assert.equal(await bodies(author, { review: id }), ["Agreed", "On done"]);
  server.sh("rm hooks/pre-receive");
  await archive(author);
  assert.equal(refsIn(server), ["archive", open]);
});

test("an archive that is killed at any step loses nothing, and the next one finishes it", async () => {
  const { author, server, id, open } = await finishedReview();
  const revisions = async (repo) => (await listed(repo)).map((it) => `${it.id} ${it.revision}`);
  const before = await revisions(author);
  let steps = 0;
  for (const _ of eachStep(author, "kill", "git review archive --yes")) {
    steps++;
    assert.equal([await revisions(author), await revisions(server)], [before, before]);
    await archive(author);
    assert.equal(refsIn(server), ["archive", open]);
    assert.equal(author.refs().match(new RegExp(`${id}.*`, "g")), [`${id}/versions`]);
  }
  assert.ok(steps > 10);
});

test.run();

import { test } from "uvu";
import * as assert from "uvu/assert";
import { drawArchived } from "../../../lib/frontends/cli/views/archive.ts";
import { closeReview, replyToNote } from "../../../lib/index.ts";
import { archive, finishedReview, listed, refsIn, reviewed } from "../../support/archive.ts";
import { STAMP, writeEvents } from "../../support/forge-tip.ts";
import { topicRepo } from "../../support/sandbox.ts";
import { bodies, follow, note, reviewsOn, sync } from "../../support/sharing.ts";

test("nothing is archived unasked, by a dry run, or before its time", async () => {
  const { author, server, id } = await finishedReview();
  const refs = () => [author.refs(), server.refs()];
  const before = refs();
  assert.fixture(
    author.transcript(
      "git review archive",
      "git review archive -n",
      "git review archive --older-than 1 --yes",
    ),
    `$ git review archive
error: there is no terminal to ask for confirmation on
hint: pass --yes to go ahead. Everyone who shares these reviews should upgrade git review: an older release does not see archived ones
[2]
$ git review archive -n
Would archive 1 review with 2 refs, here and on origin
  ${id}
Everyone who shares these reviews should upgrade git review: an older release does not see archived ones
$ git review archive --older-than 1 --yes
There is nothing to archive
`,
  );
  const declined = await archive(author, { confirm: async () => false }).catch(({ code }) => code);
  assert.is(declined, "cancelled");
  assert.equal(refs(), before);
});

test("closed and landed reviews go; open, unsent and damaged ones stay", async () => {
  const repo = topicRepo().publish();
  const ids: Record<string, string> = {};
  for (const [at, name] of ["abandoned", "landed", "open", "damaged", "unsent"].entries())
    ids[name] = (await reviewed(repo, name, at + 2)).id;
  for (const review of ["abandoned", "damaged"]) await closeReview({ ...repo.options, review });
  writeEvents(repo, ids.damaged, [{ ...STAMP, type: "note" }]);
  repo.sh("git switch -q main; git merge -q landed; git push -q origin main 'refs/reviews/*'");
  ids.secret = (await reviewed(repo, "secret", 9)).id;
  for (const review of ["unsent", "secret"]) await closeReview({ ...repo.options, review });
  const { ids: archived, skipped } = await archive(repo);
  assert.equal(archived, [ids.abandoned, ids.landed]);
  assert.equal(skipped, [
    { id: ids.damaged, reason: "damaged" },
    { id: ids.secret, reason: "unsent" },
    { id: ids.unsent, reason: "unsent" },
  ]);
  assert.not.match(repo.at("../origin.git").sh("git log -p --all"), "secret");
  const open = await listed(repo, { all: false });
  assert.equal(open.map(({ id }) => id).sort(), [ids.landed, ids.open]);
});

test("each remote's archive has only what that remote had, and a late reply goes where its review is", async () => {
  const { author, server, id, note: first } = await finishedReview();
  author.sh(
    "git init -q --bare ../fork.git; git remote add fork ../fork.git; git config remote.pushDefault fork",
  );
  const own = await reviewed(author, "private", 5);
  await closeReview(author.options);
  await sync(author, { review: own.id });
  assert.equal((await archive(author)).ids, [own.id]);
  assert.equal((await archive(author, { remote: "origin" })).ids, [id]);
  await replyToNote(first, "Later", author.options);
  assert.equal(
    (await sync(author)).sent.filter((it) => it.id === id).map(({ remote }) => remote),
    ["origin"],
  );
  assert.not.match(server.sh("git log -p --all"), "private");
  assert.not.match(author.at("../fork.git").sh("git log -p --glob=refs/reviews"), "On done");
});

test("a remote that also pushes to an address without the reviews is not archived", async () => {
  const { author } = await finishedReview();
  author.sh("git init -q --bare ../mirror.git; git config --add remote.origin.url ../mirror.git");
  assert.match(await archive(author).catch(({ message }) => message), "has other reviews");
  assert.equal(reviewsOn(author, "../mirror.git"), []);
});

test("a late note reopens its review, which is archived again once it is closed", async () => {
  const { author, reviewer, server, id, open } = await finishedReview();
  await note(reviewer, "Late", { review: id });
  const stateOf = async (repo) => (await listed(repo)).find((it) => it.id === id)?.state;
  await archive(author);
  const { sent, warnings } = await sync(reviewer);
  assert.equal([sent.map(({ notes }) => notes), warnings], [[1], ""]);
  assert.equal((await archive(author)).ids, []);
  assert.equal(
    [await stateOf(author), await bodies(author, { review: id })],
    ["open", ["Agreed", "Late", "On done"]],
  );
  await closeReview({ ...author.options, review: id });
  await sync(author);
  assert.equal((await archive(author)).ids, [id]);
  await sync(reviewer);
  assert.equal([await stateOf(reviewer), refsIn(server)], ["closed", ["archive", open]]);
  assert.is(reviewer.refs().match(/local-reviews\/archive/g)?.length, 1);
});

for (const writer of ["a writer that it has", "a new writer"])
  test(`a note that ${writer} pushes just before the refs go keeps them`, async () => {
    const { author, reviewer, server, id } = await finishedReview();
    const late = writer === "a new writer" ? author.clone("Newcomer", "-b done") : reviewer;
    await sync(late);
    await closeReview({ ...author.options, review: "topic" });
    await sync(author);
    await note(late, "Late", { review: id });
    // The second connection that writes is the one that deletes.
    author.write(
      "../receive",
      `#!/bin/sh
      echo >> "$HOME/pushes"
      test "$(wc -l < "$HOME/pushes")" != 2 || git -C "${late.cwd}" push -q origin 'refs/reviews/*' >&2 </dev/null
      exec git receive-pack "$@"`,
      0o755,
    );
    author.sh('git config remote.origin.receivepack "$HOME/receive"');
    assert.match((await archive(author)).ids.join(), /^topic-\w+$/);
    assert.equal(await bodies(server, { review: id }), ["Agreed", "Late", "On done"]);
    assert.not.match(author.refs(), "leases");
  });

test("two clones that archive at once lose nothing", async () => {
  const { author, reviewer, server, id, open } = await finishedReview();
  const waiting: (() => void)[] = [];
  const confirm = () =>
    new Promise<boolean>((resolve) => {
      if (waiting.push(() => resolve(true)) === 2) for (const go of waiting) go();
    });
  await Promise.all([author, reviewer].map((repo) => archive(repo, { confirm })));
  assert.equal(refsIn(server), ["archive", "archive", open]);
  for (const repo of [author, reviewer]) assert.is((await sync(repo)).warnings, "");
  for (const repo of [author, reviewer, server])
    assert.equal(await bodies(repo, { review: id }), ["Agreed", "On done"]);
});

test("refs that are pushed back go again, with no new archive", async () => {
  const { author, reviewer, server, id } = await finishedReview();
  await archive(author);
  const before = server.refs();
  reviewer.sh("git push -q origin 'refs/reviews/*'");
  assert.equal((await archive(author)).ids, [id]);
  assert.is(server.refs(), before);
});

test("an archive that its remote loses is kept here, and can be put back", async () => {
  const { author, server, id } = await finishedReview();
  author.sh("git review setup");
  await archive(author);
  server.sh("git update-ref -d $(git for-each-ref --format='%(refname)' refs/reviews/archive)");
  author.sh("git fetch -q --prune; git gc -q --prune=now");
  const { warnings } = await sync(author);
  assert.match(warnings, "origin has lost 1 archived review");
  follow(author, warnings, /push/);
  assert.is((await sync(author)).warnings, "");
  author.sh("git remote remove origin");
  for (const repo of [author, server])
    assert.equal(await bodies(repo, { review: id }), ["Agreed", "On done"]);
});

test("a host that takes only branches, and no atomic push, is archived too", async () => {
  const repo = topicRepo().publish();
  const server = repo.at("../origin.git");
  server.sh("git config receive.advertiseAtomic false");
  repo.sh("git config remote.origin.reviewRefs refs/heads/reviews");
  const { id } = (await note(repo, "first")).review;
  await closeReview(repo.options);
  await sync(repo);
  assert.equal((await archive(repo)).ids, [id]);
  assert.equal(refsIn(server, "refs"), ["heads", "heads/reviews/archive", "heads"]);
  const reviewer = repo.clone(
    "Reviewer",
    "-b topic -c remote.origin.reviewRefs=refs/heads/reviews",
  );
  await sync(reviewer);
  assert.equal(await bodies(reviewer), ["first"]);
});

test("without a remote the archive is a ref of the repository's own, which no sync sends", async () => {
  const repo = topicRepo("--object-format=sha256");
  const ids: string[] = [];
  for (const [at, name] of ["one", "two"].entries()) {
    ids.push((await reviewed(repo, name, at + 2)).id);
    await closeReview(repo.options);
    assert.equal((await archive(repo)).ids, [ids[at]]);
  }
  assert.equal(refsIn(repo), ["archive"]);
  repo.sh(
    "git gc -q --prune=now; git fsck --strict; git init -q --bare --object-format=sha256 ../origin.git; git remote add origin ../origin.git",
  );
  assert.equal(await bodies(repo, { review: "one" }), ["On one"]);
  assert.equal((await sync(repo)).sent, []);
  await sync(repo, { review: "two" });
  assert.equal(reviewsOn(repo), [ids[1]]);
});

for (const state of ["closed", "archived"])
  test(`a late note that names a landed branch reopens its ${state} review`, async () => {
    const { author, reviewer, id } = await finishedReview();
    if (state === "archived") await archive(author);
    await sync(reviewer);
    reviewer.sh("git fetch -q");
    for (const repo of [author, reviewer]) {
      const late = await note(repo, "Late", { review: "done" }, { path: "done.ts", start: 1 });
      assert.is(late.review.id, id);
      assert.is((await listed(repo)).find((it) => it.id === id)?.state, "open");
    }
  });

test("a landed branch still starts its next review on request or with new work, and an empty one is told of", async () => {
  const { author, reviewer, id } = await finishedReview();
  reviewer.sh("git fetch -q");
  const warning = new RegExp(`review ${id} is finished, so this started done-.*--review ${id}`);
  assert.match(reviewer.sh("git review add -m Late"), warning);
  const { created, review } = author.json("start --review done");
  assert.ok(created);
  author.sh(`git review delete -y ${review.id}; git switch -q done`);
  author.write("more.ts", "more\n").commit("Go on");
  assert.not.match(author.sh("git review add --review done -m New"), id);
});

test("list marks an archived review, until it is written to", async () => {
  const { author, id } = await finishedReview();
  const marked = async () => (await listed(author)).flatMap((it) => (it.archived ? it.id : []));
  assert.equal(await marked(), []);
  await archive(author);
  assert.equal(await marked(), [id]);
  assert.match(author.sh("git review list --all"), /closed +landed +archived/);
  await note(author, "Late", { review: id });
  assert.equal(await marked(), []);
});

test("a dry run names every review, up to 300", async () => {
  const planned = await archive((await finishedReview()).author, { dryRun: true });
  const drawn = (length) => {
    const reviews = Array.from({ length }, (_, at) => ({ ...planned.reviews[0], id: `r${at}` }));
    return drawArchived({ ...planned, reviews }).slice(1, -1);
  };
  assert.equal([drawn(13).length, drawn(13).at(-1)], [13, "  r12"]);
  assert.equal(drawn(302).slice(-2), ["  r299", "  and 2 more, which --json names"]);
});

test.run();

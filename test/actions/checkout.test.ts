import { test } from "uvu";
import * as assert from "uvu/assert";
import { checkoutReview, closeLanded } from "../../lib/index.ts";
import { topicRepo } from "../support/sandbox.ts";
import { note, sync } from "../support/sharing.ts";

const head = (repo) => repo.sh("git rev-parse HEAD").trim();

test("checkout follows a force-push, and refuses to drop an edit or a commit", async () => {
  const author = topicRepo().publish();
  const reviewer = author.clone("Reviewer", "");
  const { id } = (await note(author, "first")).review;
  await sync(author);
  const checkout = () =>
    checkoutReview({ ...reviewer.options, review: id }).then(
      (it) => `${it.branch} ${it.head}`,
      ({ message }) => message,
    );
  const rewrite = () => (author.prepend("a.ts", 1).amend(), author.sh("git push -qf"));
  assert.is(await checkout(), `topic ${head(author)}`);
  rewrite();
  reviewer.write("a.ts", "mine\n");
  assert.match(await checkout(), /could not switch.*a\.ts/);
  assert.is(reviewer.read("a.ts"), "mine\n");
  reviewer.sh("git checkout -q a.ts");
  assert.is(await checkout(), `topic ${head(author)}`);
  assert.is(reviewer.read("a.ts"), author.read("a.ts"));

  const mine = head(reviewer.write("b.ts", "mine\n").commit());
  assert.is(await checkout(), `topic ${mine}`);
  reviewer.sh("git push -q");
  rewrite();
  assert.is(await checkout(), "topic has 1 commit that origin/topic lacks");
  assert.is(head(reviewer), mine);
});

test("close --landed notes the squashed commit, and sync merges the git notes", async () => {
  const author = topicRepo().publish();
  const { id } = (await note(author, "first")).review;
  await sync(author);
  assert.equal((await closeLanded(author.options)).reviews, []);
  author.sh("git switch -q main; git merge -q --squash topic; git commit -qm Squash; git push -q");
  const reviewer = author.clone("Reviewer", "");
  await sync(reviewer);
  for (const repo of [author, reviewer]) {
    const { reviews } = await closeLanded(repo.options);
    assert.equal(
      reviews.map((it) => [it.review.id, it.gitNote.commit]),
      [[id, head(author)]],
    );
  }
  assert.equal((await sync(author, { dryRun: true })).gitNotes, { received: false, sent: true });
  assert.is(author.sh("git ls-remote origin 'refs/notes/*'"), "");
  await sync(author);
  assert.equal((await sync(reviewer)).gitNotes, { received: true, sent: true });
  assert.equal((await sync(author)).gitNotes, { received: true, sent: false });
  assert.match(
    author.sh("git notes --ref=reviews show"),
    /closed by Author.*\n.*closed by Reviewer/,
  );
});

test.run();

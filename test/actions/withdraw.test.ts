import { test } from "uvu";
import * as assert from "uvu/assert";
import {
  closeReview,
  decideNotes,
  editNote,
  replyToNote,
  reviewLog,
  reviewStatus,
  showReview,
  withdrawComments,
} from "../../lib/index.ts";
import { post } from "../support/forge/review.ts";
import { withPullRequest } from "../support/github/server.ts";
import { bodies, note, sharedReview, sync } from "../support/sharing.ts";

const idOf = async (written) => (await written).notes[0].id;
/** All that any ref of the repository leads to. */
const reachable = (repo) =>
  repo.sh("git rev-list --objects --no-object-names --all | git cat-file --batch");

test("an unsent note is erased with its edits and its file, and all else keeps its order", async () => {
  const { author, reviewer, server, first } = await sharedReview();
  author.sh("git -C ../origin.git config receive.denyNonFastForwards true");
  author.write("keys.txt", "CODE-SECRET\n").commit();
  await decideNotes("resolve", [first], author.options);
  const id = await idOf(note(author, "NOTE-SECRET", {}, { path: "keys.txt", start: 1 }));
  const warnings: string[] = [];
  await editNote(
    id,
    { body: "EDIT-SECRET" },
    { ...author.options, onWarning: (it) => warnings.push(it) },
  );
  assert.match(warnings.join(), /would still be sent; `git review withdraw/);
  await decideNotes("reopen", [first], author.options);
  const { revision } = (await note(author, "later")).review;
  const withdrawn = await withdrawComments([id], author.options);
  assert.equal([withdrawn.erased, withdrawn.review.revision], [true, revision + 1]);
  assert.not.match(reachable(author), /(NOTE|EDIT)-SECRET/);
  for (const repo of [author, reviewer]) {
    assert.not.ok((await sync(repo)).error);
    const { notes, review } = await showReview(repo.options);
    assert.equal(
      [notes.map(({ body, status }) => `${body} ${status}`).sort(), review?.revision],
      [["first open", "later open"], revision + 1],
    );
  }
  assert.not.match(server.sh("git cat-file --batch-all-objects --batch"), "SECRET");
});

test("a note that a plain push sent is hidden everywhere, and replies to it stay", async () => {
  const { author, reviewer } = await sharedReview();
  const id = await idOf(note(author, "SECRET"));
  author.sh("git push -q origin 'refs/reviews/*'");
  await sync(reviewer);
  await replyToNote(id, "answer", reviewer.options);
  assert.is(reviewer.failure(`withdraw ${id}`), "3 invalid_input");
  assert.match(reviewer.json(`withdraw ${id}`).error.message, /only its author can$/);
  assert.match(author.sh(`git review withdraw ${id}`), "its text is still in the history");
  for (const repo of [author, reviewer, author]) await sync(repo);
  const edited = await editNote(id, { body: "x" }, author.options).catch(({ message }) => message);
  assert.is(edited, "that note was withdrawn");
  for (const repo of [author, reviewer, author.clone("Reader")]) {
    await sync(repo);
    const views = await Promise.all(
      [showReview, reviewLog, reviewStatus].map((it) => it(repo.options)),
    );
    assert.not.match(JSON.stringify(views), "SECRET");
    assert.match(JSON.stringify(views[0]), /"answer"/);
  }
});

test("an unsent reply and an unsent edit of a sent note are erased", async () => {
  const { author, first } = await sharedReview();
  await replyToNote(first, "SECRET", author.options);
  const reply = (await showReview(author.options)).notes[0].replies[0].id;
  await editNote(first, { body: "SECRET too" }, author.options);
  const { notes, erased } = await withdrawComments([reply, first], author.options);
  assert.equal(
    [notes.map((it) => it.erased), erased, await bodies(author)],
    [[true, false], false, []],
  );
  assert.not.match(reachable(author), "SECRET");
});

test("an agent's reply outlasts the erased note, in an export too, and the review can close", async () => {
  const { author, reviewer } = await sharedReview();
  const id = await idOf(note(author, "SECRET", {}, { key: "k" }));
  await replyToNote(id, "answer", { ...author.options, provenance: "agent" });
  author.sh("git remote set-url origin ../nowhere.git");
  assert.match(author.sh(`git review withdraw ${id}`), /could not ask origin[^]*erased it/);
  await closeReview({ ...author.options, force: true });
  author.sh("git review export --format review -o ../bundle.json");
  assert.not.match(
    reviewer.sh("git review import ../bundle.json") + author.read("../bundle.json"),
    /warning|SECRET/,
  );
  for (const repo of [author, reviewer]) {
    const { notes, review } = await showReview(repo.options);
    const thread = notes.find((it) => it.id === id);
    assert.equal(
      [thread?.withdrawn, thread?.replies[0].body, review?.state],
      [true, "answer", "closed"],
    );
  }
});

test("a note that was posted to a forge is not called unsent or erased", async () => {
  const { repo } = await withPullRequest();
  const id = await idOf(note(repo, "SECRET", {}, { path: "a.ts", start: 20 }));
  await post(repo);
  await editNote(id, { body: "Open" }, { ...repo.options, onWarning: assert.unreachable });
  assert.equal((await withdrawComments([id], repo.options)).notes, [
    { id, changed: true, erased: false, posted: true },
  ]);
});

test.run();

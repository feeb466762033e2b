import { test } from "uvu";
import * as assert from "uvu/assert";
import * as review from "../../lib/index.ts";
import { topicRepo } from "../support/sandbox.ts";
import { note, sync } from "../support/sharing.ts";

const REVIEWER = { name: "Reviewer", email: "reviewer@example.com" };
const as = (repo, author = REVIEWER) => ({ ...repo.options, author });
const inbox = async (options) =>
  (await review.readInbox(options)).reviews.map(
    ({ group, reasons }) => `${group}: ${reasons.map(({ message }) => message).join(", ")}`,
  );

test("the turn passes back and forth, until the change is ready and has landed", async () => {
  const repo = topicRepo();
  const turns = async () => [...(await inbox(repo.options)), ...(await inbox(as(repo)))];
  await review.requestReview(["Reviewer <reviewer@example.com>"], repo.options);
  assert.equal(await turns(), [
    "others: waiting for Reviewer",
    "you: requested by Author, 1 file to read",
  ]);
  await review.markViewed(["a.ts"], as(repo));
  const { id } = (await note(repo, "Why?", as(repo), { path: "a.ts", start: 3 })).notes[0];
  assert.equal(await turns(), ["you: 1 note to answer", "others: waiting for the author"]);
  await review.giveVerdict("request-changes", as(repo));
  assert.is((await turns())[0], "you: changes requested by Reviewer, 1 note to answer");
  repo.prepend("a.ts", 2).commit();
  await review.replyToNote(id, "Done", repo.options);
  assert.equal(await turns(), [
    "others: waiting for a review",
    "you: 1 file to read again, 1 reply",
  ]);
  await review.decideNotes("resolve", [id], as(repo));
  await review.giveVerdict("approve", as(repo));
  assert.equal(await turns(), ["ready: approved by Reviewer", "ready: approved by Reviewer"]);
  const [listed] = (await review.listReviews({ ...repo.options, by: "auth", reviewer: "rev" }))
    .reviews;
  assert.equal([listed.author.name, listed.verdicts[0].state], ["Author", "standing"]);
  assert.equal((await review.listReviews({ ...repo.options, by: "reviewer" })).reviews, []);
  repo.sh("git switch -q main; git merge -q --squash topic; git commit -qm Squash");
  assert.equal(await inbox(repo.options), ["landed: landed, and still open"]);
  assert.match(
    repo.sh("git review"),
    "1 review is open elsewhere. See what awaits you with: git review inbox",
  );
});

test("a mention calls a person until they answer, and not once it is withdrawn", async () => {
  const repo = topicRepo();
  const { id } = (await note(repo, "@reviewer, is this right?")).notes[0];
  assert.equal(await inbox(as(repo)), ["you: mentioned by Author"]);
  assert.equal(await inbox(as(repo, { name: "Review", email: "review@example.com" })), []);
  await review.replyToNote(id, "Yes", as(repo));
  const again = (await note(repo, "And this, @Reviewer?")).notes[0];
  assert.equal(await inbox(as(repo)), ["you: mentioned by Author"]);
  await review.withdrawComments([again.id], repo.options);
  assert.equal(await inbox(as(repo)), ["others: waiting for the author"]);
});

test("a reviewer whose branch lags behind is called back by a force-push", async () => {
  const author = topicRepo().publish();
  const reviewer = author.clone("Reviewer");
  await review.giveVerdict("approve", reviewer.options);
  await sync(reviewer);
  author.prepend("a.ts", 1).amend();
  author.sh("git push -qf");
  await sync(author);
  await review.refreshReview(author.options);
  await sync(author);
  await sync(reviewer);
  assert.match((await inbox(reviewer.options))[0], /^you: changed since your approval/);
  reviewer.sh("git fetch -q");
  assert.equal(await inbox(reviewer.options), ["you: changed since your approval"]);
  assert.is((await review.listReviews(reviewer.options)).reviews[0].verdicts[0].state, "lapsed");
});

test("request suggests owners and writers, follows the mailmap, and can be taken back", async () => {
  const repo = topicRepo();
  repo.write("CODEOWNERS", "a.ts owner@example.com\n");
  repo.write(".mailmap", "Reviewer <reviewer@example.com> <old@example.com>\n");
  repo.sh("git add -A; git commit -q --amend --no-edit --author 'Former <old@example.com>'");
  repo.sh("git branch -f main; git switch -qc next");
  repo.edit("a.ts", (text) => text.replace(", 7)", ", 77)")).commit();
  assert.is(
    repo.transcript(
      "git review request",
      "git review request former",
      "git review request rev --remove",
    ),
    `$ git review request
You could ask
  owner@example.com                owns 1 changed file
  Reviewer <reviewer@example.com>  wrote 1 line here
Ask with: git review request PERSON
$ git review request former
Asked Reviewer <reviewer@example.com> for a review
$ git review request rev --remove
No longer asking Reviewer <reviewer@example.com>
`,
  );
  const former = as(repo, { name: "Former", email: "old@example.com" });
  assert.equal(await inbox(former), []);
  await review.requestReview(["reviewer"], repo.options);
  assert.equal(await inbox(former), ["you: requested by Author, 1 file to read"]);
  assert.not((await review.requestReview(["reviewer"], repo.options)).people[0].changed);
});

test.run();

import { test } from "uvu";
import * as assert from "uvu/assert";
import { waitForReview } from "../../lib/actions/wait.ts";
import { addNote, addNotes, closeReview, deleteReview, syncReviews } from "../../lib/index.ts";
import { topicRepo } from "../support/sandbox.ts";

const add = async (repo, body) => (await addNote({ body }, repo.options)).review.revision;
const bodies = ({ events }) => events.map(({ type, body }) => body ?? type);

/** Resolves once the wait has read the refs, so that what comes next can only reach it as a change. */
function waiting(repo, revision, options = {}) {
  return new Promise<{ outcome }>((resolve) => {
    let opened = 0;
    const onOpen = () => ++opened === 2 && resolve({ outcome });
    const outcome = waitForReview(revision, {
      ...repo.options,
      timeout: 60,
      onOpen,
      ...options,
    }).catch((error) => error);
  });
}

test("a wait ends with the first write, before which there was no review", async () => {
  const repo = topicRepo();
  const waited = repo.start("git review wait --revision 0 --timeout 60 --json");
  const revision = await add(repo, "First");
  const news = JSON.parse((await waited).stdout);
  assert.equal([news.review.revision, bodies(news)], [revision, ["start", "version", "First"]]);
});

test("a wait sleeps through other reviews' writes, and hears of a close", async () => {
  const repo = topicRepo();
  const { outcome } = await waiting(repo, await add(repo, "Old"));
  await add(repo, "New");
  assert.equal(bodies(await outcome), ["New"]);
  const later = await waiting(repo, 4);
  await addNote({ body: "Elsewhere" }, { ...repo.options, review: "main" });
  await closeReview(repo.options);
  const { review, events } = await later.outcome;
  assert.equal([review.state, bodies({ events })], ["closed", ["close"]]);
});

test("a fetched event is the news, though it sorts before those that were seen", async () => {
  const repo = topicRepo().publish();
  await add(repo, "Shared");
  await syncReviews(repo.options);
  const reviewer = repo.clone("Reviewer");
  await syncReviews(reviewer.options);
  await add(reviewer, "Theirs");
  await syncReviews(reviewer.options);
  await add(repo, "Mine");
  const revision = await add(repo, "Mine again");
  const { outcome } = await waiting(repo, revision);
  repo.sh("git fetch -q origin '+refs/reviews/*:refs/remote-reviews/origin/*'");
  assert.equal(bodies(await outcome), ["Theirs"]);
  await add(repo, "After");
  assert.equal(bodies(await waitForReview(revision, repo.options)), ["Theirs", "After"]);
  await syncReviews(repo.options);
  await syncReviews(reviewer.options);
  assert.equal(bodies(await waitForReview(4, reviewer.options)), ["Mine", "Mine again", "After"]);
});

test("a wait ends when its review is deleted, or its caller gives up", async () => {
  const repo = topicRepo();
  const revision = await add(repo, "Old");
  const caller = new AbortController();
  const cancelled = await waiting(repo, revision, { signal: caller.signal });
  const orphaned = await waiting(repo, revision);
  caller.abort();
  assert.is((await cancelled.outcome).code, "cancelled");
  await deleteReview(repo.options);
  assert.is((await orphaned.outcome).code, "review_not_found");
});

test("events past the budget are counted", async () => {
  const repo = topicRepo();
  await addNotes(
    Array.from({ length: 50 }, (_, at) => ({ body: `Note ${at}` })),
    repo.options,
  );
  const printed = repo.sh("git review wait --revision 2 --max-bytes 2000 --json");
  const { events, omitted } = JSON.parse(printed);
  assert.equal(
    [printed.length <= 2000, events[0].body, events.length + omitted],
    [true, "Note 0", 50],
  );
});

test("a person is told what is new, or why not", () => {
  const repo = topicRepo();
  repo.sh(`git review resolve ${repo.add("")} -m Done --provenance agent --producer fixer`);
  const expected = `$ git review wait --revision 2
Review ${repo.json("show").review.id} is at revision 4
note      <1>  Author: Why?
resolve?  <1>  Author [agent: fixer]: Done
$ git review wait --revision 4 --timeout 0.1
error: the review did not get past revision 4 in 0.1 s
hint: wait again; what others write arrives only with a fetch or \`git review sync\`
[1]
$ git review wait
error: wait needs --revision
hint: give the one that \`git review context\` or your last write printed
[2]
$ git review wait --revision 4 --timeout soon
error: --timeout takes a number of seconds, not 'soon'
hint: write it as 30 or 0.5
[2]
`;
  const lines = [...expected.matchAll(/^\$ (.*)/gm)].map(([, line]) => line);
  assert.fixture(repo.transcript(...lines), expected);
});

test.run();

import { test } from "uvu";
import * as assert from "uvu/assert";
import { EventEmitter, once } from "node:events";
import { addNote, deleteReview } from "../../../lib/index.ts";
import { watchReviews } from "../../../lib/io/store/watch.ts";
import { emptyRepo, topicRepo } from "../../support/sandbox.ts";

/** Each step must be heard of before the next is taken. */
async function hears(repo, ...steps) {
  const changes = new EventEmitter();
  const stop = await watchReviews(repo.options, () => changes.emit("change"));
  try {
    for (const [at, step] of steps.entries()) {
      const heard = once(changes, "change", { signal: AbortSignal.timeout(60_000) });
      await step();
      await heard.catch(() => assert.unreachable(`step ${at + 1} went unheard`));
    }
  } finally {
    stop();
  }
}

const note = (repo) => () => addNote({ body: "Why?" }, repo.options);

// Git has had reftable since 2.45.
const REF_FORMATS = ["", "--ref-format=reftable"].filter(
  (format) => emptyRepo().run(`git init -q ${format} ../other`).status === 0,
);

for (const format of REF_FORMATS) {
  test(`a write is heard before its folders exist, and after git has packed them ${format}`, () => {
    const repo = topicRepo(format);
    const pack = () => repo.sh("git pack-refs --all --prune");
    const packedNote = () => (pack(), note(repo)());
    const packedDeletion = () => (pack(), deleteReview(repo.options));
    return hears(repo, note(repo), note(repo), packedNote, packedDeletion, note(repo));
  });
}

test("a fetch is heard in a linked work tree", async () => {
  const repo = topicRepo().publish();
  const reviewer = repo.clone("Reviewer");
  repo.sh("git worktree add -q ../linked main");
  const fetched = async () => {
    await note(reviewer)();
    reviewer.sh("git push -q origin 'refs/reviews/*'");
    repo.sh("git fetch -q origin '+refs/reviews/*:refs/remote-reviews/origin/*'");
  };
  await hears(repo.at("../linked"), fetched, fetched);
});

test.run();

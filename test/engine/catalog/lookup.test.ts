// With many reviews, only those are read that the saved lookup names. Each answer is asked for twice: as the
// lookup is made, and from its file.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { addNote } from "../../../lib/actions/add.ts";
import { showReview } from "../../../lib/actions/show.ts";
import { startReview } from "../../../lib/actions/start.ts";
import { CACHED_FROM } from "../../../lib/engine/catalog/index-reviews.ts";
import { lookUp } from "../../../lib/engine/catalog/lookup.ts";
import { withRepository } from "../../../lib/io/git/repository.ts";
import {
  against,
  approve,
  as,
  policyRepo,
  putLines,
  requestChanges,
  stampOf,
} from "../../support/gate.ts";

function crowded(settings) {
  const repo = policyRepo(settings);
  const file = (path, value) => {
    const data = `${JSON.stringify(value)}\n`;
    return `M 100644 inline ${path}\ndata ${data.length}\n${data}\n`;
  };
  const reviews = Array.from({ length: CACHED_FROM }, (_, at) => {
    const [id, source] = [`other-${at}`, { kind: "branch", branch: `other-${at}` }];
    return [
      `commit refs/reviews/${id}/other\ncommitter Other <other@example.com> 1 +0000\ndata 0\n`,
      file("review.json", { format: 1, id }),
      file("events/all.jsonl", { type: "start", parents: [], ...stampOf("Other"), source }),
    ].join("");
  });
  repo.sh("git -c fastimport.unpackLimit=0 fast-import --quiet", reviews.join(""));
  return repo;
}

async function twice(ask, expected) {
  assert.equal([await ask(), await ask()], [expected, expected]);
}

test("a detached HEAD finds its review by the branch, a recorded head or an earlier commit", async () => {
  const repo = crowded("");
  repo.write("c.ts", "more\n").commit("More");
  const { review } = await addNote({ body: "Why?" }, repo.options);
  repo.sh("git tag recorded");
  repo.write("d.ts", "later\n").commit("Later");
  const found = async () => (await showReview(repo.options)).review.id;
  for (const step of [
    "git switch -q --detach topic",
    "git switch -q --detach recorded; git branch -qD topic",
    "git switch -q --detach recorded~",
  ]) {
    repo.sh(step);
    await twice(found, review.id);
  }
});

test("a review that is refused or unreadable is never ruled out", async () => {
  const repo = crowded("");
  putLines(repo, "other-1", [], "newer", 2);
  putLines(repo, "empty", []);
  const left = () => withRepository(repo.options, (opened) => lookUp(opened, () => false));
  await twice(async () => (await left()).sort(), ["empty", "other-1"]);
  assert.match(repo.read(".git/review-lookup"), "other-2");
});

test("the gate finds an objection under another name, and sees that it was lifted", async () => {
  const repo = crowded("");
  await twice(() => against(repo), "");
  await addNote({ body: "Unsafe", severity: "critical" }, as(repo, "Reviewer"));
  await requestChanges(repo);
  repo.sh("git switch -q -c copy main; git merge -q --squash topic; git commit -qm 'Other words'");
  await twice(() => against(repo), "open_notes changes_requested");
  await approve(repo);
  repo.sh("git switch -q -c third main; git merge -q --squash topic; git commit -qm Again");
  await twice(() => against(repo), "open_notes");
});

test("the gate finds the approvals of a stack's parts, and of that stack squashed", async () => {
  const repo = crowded("approvals = 1");
  repo.sh("git switch -q -c child");
  repo.write("c.ts", "child\n").commit("Child");
  await startReview({ ...repo.options, base: "topic" });
  await approve(repo);
  await twice(() => against(repo), "too_few_approvals");
  await approve(repo, "Second", { review: "topic" });
  await twice(() => against(repo), "");
  for (const branch of ["topic", "child"]) {
    repo.sh(`git tag old-${branch} ${branch}; git switch -q --detach main`);
    repo.sh(`git merge -q --squash ${branch}; git commit -qm Squashed; git branch -qD ${branch}`);
    await twice(() => against(repo), "");
  }
});

test.run();

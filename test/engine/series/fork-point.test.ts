import { test } from "uvu";
import * as assert from "uvu/assert";
import { diffReview } from "../../../lib/actions/diff.ts";
import { startReview } from "../../../lib/actions/start.ts";
import { topicRepo } from "../../support/sandbox.ts";
import { sync } from "../../support/sharing.ts";

const filesOf = async (repo, options = {}) =>
  (await diffReview({ ...repo.options, review: "above", ...options })).files.map((it) => it.path);

/** `topic` adds a.ts and then b.ts, and `above` adds c.ts. It ends on `topic`. */
async function stack() {
  const repo = topicRepo().write("b.ts", "b\n").commit();
  await startReview(repo.options);
  repo.sh("git switch -qc above");
  await startReview({ ...repo.write("c.ts", "c\n").commit().options, base: "topic" });
  repo.sh("git switch -q topic");
  return repo;
}

test("a review keeps to its own commits when only the branch below is rewritten, in any clone", async () => {
  const repo = (await stack()).publish();
  repo.write("b.ts", "amended\n").amend();
  repo.sh("git push -qf");
  const warnings = [];
  assert.equal(await filesOf(repo, { onWarning: (it) => warnings.push(it) }), ["c.ts"]);
  assert.match(
    warnings.join(),
    "above still has earlier commits of topic, which would land with it",
  );
  await sync(repo);
  const clone = repo.clone("Reviewer", "-b main");
  await sync(clone);
  assert.equal(await filesOf(clone), ["c.ts"]);
});

test("the reflog knows a tip that no version has", async () => {
  const repo = await stack();
  repo.write("d.ts", "d\n").commit().sh("git rebase -q topic above; git switch -q topic");
  repo.write("d.ts", "amended\n").amend();
  assert.equal(await filesOf(repo), ["c.ts"]);
});

test("commits that the branch below gives up, or only borrowed, are the review's own", async () => {
  const repo = await stack();
  repo.sh("git reset -q --hard HEAD^");
  assert.equal(await filesOf(repo), ["b.ts", "c.ts"]);
  repo.sh("git switch -q above");
  repo.write("e.ts", "e\n").commit().add("e.ts");
  repo.sh("git switch -q topic; git reset -q --hard above^; git reset -q --hard above~3");
  repo.write("f.ts", "f\n").commit();
  assert.equal(await filesOf(repo), ["b.ts", "c.ts", "e.ts"]);
});

test.run();

import { test } from "uvu";
import * as assert from "uvu/assert";
import { topicRepo } from "../../support/sandbox.ts";

async function storedByAll(repo, places, count, meanwhile) {
  const background = repo.start(`while [ ! -e ../done ]; do ${meanwhile}; done`);
  const runs = await Promise.all(
    Array.from({ length: count }, (_, at) =>
      places[at % places.length].start(
        `git review add a.ts:${at + 1} -m ${at} --review topic --json`,
      ),
    ),
  );
  repo.write("../done", "");
  await background;
  assert.equal(
    runs.filter(({ status, stderr }) => status !== 0 || stderr !== ""),
    [],
  );
  const stored = new Set(repo.notes().map(({ id }) => id));
  assert.equal(
    runs.filter(({ stdout }) => !stored.has(JSON.parse(stdout).notes[0].id)),
    [],
  );
  repo.sh("git fsck --strict");
  return stored.size;
}

test("32 writers in linked work trees are all stored, during fetches and git gc", async () => {
  const repo = topicRepo().publish();
  repo.clone("Reviewer").sh("git review add -m theirs; git review sync");
  repo.sh("git review setup; git worktree add -q -b other ../linked main");
  assert.is(
    await storedByAll(
      repo,
      [repo, repo.at("../linked")],
      32,
      "git fetch -q --prune || :; git gc -q || :",
    ),
    33,
  );
});

test("writers are all stored though the lock keeps vanishing", async () => {
  const repo = topicRepo();
  assert.is(
    await storedByAll(repo, [repo], 10, "rmdir .git/review.lock 2>/dev/null || :; sleep 0.01"),
    10,
  );
});

test("of writers that hold the same revision, exactly one gets through", async () => {
  const repo = topicRepo();
  const runs = await Promise.all(
    [1, 2, 3, 4, 5].map((at) => repo.start(`git review add -m ${at} --revision 0`)),
  );
  assert.equal(
    runs.map(({ status }) => status).sort((a, b) => a - b),
    [0, 6, 6, 6, 6],
  );
});

test.run();

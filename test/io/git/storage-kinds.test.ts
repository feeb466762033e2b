import { test } from "uvu";
import * as assert from "uvu/assert";
import { spawnSync } from "node:child_process";
import { delimiter } from "node:path";
import { testIf } from "../../support/needs.ts";
import { emptyRepo, source, topicRepo } from "../../support/sandbox.ts";

// NEWER_TOOLS names a folder with a git of 2.45 or later and a Node of 22 or later, if PATH's are older.
const newer = { PATH: [process.env.NEWER_TOOLS, process.env.PATH].filter(Boolean).join(delimiter) };
const versionOf = (program) =>
  (
    spawnSync(program, ["--version"], { env: newer, encoding: "utf8" }).stdout.match(/\d+/g) ?? []
  ).map(Number);
const withNewerTools = (repo) =>
  repo.at(".", { PATH: [repo.env.PATH.split(delimiter)[0], newer.PATH].join(delimiter) });

function playStory(repo) {
  repo.publish().sh("git review setup");
  const id = repo.add("a.ts:20");
  assert.is(repo.prepend("a.ts", 2).amend(), "git review: 1 note moved\n");
  repo.sh("git push -qf; git review sync");
  repo.clone("Reviewer").sh(`git review sync; git review reply ${id} -m Yes; git review sync`);
  repo.sh("git gc -q; git fetch -q; git fsck --strict");
  assert.equal([repo.places(), repo.notes()[0].replies.length], [["moved a.ts:22"], 1]);
}

const [gitMajor, gitMinor] = versionOf("git");
testIf(gitMajor > 2 || gitMinor >= 45, "git 2.45")(
  "reftable repositories take the whole story, and writers at once",
  async () => {
    const repo = withNewerTools(topicRepo());
    repo.sh(
      "git init -q -b main --ref-format=reftable ../table; git -C ../table fetch -qu ../repo 'refs/heads/*:refs/heads/*'; git -C ../table switch -qf topic",
    );
    const table = repo.at("../table");
    playStory(table);
    const runs = await Promise.all(
      [1, 2, 3, 4, 5, 6].map((line) => table.start(`git review add a.ts:${line} -m x`)),
    );
    assert.equal([runs.filter(({ status }) => status !== 0), table.notes().length], [[], 7]);
  },
);

testIf(versionOf("node")[0] >= 22, "Node 22")("Node 22 takes the whole story", () =>
  playStory(withNewerTools(topicRepo())),
);

test("a sparse checkout shows and takes notes on files that are not on disk", () => {
  const repo = topicRepo()
    .write("far/b.ts", source(9, 2))
    .write("near/c.ts", source(9, 3))
    .commit();
  repo.add("far/b.ts:4");
  repo.sh("git sparse-checkout set --sparse-index near; test ! -e far");
  repo.prepend("near/c.ts", 1).add("near/c.ts:1");
  repo.add("far/b.ts:5");
  assert.equal(repo.places(), ["exact far/b.ts:4", "exact near/c.ts:1", "exact far/b.ts:5"]);
});

function fetchesToShow(files) {
  const repo = topicRepo();
  const paths = Array.from({ length: files }, (_, at) => `lib/${at}.ts`);
  paths.forEach((path, at) => repo.write(path, source(9, at + 2)));
  repo.commit().json(
    "add --batch -",
    paths.map((path) => ({ path, start: 5, body: "x".repeat(20_000) })),
  );
  for (const path of paths) repo.prepend(path, 1);
  repo.amend();
  repo.publish().sh("git review sync; git -C ../origin.git config uploadpack.allowFilter true");
  const partial = repo.clone("Reviewer", "--filter=blob:none");
  partial.sh("git review setup; git fetch -q");
  const traced = partial.at(".", { GIT_TRACE: `${repo.env.HOME}/trace` });
  assert.equal(
    traced.places("--review topic"),
    paths.map((path) => `moved ${path}:6`),
  );
  partial.sh("git review add lib/0.ts:1 -m mine --review topic; git review sync");
  return repo.read("../trace").match(/built-in: git upload-pack/g)?.length;
}

test("a partial clone asks its remote no more often for many files than for few", () => {
  assert.is(fetchesToShow(30), fetchesToShow(2));
});

test("the number of git processes does not grow with notes, files or reviews", () => {
  const processes = (size) => {
    const repo = emptyRepo().commit();
    for (let at = 0; at < size; at++)
      repo.sh(`git branch other-${at}; git review add --review other-${at} -m x`);
    repo.sh("git switch -q -c topic");
    const paths = Array.from({ length: 5 * size }, (_, at) => `lib/${at}/a.ts`);
    paths.forEach((path, at) => repo.write(path, source(9, at)));
    repo.commit().json(
      "add --batch -",
      paths.map((path) => ({ path, start: 5, body: "x" })),
    );
    for (const path of paths) repo.prepend(path, 1);
    repo
      .at(".", { GIT_TRACE: `${repo.env.HOME}/trace` })
      .sh("git review show; git review add lib/0/a.ts:2 -m x; git review list; git review");
    return repo.read("../trace").match(/built-in: git/g)?.length;
  };
  assert.is(processes(6), processes(2));
});

test.run();

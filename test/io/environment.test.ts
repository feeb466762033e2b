import { test } from "uvu";
import * as assert from "uvu/assert";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { STAND_INS } from "../../.build/stand-ins.ts";
import { post } from "../support/forge/review.ts";
import { withPullRequest } from "../support/github/server.ts";
import { PROJECT, testIf } from "../support/needs.ts";
import { topicRepo } from "../support/sandbox.ts";

test("a damaged code cache is passed over, and made again", () => {
  const repo = topicRepo();
  const cache = join(repo.env.HOME, "cache");
  const own = repo.at(".", { XDG_CACHE_HOME: cache });
  const shown = own.sh("git review show");
  const file = join(cache, "git-review", readdirSync(join(cache, "git-review"))[0]);
  const damaged = readFileSync(file).fill(0, 8192, 12_288);
  writeFileSync(file, damaged);
  assert.is(own.sh("git review show"), shown);
  assert.not.ok(readFileSync(file).equals(damaged));
});

test("each direct dependency with a stand-in is pinned, and nothing else has its hashing replaced", () => {
  const { dependencies } = JSON.parse(readFileSync(join(PROJECT, "package.json"), "utf8"));
  const direct = Object.keys(STAND_INS).filter((name) => name in dependencies);
  assert.equal(
    direct.map((name) => dependencies[name]),
    direct.map((name) => STAND_INS[name].version),
  );
  assert.equal(
    direct.filter((name) => STAND_INS[name].expressions),
    ["isomorphic-git"],
  );
});

test("a git at the root of the work tree is never run", () => {
  const repo = topicRepo()
    .write("git", '#!/bin/sh\ntouch "$HOME/ran"\n', 0o755)
    .write("sub/file", "x\n");
  repo.at("sub", { PATH: `.:${repo.env.PATH}` }).sh("git-review add file:1 -m Why");
  assert.not.ok(existsSync(join(repo.env.HOME, "ran")));
});

test("setup works under GIT_LITERAL_PATHSPECS with hooks in the work tree", () => {
  const repo = topicRepo();
  repo.sh("git config core.hooksPath .hooks");
  assert.is(repo.at(".", { GIT_LITERAL_PATHSPECS: "1" }).json("setup").hook.outcome, "installed");
});

test("a decomposed name finds its file where git composes names", () => {
  const repo = topicRepo().write("caf\u00e9.ts", "one\n").commit();
  repo.sh("git config core.precomposeUnicode true");
  repo.add("cafe\u0301.ts:1");
  repo.json("add --batch -", [{ path: "cafe\u0301.ts", start: 1, body: "Too" }]);
  assert.equal(repo.places(), ["exact caf\u00e9.ts:1", "exact caf\u00e9.ts:1"]);
});

test("this clone's own files follow core.sharedRepository", async () => {
  const { repo } = await withPullRequest();
  repo.sh(
    "git config core.sharedRepository group; umask 077; git review add a.ts:3 -m Why; git review export --format leanreview",
  );
  await post(repo);
  for (const name of ["review-posts", "review-exchanges"]) {
    const folder = join(repo.cwd, ".git", name);
    assert.is(statSync(folder).mode & 0o2070, 0o2070, name);
    assert.is(statSync(join(folder, readdirSync(folder)[0])).mode & 0o060, 0o060, name);
  }
});

test("list gives the time of the latest event, not of the deepest", () => {
  const repo = topicRepo();
  repo.add("a.ts:1");
  const { createdAt } = repo.notes()[0];
  const exported = repo.json("export --format leanreview");
  exported.comments.push({
    ...exported.comments[0],
    id: "old",
    body: "Old",
    at: "2001-01-01T00:00:00Z",
  });
  repo.json("import -", exported);
  assert.is(repo.json("log").events.at(-1).at, "2001-01-01T00:00:00Z");
  assert.is(repo.json("list").reviews[0].updatedAt, createdAt);
});

testIf(process.env.NEWER_TOOLS, "a newer git")(
  "a hook that is set up in git's settings runs, and doctor sees it",
  () => {
    const plain = topicRepo();
    const repo = plain.at(".", { PATH: `${process.env.NEWER_TOOLS}:${plain.env.PATH}` });
    repo.sh(
      "git config hook.review.event post-rewrite; git config hook.review.command 'git rv after-rewrite'",
    );
    repo.add("a.ts:20");
    assert.is(repo.prepend("a.ts", 1).amend(), "git review: 1 note moved\n");
    assert.is(repo.json("doctor").findings[0].fix, null);
  },
);

test.run();

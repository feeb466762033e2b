import { test } from "uvu";
import * as assert from "uvu/assert";
import { dirname } from "node:path";
import { findProgram } from "../../support/needs.ts";
import { source, topicRepo } from "../../support/sandbox.ts";

function noted() {
  const repo = topicRepo();
  repo.add("a.ts:20");
  return repo;
}

test("the hook prints one line, and only when a note's place changed", () => {
  const repo = noted();
  repo.add("a.ts:40");
  repo.sh("git review setup");
  assert.is(repo.write("b.ts", "new\n").amend(), "");
  assert.is(
    repo.write("a.ts", source(30)).prepend("a.ts", 1).amend(),
    "git review: 1 note moved, 1 note is unplaced now (see `git review show`)\n",
  );
  assert.is(repo.json("refresh").changed, false);
});

const SAVES_INPUT = '#!/bin/sh\ncat >"$HOME/$(basename "$0")-$1"\n';
const OLD_HOOKS = {
  "a shell script": (repo) => repo.write(".git/hooks/post-rewrite", SAVES_INPUT, 0o755),
  "a Node script": (repo) =>
    repo.write(
      ".git/hooks/post-rewrite",
      "#!/usr/bin/env node\nconst fs = require('fs');\nfs.writeFileSync(`${process.env.HOME}/post-rewrite-${process.argv[2]}`, fs.readFileSync(0));\n",
      0o755,
    ),
  "a link to a tracked script": (repo) =>
    repo
      .write("tools/hook", SAVES_INPUT, 0o755)
      .commit()
      .sh("ln -s ../../tools/hook .git/hooks/post-rewrite"),
};

for (const [name, install] of Object.entries(OLD_HOOKS)) {
  test(`${name} that was the hook still gets its input, and --remove restores it`, () => {
    const repo = noted().publish();
    install(repo);
    const state = () =>
      repo.sh("ls -AF .git/hooks; cat .git/hooks/post-rewrite .git/config; git status --short");
    const before = state();
    repo.sh("git review setup; git review setup");
    assert.is(repo.prepend("a.ts", 1).amend(), "git review: 1 note moved\n");
    assert.match(repo.read("../post-rewrite-amend"), /^\w{40} \w{40}\n$/);
    repo.sh("git review setup --remove");
    assert.is(state(), before);
  });
}

test("a folder that a hook manager generates gets the hook, with a word of warning", () => {
  const repo = noted()
    .write(".husky/_/.gitignore", "*\n")
    .write(".husky/_/post-rewrite", SAVES_INPUT, 0o755);
  assert.match(repo.sh("git config core.hooksPath .husky/_; git review setup"), "regenerates");
  assert.is(repo.prepend("a.ts", 1).amend(), "git review: 1 note moved\n");
  repo.write(".husky/_/post-rewrite", SAVES_INPUT);
  assert.match(repo.sh("git review doctor"), "hook is not installed");
});

for (const folder of [".githooks", "../everyones-hooks"]) {
  test(`the hooks in ${folder} are changed only when asked`, () => {
    const repo = noted().write(`${folder}/post-rewrite`, SAVES_INPUT, 0o755).commit();
    assert.match(repo.sh(`git config core.hooksPath ${folder}; git review setup`), "will not run");
    assert.is(repo.read(`${folder}/post-rewrite`), SAVES_INPUT);
    repo.sh("git review setup --force");
    assert.is(repo.prepend("a.ts", 1).amend(), "git review: 1 note moved\n");
  });
}

test("with the tool gone from PATH, amend and rebase are silent", () => {
  const repo = noted();
  repo.sh("git review setup");
  repo.sh(`mkdir ../only-git; ln -s ${findProgram("git")} ${findProgram("sh")} ../only-git`);
  const without = repo.at(".", { PATH: `${dirname(repo.cwd)}/only-git` });
  assert.is(without.prepend("a.ts", 1).amend() + without.sh("git rebase -qf main"), "");
});

test("Node is not started in a repository without reviews", () => {
  const repo = topicRepo().write("../fake/git-rv", "#!/bin/sh\necho started; exit 1\n", 0o755);
  repo.sh("git review setup");
  const watched = repo.at(".", { PATH: `${repo.env.HOME}/fake:${repo.env.PATH}` });
  assert.is(watched.amend(), "");
  repo.add("a.ts:1");
  assert.is(watched.prepend("a.ts", 1).amend(), "started\n");
});

test("a reviewer's amend is recorded, and one on a branch without a review lists no reviews", () => {
  const author = noted().publish();
  author.sh("git review sync");
  const repo = author.clone("Reviewer");
  repo.sh("git review setup; git fetch -q");
  assert.is(repo.prepend("a.ts", 1).amend(), "git review: 1 note moved\n");
  repo.sh("git switch -q -c other origin/main");
  repo.write("b.ts", "new\n").commit();
  const trace = repo.sh("GIT_TRACE=$HOME/trace git commit -q --amend -m Other; cat ../trace");
  const listings = trace.match(/for-each-ref.*objectname.*/g);
  assert.equal(
    listings.map((line) => line.match(/refs\/.*/)[0]),
    ["refs/heads refs/remotes"],
  );
});

test("a rebase with --update-refs refreshes every branch that it moved", () => {
  const repo = noted();
  repo.sh("git review setup; git switch -q -c stacked");
  repo.write("b.ts", "b\n").commit().sh("git switch -q main");
  repo
    .write("upstream.txt", "new\n")
    .commit()
    .sh("git switch -q stacked; git rebase -q --update-refs main");
  const { versions } = repo.json("show --review topic").review;
  assert.equal([versions.length, versions[1].head], [2, repo.sh("git rev-parse topic").trim()]);
  assert.is(repo.json("list").reviews.length, 1);
});

test("doctor names a clash with another git-review", () => {
  const repo = topicRepo().write("../gerrit/git-review", "#!/bin/sh\n", 0o755);
  assert.match(
    repo.sh('PATH="$HOME/gerrit:$PATH" git rv doctor'),
    /runs another program.*\n.*use `git rv`/,
  );
});

test.run();

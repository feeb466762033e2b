import { test } from "uvu";
import * as assert from "uvu/assert";
import { truncateSync } from "node:fs";
import { emptyRepo, source, topicRepo } from "../../support/sandbox.ts";

test("no diff setting changes a result, and no diff program is run", () => {
  const play = (configure) => {
    const repo = emptyRepo().write("a.ts", source().replace("\n", "\n\n")).commit();
    repo.sh("git switch -q -c topic");
    repo.edit("a.ts", (text) => text.replace(", 3)", ", 33)")).commit();
    const set = configure(repo);
    set.add("a.ts:4");
    set.prepend("a.ts", 2).add("a.ts:7");
    set.sh("git review refresh; test ! -e ../ran");
    return [set.places(), set.notes().map(({ anchor }) => anchor.origin.hunkFingerprint)];
  };
  const plain = play((repo) => repo);
  assert.equal(plain[0], ["moved a.ts:6", "exact a.ts:7"]);
  assert.match(plain[1].join(), /^\w{64},\w{64}$/);
  const configured = play((repo) => {
    const script = `${repo.env.HOME}/script`;
    repo
      .write("../script", `#!/bin/sh\ntouch "$HOME/ran"\n`, 0o755)
      .write(".git/info/attributes", "*.ts diff=mine\n");
    const settings = `diff.noprefix=true diff.mnemonicPrefix=true color.ui=always diff.context=0 diff.suppressBlankEmpty=true
      status.showUntrackedFiles=no diff.mine.textconv=${script} diff.external=${script}`;
    for (const setting of settings.split(/\s+/)) repo.sh(`git config ${setting.replace("=", " ")}`);
    return repo.at(".", {
      GIT_EXTERNAL_DIFF: script,
      GIT_DIFF_OPTS: "-u0",
      GIT_GLOB_PATHSPECS: "1",
    });
  });
  assert.equal(configured, plain);
});

for (const quote of [true, false]) {
  test(`awkward paths print as typed with core.quotepath=${quote}`, () => {
    const paths = ["docs/設計 メモ.md", "café.ts", "app/[id]/page.tsx", 'say "hi".ts', "-dash.ts"];
    const repo = topicRepo();
    repo.sh(`git config core.quotepath ${quote}`);
    paths.forEach((path, index) => repo.write(path, source(9, index + 2)));
    repo.add(`'${paths[3]}:5'`);
    repo.commit();
    for (const path of paths) repo.add(`'./${path}:5'`);
    for (const path of paths) repo.prepend(path, 2);
    repo.amend();
    assert.equal(
      repo.places(),
      [paths[3], ...paths].map((path) => `moved ${path}:7`),
    );
    assert.ok(repo.notes().every(({ anchor }) => anchor.origin.hunkFingerprint));
    const text = repo.sh("git review show");
    for (const path of paths) assert.ok(text.includes(`\n${path}:7  `), path);
  });
}

test("locations are relative to the current directory, and JSON paths to the root", () => {
  const repo = topicRepo().write("lib/b.ts", source(5, 2)).commit();
  const lib = repo.at("lib");
  for (const location of ["b.ts:2", "../a.ts:3", `${repo.cwd}/a.ts:4`]) lib.add(location);
  assert.equal(lib.places(), ["exact lib/b.ts:2", "exact a.ts:3", "exact a.ts:4"]);
  assert.equal(lib.places("."), ["exact lib/b.ts:2"]);
  assert.match(lib.sh("git review show"), /^\.\.\/a\.ts:3 [^]*^b\.ts:2 /m);
});

test("binary and huge files take file notes only, and untracked ones are not stored", () => {
  const repo = topicRepo()
    .write("logo.png", Buffer.from([0x89, 0x50, 0, 0]))
    .write("bundle.js", "x".repeat(2_000_000))
    .commit();
  repo.write("huge.log", "log\n").write("scratch.txt", "private\n");
  truncateSync(`${repo.cwd}/huge.log`, 100 * 2 ** 20);
  for (const location of ["a.ts:20", "logo.png", "huge.log"]) repo.add(location);
  assert.equal(repo.places(), ["exact a.ts:20", "exact logo.png", "exact huge.log"]);
  assert.match(
    repo.run("git review add logo.png:1 -m x").stderr,
    /^error: logo.png is binary, so it has no lines\n/,
  );
  assert.is(repo.failure("add huge.log:1 -m x"), "3 limit_exceeded");
  for (const file of ["scratch.txt", "huge.log"])
    assert.is(repo.run(`git cat-file -e $(git hash-object ${file})`).status, 1);
});

test("text is compared after git's line-end conversion", () => {
  const repo = topicRepo();
  repo.sh("git config core.autocrlf true");
  repo
    .prepend("a.ts", 1)
    .edit("a.ts", (text) => text.replaceAll("\n", "\r\n"))
    .add("a.ts:21");
  const { fingerprint } = repo.json("show").review;
  repo.amend();
  assert.equal(
    [repo.places(), repo.json("show").review.fingerprint],
    [["exact a.ts:21"], fingerprint],
  );
});

test("a symbolic link is never read through", () => {
  const repo = topicRepo().write("../outside/secret.txt", "secret\n");
  repo.sh("ln -s ../outside/secret.txt link; ln -s ../outside folder");
  repo.add("link:1");
  assert.is(repo.notes()[0].anchor.origin.text, "../outside/secret.txt");
  assert.is(repo.failure("add folder/secret.txt:1 -m x"), "3 location_not_found");
});

test("a file's name may end in a colon and a number", () => {
  const repo = topicRepo().write("log:2024", source(3, 2));
  for (const location of ["log:2024", "log:2024:1", "log:2024:2-3", "a.ts:7:12"])
    repo.add(location);
  assert.equal(repo.places(), [
    "exact log:2024",
    "exact log:2024:1",
    "exact log:2024:2-3",
    "exact a.ts:7",
  ]);
});

test("the old side of a renamed file goes by either name", () => {
  const repo = topicRepo();
  repo.sh("git mv base.txt moved.txt");
  repo.add("moved.txt:5 --side old");
  for (const name of ["moved.txt", "base.txt:5"])
    assert.equal(repo.places(name), ["exact base.txt:5"]);
});

test("suggested code may begin with two dashes", () => {
  const repo = topicRepo();
  for (const code of ["-- a comment", "--count;"]) repo.add(`a.ts:3 --suggest '${code}'`);
  assert.equal(
    repo.notes().map(({ suggestion }) => suggestion),
    ["-- a comment", "--count;"],
  );
});

test.run();

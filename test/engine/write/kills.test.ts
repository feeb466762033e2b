import { test } from "uvu";
import * as assert from "uvu/assert";
import { existsSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { atEveryStep } from "../../support/kills.ts";
import { topicRepo } from "../../support/sandbox.ts";

const batch = JSON.stringify([
  { path: "a.ts", start: 3, body: "one" },
  { path: "a.ts", start: 9, body: "two" },
]);

test("a write that is killed at any step is whole or absent, and the next one works", () => {
  const repo = topicRepo().prepend("a.ts", 1).write("../batch.json", batch);
  const seen = new Set();
  const steps = atEveryStep(repo, "kill", "git review add --batch ../batch.json", () => {
    repo.add("a.ts:1");
    seen.add(repo.notes().length);
  });
  assert.ok(steps > 10);
  assert.equal([...seen], [1, 3]);
});

test("an import that is killed at any step is whole or absent, and can be repeated", () => {
  const finding = (line) =>
    JSON.stringify({
      message: `Finding ${line}`,
      location: { path: "a.ts", range: { start: { line } } },
    });
  const repo = topicRepo().write("../lint.rdjsonl", `${finding(3)}\n${finding(9)}\n`);
  const added = new Set();
  atEveryStep(repo, "kill", "git review import ../lint.rdjsonl", () => {
    const { added: now, unchanged } = repo.json("import ../lint.rdjsonl");
    added.add(`${now} added, ${unchanged} unchanged`);
  });
  assert.equal([...added], ["2 added, 0 unchanged", "0 added, 2 unchanged"]);
});

test("a sync that is killed at any step loses nothing, and the next one finishes it", () => {
  const repo = topicRepo().publish();
  repo.clone("Reviewer").sh("git review add -m theirs; git review sync");
  repo.add("a.ts:20");
  const steps = atEveryStep(repo, "kill", "git review sync", () => {
    repo.sh("git review sync");
    assert.equal(
      [
        repo.notes().length,
        repo.sh("git ls-remote origin 'refs/reviews/*'").trim().split("\n").length,
      ],
      [2, 2],
    );
  });
  assert.ok(steps > 1);
});

test("a withdrawal that is killed at any step is whole or absent, and loses no other note", () => {
  const repo = topicRepo();
  const [, secret] = ["before", "SECRET", "after"].map((body) => repo.add("a.ts:20", body));
  const seen = new Set();
  atEveryStep(repo, "kill", `git review withdraw ${secret}`, () => {
    const history = repo.sh("git log -p --glob='refs/*reviews/*'");
    seen.add([...repo.notes().map(({ body }) => body), history.includes("SECRET")].join());
  });
  assert.equal([...seen], ["before,SECRET,after,true", "before,after,false"]);
});

test("a disk that fills at any step gives a clear error, and nothing is half written", () => {
  const repo = topicRepo();
  repo.add("a.ts:20");
  const before = repo.refs();
  const steps = atEveryStep(
    repo,
    "full",
    "echo 'my words' | git review add a.ts:3 -F -",
    ({ status, stderr }) => {
      assert.equal(
        [status, repo.refs(), repo.sh("find .git/objects -name 'tmp_*'")],
        [1, before, ""],
      );
      assert.match(
        stderr,
        /^error: the review could not be saved: .*no space left.*\nhint: .*your text is kept/,
      );
    },
  );
  assert.ok(steps > 3);
});

test("the locks that a killed writer left hold the next one up only briefly", () => {
  const repo = topicRepo();
  repo.add("a.ts:20");
  repo.sh(
    "mkdir .git/review.lock; for ref in $(git for-each-ref --format='%(refname)' 'refs/*reviews/**'); do touch .git/$ref.lock; done",
  );
  repo.prepend("a.ts", 1).add("a.ts:21");
  assert.equal([repo.notes().length, repo.sh("find .git -name '*.lock'")], [2, ""]);
});

test("the lock that a killed fetch left does not stop the next sync", () => {
  const repo = topicRepo().publish();
  const other = repo.clone("Reviewer");
  other.sh("git review add -m one; git review sync");
  repo.sh(
    "git review sync; touch .git/$(git for-each-ref --format='%(refname)' refs/remote-reviews).lock",
  );
  other.sh("git review add -m two; git review sync");
  assert.match(repo.sh("git review sync"), "Received 1 note");
});

test("a lock on git's config is named, and never removed", () => {
  const repo = topicRepo().write(".git/config.lock", "");
  utimesSync(join(repo.cwd, ".git/config.lock"), 0, 0);
  assert.match(repo.json("add -m x").error.hint, "remove config.lock");
  assert.ok(existsSync(join(repo.cwd, ".git/config.lock")));
});

test.run();

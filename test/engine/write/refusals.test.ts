import { test } from "uvu";
import * as assert from "uvu/assert";
import { execFileSync } from "node:child_process";
import { statSync } from "node:fs";
import { dirname, join } from "node:path";
import { topicRepo } from "../../support/sandbox.ts";

/** Permissions mean nothing to root, so under root the command gives its rights up once it is loaded. */
function unprivileged(repo) {
  if (process.getuid?.() !== 0) return repo;
  execFileSync("chmod", ["a+rx", dirname(repo.env.HOME), repo.env.HOME]);
  repo.write(
    "../drop.cjs",
    "const { Script } = require('node:vm'); const run = Script.prototype.runInThisContext;\nScript.prototype.runInThisContext = function () { process.setuid(65534); return run.call(this); };\n",
  );
  repo.sh("git config --global safe.directory '*'");
  return repo.at(".", { NODE_OPTIONS: `--require ${repo.env.HOME}/drop.cjs` });
}

test("a read-only repository can be read, and a write fails with the text kept", () => {
  const repo = topicRepo();
  repo.add("a.ts:20");
  repo.prepend("a.ts", 2).sh("chmod -R a-w .; mkdir -m 777 ../tmp");
  const reader = unprivileged(repo).at(".", { TMPDIR: `${repo.env.HOME}/tmp` });
  const [places, { error }] = [reader.places(), reader.json("add a.ts:1 -F -", "my words")];
  repo.sh("chmod -R u+w .");
  assert.equal([places, error.code], [["moved a.ts:22"], "write_failed"]);
  assert.is(repo.sh(`cat ${/-F (\S+)/.exec(error.hint)?.[1]}`), "my words\n");
});

for (const end of ["uploadpack", "receivepack"]) {
  test(`a remote that hangs up in ${end} fails the sync, and a later one goes through`, () => {
    const repo = topicRepo().publish();
    repo.add("a.ts:20");
    repo.sh(`git config remote.origin.${end} 'exit 1 #'`);
    const { error } = repo.json("sync");
    assert.equal([error.code, /still local/.test(error.hint)], ["sync_failed", true]);
    assert.match(
      repo.sh(`git config --unset remote.origin.${end}; git review sync`),
      "Sent 1 note",
    );
  });
}

test("objects are written as core.sharedRepository asks", () => {
  const repo = topicRepo("--shared=group");
  repo.sh("umask 077; git review add a.ts:20 -m x");
  const tip = repo.sh("git for-each-ref --format='%(objectname)' refs/reviews").trim();
  const file = join(repo.cwd, ".git/objects", tip.slice(0, 2), tip.slice(2));
  assert.equal(
    [statSync(file).mode & 0o040, statSync(dirname(file)).mode & 0o2070],
    [0o040, 0o2070],
  );
});

test.run();

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { addNote } from "../../../lib/actions/add.ts";
import { checkReview } from "../../../lib/actions/check.ts";
import { checkPush } from "../../../lib/actions/check-push.ts";
import { setUp } from "../../../lib/actions/setup.ts";
import { startReview } from "../../../lib/actions/start.ts";
import { approve, policyRepo } from "../../support/gate.ts";
import { PROJECT } from "../../support/needs.ts";
import { refusal, setLine, upstream } from "../../support/rounds.ts";

const SEND = "git push -q origin 'refs/reviews/*:refs/reviews/*'";

/** What the hook would say to `main` moving to HEAD, with this repository as the server. */
async function verdictOn(repo, ref = "refs/heads/main") {
  repo.sh("git config review.protect 'main release/*'");
  const head = repo.sh("git rev-parse HEAD; git switch -q main").trim();
  const { refusals } = await checkPush(`${"0".repeat(40)} ${head} ${ref}\n`, repo.options);
  return refusals
    .flatMap(({ message, details }) => (details.length > 0 ? details : message))
    .join("; ");
}

test("a real push lands only what passes, tells why not, and leaves the rest as it was", async () => {
  const repo = policyRepo("approvals = 1").publish();
  const server = repo.at("../origin.git");
  const theirs = '#!/bin/sh\ncat >> "$HOME/seen"\n';
  server.write("hooks/pre-receive", theirs, 0o755);
  assert.is((await refusal(setUp({ ...repo.options, server: true }))).code, "usage");
  assert.match(server.sh("git review setup --server"), "main is protected, by its .reviewconfig");
  const refused = (line, why) => {
    const { status, stderr } = repo.run(line);
    assert.is.not(status, 0, line);
    assert.match(stderr, why);
  };
  const { review } = await addNote({ body: "Why?" }, repo.options);
  const older = repo.sh("git for-each-ref --format='%(objectname):%(refname)' refs/reviews").trim();
  refused("git push origin topic:main", /refuses refs\/heads\/main.*\n.*0 of 1 required approval/);
  await approve(repo);
  repo.sh(`git review sync; git push -q origin topic:main topic:free`);
  assert.match(repo.read("../seen"), /refs\/heads\/main\n/);
  refused("git push -f origin topic^:main", "cannot be rewound");
  refused(`git push -f origin ${older}`, `drop 1 event of review ${review.id}`);
  const [tree, ref] = older.split(":");
  refused(
    `git push origin $(git commit-tree -p ${ref} -m Back ${tree}^{tree}):${ref}`,
    "drop 1 event",
  );
  refused(`git push origin :${ref} ${ref}:${ref}-copy`, "drop");
  repo.sh(`git push -q origin ${ref}:${ref}-copy; git push -q origin :${ref} :free`);
  await setUp({ ...server.options, server: true, remove: true });
  assert.is(server.read("hooks/pre-receive"), theirs);
});

test("a hook in another language keeps its input, and a merge is judged while it is in quarantine", async () => {
  const repo = policyRepo("approvals = 1");
  await approve(repo);
  upstream(repo, () => repo.prepend("a.ts", 3)).publish();
  const server = repo.at("../origin.git");
  const script = 'process.stdin.on("data", (it) => console.log(`theirs: ${it}`));';
  server.write("hooks/pre-receive", `#!/usr/bin/env node\n${script}\n`, 0o755);
  await setUp({ ...server.options, server: true });
  repo.sh(`${SEND}; git switch -q main; git merge -q --squash topic; git commit -qm Squashed`);
  assert.match(repo.sh("git push origin main"), /theirs: \w+ \w+ refs\/heads\/main/);
});

test("an approved change lands by merge, squash or rebase, and nothing rides along", async () => {
  const repo = policyRepo("approvals = 1").write("c.ts", "second\n").commit("Second");
  await approve(repo);
  upstream(repo, () => repo.prepend("a.ts", 3).sh("git mv a.ts moved.ts"));
  const extra = "echo unread > extra; git add extra; git commit -qm Extra";
  const lacking = /0 of 1 required approval/;
  for (const [line, expected] of [
    ["git merge -q topic", /^$/],
    ["git merge -q --squash topic; git commit -qm Squashed", /^$/],
    ["git cherry-pick main..topic", /^$/],
    ["git cherry-pick topic^", lacking],
    [`git merge -q topic; ${extra}`, lacking],
    [`${extra}; git merge -q topic`, lacking],
    [`git merge -q topic; ${extra} --amend`, lacking],
    ["git switch -q --detach topic; git merge -q -s ours main", lacking],
    [
      `${extra}; side=$(git rev-parse HEAD); git reset -q --hard main; git merge -q topic; git merge -q -s ours $side`,
      /drops the commits/,
    ],
  ]) {
    repo.sh(`git switch -q --detach main; ${line}`);
    assert.match(await verdictOn(repo), expected, line);
  }
  repo.sh("git switch -q --detach @{-1}");
  assert.match(await verdictOn(repo, "refs/heads/release/1"), /drops the commits/);
  repo.sh("git switch -q --detach @{-1}");
  assert.is(await verdictOn(repo, "refs/heads/free"), "");
});

test("a stack lands whole in every way, once each of its parts passes", async () => {
  const repo = policyRepo("approvals = 1");
  repo.sh("git switch -q -c child");
  repo.edit("b.ts", (text) => `${text}child();\n`).commit("Child");
  await startReview({ ...repo.options, base: "topic" });
  await approve(repo);
  upstream(repo, () => repo.edit("a.ts", setLine(3, "upstream")));
  const ways = [
    "git merge -q child",
    "git cherry-pick main..child",
    "git merge -q topic; git merge -q child",
    "git merge -q --squash child; git commit -qm All",
  ];
  const outcomes = async () => {
    const passes: boolean[] = [];
    for (const line of ways) {
      repo.sh(`git switch -q --detach main; ${line}`);
      passes.push((await verdictOn(repo)) === "");
    }
    repo.sh("git switch -q child");
    return passes;
  };
  assert.equal(await outcomes(), [false, false, false, false]);
  await approve(repo, "Reviewer", { review: "topic" });
  assert.equal(await outcomes(), [true, true, true, true]);
  await addNote({ body: "Unsafe", severity: "high" }, { ...repo.options, review: "topic" });
  assert.equal(await outcomes(), [false, false, false, false]);
});

test("an approval is spent once it has landed, and no push installs a faulty policy", async () => {
  const repo = policyRepo("approvals = 1");
  await approve(repo);
  repo.sh(
    "git switch -q main; git merge -q --squash topic; git commit -qm In; git revert --no-edit HEAD",
  );
  repo.sh("git switch -q --detach; git revert --no-edit HEAD");
  assert.match(await verdictOn(repo), "0 of 1");
  repo.sh("git switch -q -c typo main");
  repo.write(".reviewconfig", "[check]\napprovals = one\n").commit("Typo");
  await approve(repo);
  const [{ code, message }] = (await checkReview(repo.options)).reasons;
  assert.match(`${code} ${message}`, /^faulty_policy .*\.reviewconfig:2/);
  assert.match(await verdictOn(repo), /\.reviewconfig:2.*in the pushed commit/);
});

test("a removed policy, an empty range and an unprotected HEAD draw warnings", async () => {
  const repo = policyRepo("").publish();
  const server = repo.at("../origin.git");
  server.sh("git config review.protect 'release/*'");
  const setup = () => server.run("git review setup --server").stderr;
  assert.match(setup(), /main is not protected[^]*'release\/\*' .* matches no branch/);
  server.sh("git config review.protect 'ma*'");
  assert.is(setup(), "");
  repo.sh("git branch empty main; git rm -q .reviewconfig; git commit -qm Free");
  assert.match(repo.run("git review check --base main --head empty").stderr, "nothing to judge");
  for (const line of ["git review check", "git push origin topic:main"]) {
    const { status, stderr } = repo.run(line);
    assert.is(status, 0, line);
    assert.match(stderr, "removes .reviewconfig");
  }
});

test("the manual's CI recipes judge a forge's merge commit from a shallow clone", async () => {
  const repo = policyRepo("approvals = 1");
  upstream(repo, () => repo.prepend("a.ts", 3)).publish();
  repo.sh(
    "git switch -q --detach main; git merge -q topic; git push -q origin HEAD:refs/pull/1/merge",
  );
  const manual = readFileSync(join(PROJECT, "docs/gate.md"), "utf8");
  const [github, gitlab] = [...manual.matchAll(/```yaml\n([^]*?)```/g)].map(([, yaml]) =>
    [...yaml.matchAll(/^[ -]+((?:git|test) .*)$/gm)].map(([, line]) => line).join("\n"),
  );
  const job = (name, script) =>
    repo.at("..", { GITHUB_BASE_REF: "main", TARGET: "main" }).run(
      `git init -q ${name}; cd ${name}; git remote add origin "file://$HOME/origin.git"
       git fetch -q --depth 1 origin refs/pull/1/merge; git checkout -q FETCH_HEAD; ${script}`,
    );
  assert.match(job("early", github).stdout, "0 of 1 required approval");
  await approve(repo, "Reviewer", { review: "topic" });
  repo.sh(SEND);
  assert.equal([job("github", github).status, job("gitlab", gitlab).status], [0, 0]);
});

test.run();

import { test } from "uvu";
import * as assert from "uvu/assert";
import { addNote } from "../../../lib/actions/add.ts";
import { checkReview } from "../../../lib/actions/check.ts";
import { decideNotes } from "../../../lib/actions/decide.ts";
import { replyToNote } from "../../../lib/actions/reply.ts";
import { reviewStatus } from "../../../lib/actions/status.ts";
import { giveVerdict } from "../../../lib/actions/verdict.ts";
import { refusal, setLine, sharedFileRepo, upstream } from "../../support/rounds.ts";

const as = (repo, name) => ({ ...repo.options, author: { name, email: `${name}@example.com` } });
const reasons = async (repo, options = {}) =>
  (await checkReview({ ...repo.options, ...options })).reasons.map(({ code }) => code);
const approvals = async (repo) => (await checkReview(repo.options)).approvals.standing;

test("an approval outlives a rewording, a clean rebase, a split and uncommitted work", async () => {
  const repo = sharedFileRepo();
  await giveVerdict("approve", repo.options);
  upstream(repo, () => repo.prepend("a.ts", 5).edit("a.ts", setLine(22, "near")));
  for (const line of [
    "git commit -q --amend -m Reworded",
    "git rebase -q main",
    "git reset -q --soft main; git commit -qm One a.ts; git commit -qm Two",
    "echo more >> a.ts",
  ]) {
    repo.sh(line);
    assert.is(await approvals(repo), 1, line);
  }
});

test("any edit lapses it, and taking the edit back restores it", async () => {
  const repo = sharedFileRepo()
    .write("latin", Buffer.from("caf\xe9\n", "latin1"))
    .write("bin", "\0a");
  repo.edit("a.ts", (text) => text.replace(/(.*, 5\);\n)/, "$1unlock();\n")).amend();
  await giveVerdict("approve", repo.options);
  repo.sh("git tag approved");
  const changes = {
    space: () => repo.edit("b.ts", (text) => text.replace("\n", " \n")),
    lineEnd: () => repo.edit("b.ts", (text) => text.replace("\n", "\r\n")),
    finalNewline: () => repo.edit("b.ts", (text) => text.trimEnd()),
    mode: () => repo.sh("chmod +x b.ts"),
    rename: () => repo.sh("git mv b.ts c.ts"),
    binary: () => repo.write("bin", "\0b"),
    otherEncoding: () => repo.write("latin", Buffer.from("caf\xe8\n", "latin1")),
    emptyFile: () => repo.write("empty", ""),
    movedLine: () =>
      repo.edit("a.ts", (text) =>
        text.replace("unlock();\n", "").replace(/(.*, 9\);\n)/, "$1unlock();\n"),
      ),
  };
  for (const [name, change] of Object.entries(changes)) {
    change();
    repo.amend();
    assert.is(await approvals(repo), 0, name);
    repo.sh("git reset -q --hard approved");
  }
  assert.is(await approvals(repo), 1);
});

test("each person's latest counts once, and an agent neither counts nor overrules", async () => {
  const repo = sharedFileRepo();
  await giveVerdict("approve", as(repo, "first"));
  assert.is((await giveVerdict("approve", as(repo, "FIRST"))).changed, false);
  await giveVerdict("request-changes", as(repo, "second"));
  await giveVerdict("approve", { ...as(repo, "second"), provenance: "agent" });
  assert.equal(await reasons(repo, { approvals: 2 }), ["changes_requested", "too_few_approvals"]);
  await giveVerdict("approve", as(repo, "second"));
  assert.equal(await reasons(repo, { approvals: 2 }), []);
  assert.equal(await reasons(repo, { approvals: 3 }), ["too_few_approvals"]);
});

test("there is nothing to approve until work is committed", async () => {
  const repo = sharedFileRepo();
  repo.sh("git reset -q main");
  assert.is((await refusal(giveVerdict("approve", repo.options))).code, "invalid_input");
  assert.is(repo.sh("git for-each-ref refs/reviews"), "");
});

test("an open note blocks by its severity, though it is stale or an agent calls it done", async () => {
  const repo = sharedFileRepo();
  assert.is(repo.run("git review check").status, 0);
  const id = repo.add("b.ts:3 --severity medium");
  repo.sh("git rm -q b.ts");
  await decideNotes("resolve", [id], { ...repo.options, provenance: "agent" });
  assert.equal(await reasons(repo), []);
  const { status, stdout } = repo.run("git review check --severity medium --json");
  const { ok, reasons: found, notes } = JSON.parse(stdout);
  assert.equal([status, ok, found[0].ids, notes[0].anchor.state], [1, false, [id], "stale"]);
});

test("a CI checkout is judged as it is: detached, shallow, or without any branch", async () => {
  const repo = sharedFileRepo().publish();
  const { review } = await giveVerdict("approve", repo.options);
  repo.sh("git review sync");
  const passes = (name, cloning, line = "", args = "") => {
    const job = repo.clone(name, `-b topic ${cloning}`);
    job.sh(`git checkout -q --detach; git branch -qD topic; git review sync; ${line}`);
    return job.run(`git review check --approvals 1 ${args}`).status;
  };
  const branchless = ["git update-ref -d refs/remotes/origin/topic", `--review ${review.id}`];
  repo.sh("git --git-dir ../origin.git symbolic-ref HEAD refs/heads/main");
  assert.equal([passes("whole", ""), passes("shallow", "--depth 1")], [0, 0]);
  repo.sh("git commit -q --amend -m Reworded; git push -qf");
  assert.equal([passes("reworded", "", ...branchless), passes("unsure", "--depth 1")], [0, 1]);
  repo.edit("b.ts", (text) => `${text}sneaked();\n`).sh("git commit -qam More; git push -q");
  assert.equal([passes("edited", ""), passes("bare", "", ...branchless)], [1, 1]);
});

test("status tells each person what is new, and whose turn it is", async () => {
  const repo = sharedFileRepo();
  const [author, reviewer] = [repo.options, as(repo, "reviewer")];
  const agent = { ...author, provenance: "agent" };
  const glance = async (options) => {
    const { news, awaiting } = await reviewStatus(options);
    return [
      news.map(({ type }) => type),
      awaiting.map(({ reason, note }) => `${reason} ${note.body}`),
    ];
  };
  const add = async (body) => (await addNote({ body }, reviewer)).notes[0].id;
  const [one, two] = [await add("one"), await add("two")];
  assert.equal(await glance(reviewer), [[], []]);
  assert.equal(await glance(author), [
    ["note", "note"],
    ["note one", "note two"],
  ]);
  await replyToNote(one, "Because", author);
  await decideNotes("resolve", [two], agent);
  assert.equal(await glance(reviewer), [
    ["reply", "resolve"],
    ["proposal two", "reply one"],
  ]);
  assert.equal(await glance(author), [["resolve"], ["proposal two"]]);
  assert.equal(await glance(agent), [[], ["note one"]]);
});

test.run();

import { test } from "uvu";
import * as assert from "uvu/assert";
import { addNote } from "../../../lib/actions/add.ts";
import { diffReview, readFileLines } from "../../../lib/actions/diff.ts";
import { reviewLog } from "../../../lib/actions/log.ts";
import { refreshReview } from "../../../lib/actions/refresh.ts";
import { reviewStatus } from "../../../lib/actions/status.ts";
import { markViewed } from "../../../lib/actions/viewed.ts";
import { source } from "../../support/sandbox.ts";
import { edits, refusal, setLine, sharedFileRepo, upstream } from "../../support/rounds.ts";

async function reviewed(args = "") {
  const repo = sharedFileRepo(args);
  await addNote({ body: "Why?", path: "a.ts", start: 20 }, repo.options);
  return repo;
}

for (const args of ["", "--object-format=sha256"]) {
  test(`a rebase brings nothing in, an edit shows alone, and nothing is written ${args}`, async () => {
    const repo = await reviewed(args);
    upstream(repo, () =>
      repo.prepend("a.ts", 10).edit("a.ts", setLine(18, "theirs")).write("c.ts", "c\n"),
    );
    repo.sh("git rebase -q main");
    const stored = () => repo.sh("git for-each-ref; git count-objects; cksum .git/index");
    const before = stored();
    assert.equal(await edits(repo, { since: 1 }), {});
    repo.edit("a.ts", setLine(30, "later"));
    assert.equal(await edits(repo, { since: 1 }), { "a.ts": ["-30", "+later"] });
    assert.equal(await edits(repo, { since: 1, view: "committed" }), {});
    const old = (await readFileLines("old", ["a.ts"], { ...repo.options, since: 1 })).get("a.ts");
    assert.is(`${old.join("\n")}\n`, repo.sh("git show HEAD:a.ts"));
    assert.is(stored(), before);
  });
}

test("a file that upstream renamed is followed", async () => {
  const repo = await reviewed();
  upstream(repo, () => repo.sh("git mv a.ts z.ts")).sh("git rebase -q main");
  assert.equal(await edits(repo, { since: 1 }), {});
});

test("a conflict shows as its resolution, whatever style the user has for conflicts", async () => {
  const repo = await reviewed();
  upstream(repo, () => repo.edit("a.ts", setLine(20, "theirs")).edit("a.ts", setLine(2, "far")));
  repo.sh("git config merge.conflictStyle diff3; git rebase main || git checkout -q --ours a.ts");
  repo.edit("a.ts", setLine(20, "both")).sh("git add -A; GIT_EDITOR=true git rebase --continue");
  assert.equal(await edits(repo, { since: 1 }), {
    "a.ts": [
      "-<<<<<<< the new base",
      "-theirs",
      "-=======",
      "-mine",
      "->>>>>>> version 1",
      "+both",
    ],
  });
  assert.match(repo.sh("git review diff --since 1"), "a.ts  conflict resolved");
});

test("an edit that was dropped, and a file that was, show as taken back", async () => {
  const repo = await reviewed();
  repo.sh("git checkout -q main -- a.ts; git rm -q b.ts");
  const found = await edits(repo, { since: 1 });
  assert.equal([found["a.ts"], found["b.ts"].length], [["-mine", "+20"], 10]);
});

test("uncommitted rounds compare, and an untracked file that was not held is named", async () => {
  const repo = sharedFileRepo().edit("a.ts", setLine(5, "one"));
  for (const name of ["noted", "viewed", "same", "unheld", "gone"]) repo.write(name, `${name}\n`);
  await addNote({ body: "Why?", path: "noted", start: 1 }, repo.options);
  await markViewed(["viewed"], repo.options);
  repo.edit("a.ts", setLine(5, "two")).sh("rm gone; git gc -q --prune=now");
  for (const name of ["noted", "viewed", "unheld"]) repo.edit(name, (text) => `${text}more\n`);
  const warnings = [];
  assert.equal(await edits(repo, { since: 1, onWarning: (it) => warnings.push(it) }), {
    "a.ts": ["-one", "+two"],
    noted: ["+more"],
    unheld: ["+unheld", "+more"],
    viewed: ["+more"],
  });
  assert.equal((await diffReview({ ...repo.options, since: 1 })).lacking, ["gone", "unheld"]);
  assert.match(warnings[1], /^unheld has changed, but this clone does not have its earlier text/);
});

test("a version that this clone never had is named, in diff and in log", async () => {
  const author = await reviewed();
  author.edit("b.ts", (text) => `${text}more\n`).amend();
  await refreshReview(author.options);
  author.publish().sh("git review sync");
  const late = author.clone("Reviewer");
  late.sh("git review sync");
  const error = await refusal(diffReview({ ...late.options, since: 1 }));
  assert.equal([error.code, /never had version 1/.test(error.message)], ["code_unavailable", true]);
  const subjects = async (repo) =>
    (await reviewLog(repo.options)).versions.map(({ commits }) => commits?.map((it) => it.subject));
  assert.equal(await subjects(late), [undefined, ["Change"]]);
  assert.equal(await subjects(author), [["Change"], ["Change"]]);
  late.edit("a.ts", setLine(1, "new"));
  assert.equal(await edits(late, { since: 2 }), { "a.ts": ["-1", "+new"] });
});

test("a mark is one person's, outlives a rebase, and lapses with its file's change alone", async () => {
  const repo = await reviewed();
  const files = async (options = {}) => (await reviewStatus({ ...repo.options, ...options })).files;
  await markViewed(["."], repo.options);
  upstream(repo, () => repo.prepend("a.ts", 3).edit("a.ts", setLine(22, "near"))).sh(
    "git rebase -q main",
  );
  assert.equal(await files(), { viewed: ["a.ts", "b.ts"], changed: [], unread: [] });
  assert.equal((await files({ author: { name: "Other", email: "other@example.com" } })).viewed, []);
  assert.equal((await files({ provenance: "agent" })).viewed, []);
  assert.equal((await markViewed(["a.ts"], repo.options)).files[0].changed, false);
  repo.edit("a.ts", setLine(20, "again")).amend();
  assert.equal(await files(), { viewed: ["b.ts"], changed: ["a.ts"], unread: [] });
  await markViewed(["b.ts"], { ...repo.options, undo: true });
  assert.equal((await files()).unread, ["b.ts"]);
});

test("--since viewed takes each file from the version in which it was read", async () => {
  const repo = await reviewed();
  await markViewed(["a.ts"], repo.options);
  assert.equal(Object.keys(await edits(repo, { since: "viewed" })), ["b.ts"]);
  repo.edit("a.ts", setLine(30, "second")).edit("b.ts", setLine(2001, "second")).amend();
  await markViewed(["b.ts"], repo.options);
  upstream(repo, () => repo.prepend("a.ts", 3)).sh("git rebase -q main");
  repo.edit("b.ts", setLine(2002, "third")).write("c.ts", "c\n").amend();
  assert.equal(await edits(repo, { since: "viewed" }), {
    "a.ts": ["-30", "+second"],
    "b.ts": ["-2002", "+third"],
    "c.ts": ["+c"],
  });
  await markViewed(["."], repo.options);
  assert.equal(await edits(repo, { since: "viewed" }), {});
});

test("a renamed file is one file to read, by either name", async () => {
  const repo = sharedFileRepo();
  repo.sh("git mv a.ts z.ts; git commit -qm Rename");
  assert.equal(
    (await markViewed(["a.ts"], repo.options)).files.map((it) => it.path),
    ["z.ts"],
  );
  assert.equal((await reviewStatus(repo.options)).files, {
    viewed: ["z.ts"],
    changed: [],
    unread: ["b.ts"],
  });
  repo.edit("z.ts", setLine(1, "new"));
  assert.equal(await edits(repo, { since: "viewed", paths: ["z.ts"] }), { "z.ts": ["-1", "+new"] });
});

test("bad input is refused, and nothing changes", async () => {
  const repo = await reviewed();
  repo
    .write("../p.patch", repo.sh("git diff main"))
    .write("ignored/x", source(1))
    .write(".git/info/exclude", "ignored");
  const patch = repo.json("start --patch ../p.patch").review.id;
  const before = repo.refs();
  const lines = [
    "diff --since 9",
    "diff --since 0",
    "diff --since x",
    "diff no.ts",
    "viewed a.ts ignored",
    "viewed ../x",
    `diff --since 1 --review ${patch}`,
  ];
  assert.equal(
    lines.map((line) => repo.failure(line)),
    [
      "3 invalid_input",
      "3 invalid_input",
      "2 usage",
      "3 location_not_found",
      "3 location_not_found",
      "3 invalid_input",
      "3 invalid_input",
    ],
  );
  assert.is(repo.refs(), before);
});

test.run();

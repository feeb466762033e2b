import { test } from "uvu";
import * as assert from "uvu/assert";
import { topicRepo } from "../support/sandbox.ts";

test("decisions and edits are kept as history, and a repeat changes nothing", () => {
  const repo = topicRepo();
  const id = repo.add("a.ts:20", "old");
  repo.sh(`git review edit ${id} -m new --severity high`);
  repo.sh(
    ["resolve", "reopen", "dismiss"]
      .map((decision) => `git review ${decision} ${id.slice(0, 5)}`)
      .join(";"),
  );
  repo.sh(`git review accept-risk ${id} -m 'We know'`);
  assert.equal(repo.json(`accept-risk ${id}`).notes, [{ id, changed: false }]);
  const [{ status, body, severity, events }] = repo.notes();
  assert.equal(
    [status, body, severity, events[0].previous, events[4].body],
    ["accepted-risk", "new", "high", "old", "We know"],
  );
  assert.equal(
    events.map(({ type }) => type),
    ["edit", "resolve", "reopen", "dismiss", "accept-risk"],
  );
});

test("a reply is edited by its own id", () => {
  const repo = topicRepo();
  repo.sh(`git review reply ${repo.add("")} -m tpyo`);
  repo.sh(`git review edit ${repo.notes()[0].replies[0].id} -m typo`);
  assert.equal(
    repo.notes().map(({ body, replies }) => [body, replies[0].body]),
    [["Why?", "typo"]],
  );
});

test("a batch keeps its order, and takes every kind of place", () => {
  const repo = topicRepo();
  repo.sh("git rm -q base.txt");
  const notes = [
    { path: "a.ts", start: 3, end: 5 },
    { path: "a.ts", quote: "basalt20" },
    { path: "a.ts" },
    { path: "base.txt" },
    {},
  ];
  const written = repo.json("add --batch -", {
    revision: 0,
    notes: notes.map((note) => ({ ...note, body: "x" })),
  });
  assert.equal(repo.places(), [
    "exact a.ts:3-5",
    "exact a.ts:20",
    "exact a.ts",
    "exact base.txt",
    "review",
  ]);
  assert.equal(
    written.notes,
    repo.notes().map(({ id }) => ({ id, changed: true })),
  );
  assert.is(written.review.revision, repo.json("show").review.revision);
});

test("a batch with faults reports them all, and writes nothing", () => {
  const repo = topicRepo();
  const before = repo.refs();
  const batch = [
    { body: "fine" },
    { path: "a.ts", start: 99, body: " " },
    { body: "x", colour: "red" },
    { path: "../a.ts", start: "third" },
    { path: "a.ts", quote: "const", body: "x" },
  ];
  const { code, issues } = repo.json("add --batch -", batch).error;
  const paths = [
    "[1].start",
    "[1].body",
    "[2].colour",
    "[3].path",
    "[3].start",
    "[3].body",
    "[4].quote",
  ];
  assert.equal(
    [code, issues.map(({ path }) => path)],
    ["invalid_input", paths.map((path) => `notes${path}`)],
  );
  assert.is(
    repo.failure("add --batch -", [...batch, { body: "x".repeat(2 ** 20 + 1) }]),
    "3 limit_exceeded",
  );
  assert.is(repo.refs(), before);
});

test("guards refuse a write to a review or code that has moved on", () => {
  const repo = topicRepo();
  const id = repo.add("a.ts:20 --revision 0");
  const { revision, fingerprint } = repo.json("show").review;
  repo.sh(`git review reply ${id} -m first --revision ${revision}`);
  assert.is(repo.failure(`resolve ${id} --revision ${revision}`), "6 revision_conflict");
  repo.prepend("a.ts", 1);
  assert.is(
    repo.failure("add --batch -", { fingerprint, notes: [{ body: "x" }] }),
    "6 revision_conflict",
  );
});

test("provenance and author come from options or the environment", () => {
  const repo = topicRepo();
  repo.add("--author 'Linter <lint@example.com>' --provenance analyzer");
  repo.at(".", { GIT_REVIEW_PROVENANCE: "agent", GIT_REVIEW_PRODUCER: "helper" }).add("");
  assert.equal(
    repo.notes().map(({ author, provenance }) => [author.name, provenance]),
    [
      ["Linter", { kind: "analyzer", producer: null }],
      ["Author", { kind: "agent", producer: "helper" }],
    ],
  );
});

test("text is taken as typed, from options, files and the editor", () => {
  const repo = topicRepo().write(
    "../editor",
    '#!/bin/sh\n{ echo "# Heading"; cat "$1"; } >"$1.new"; mv "$1.new" "$1"\n',
    0o755,
  );
  repo.sh(
    `git review add -m '- first' -m --json; git review add -m1e3; git review add --message='"quoted"'`,
  );
  repo.sh("git review add -F -", "\ufeffpiped\r\ntext\r\n");
  repo.sh('GIT_EDITOR="$HOME/editor" git review add a.ts:3');
  assert.equal(
    repo.notes().map(({ body }) => body),
    ["- first\n\n--json", "1e3", '"quoted"', "piped\ntext", "# Heading"],
  );
});

test("piped text outlives a write that fails", () => {
  const repo = topicRepo();
  const { hint } = repo.json("add a.ts:99 -F -", "hard-won words").error;
  repo.sh(`git review add a.ts:9 ${/-F \S+/.exec(hint)?.[0]}`);
  assert.is(repo.notes()[0].body, "hard-won words");
});

test("bad input gets one sentence and a hint, and nothing is written", () => {
  const repo = topicRepo();
  const before = repo.refs() + repo.read(".git/config");
  const expected = `$ git review add b.ts:1 -m x
error: there is no file b.ts
hint: check the spelling; a location is relative to the current directory, a path in JSON to the root
[3]
$ git review add a.ts:41 -m x
error: a.ts has 40 lines, so there is no line 41
hint: pick lines from 1 to 40
[3]
$ git review add a.ts:9-3 -m x
error: the range in 'a.ts:9-3' ends before it starts
hint: write it as a.ts:3-9
[3]
$ git review add a.ts:0 -m x
error: 'a.ts:0' names line 0, but lines are counted from 1
hint: write PATH, PATH:LINE or PATH:START-END
[3]
$ git review add ../x:1 -m x
error: '../x' is outside the repository's files
hint: give a path inside the work tree
[3]
$ git review add a.ts:1 -m ' '
error: the text is empty
hint: say something with -m TEXT or -F FILE
[3]
$ git review add a.ts:1
error: no text was given, and there is no editor to ask in
hint: pass -m TEXT or -F FILE
[2]
$ git review add a.ts:1 -m
error: -m needs a value
hint: see \`git review add -h\`
[2]
$ git review add a.ts:1 --side old -m x
error: the base has no file a.ts
hint: for a file that the change adds, leave out --side old
[3]
$ git review add a.ts:1 -m x --severity huge
error: --severity takes one of note, low, medium, high, critical, not "huge"
hint: see \`git review add -h\`
[2]
$ git review add a.ts:1 -m x --sevrity low
error: unknown option --sevrity
hint: see \`git review add -h\`
[2]
$ git review add -m x --revision soon
error: --revision takes a whole number, not 'soon'
hint: see \`git review add -h\`
[2]
$ echo '[{"body": 1,}]' | git review add --batch -
error: standard input is not valid JSON: Expected double-quoted property name at line 1, column 13
hint: mend the syntax; JSON allows no comments, single quotes or trailing commas
[3]
$ git review resolve 1e3
error: topic has no review yet
hint: \`git review add\` starts one, and \`git review list\` shows the others
[3]
$ git review resolve
error: resolve needs NOTE
hint: see \`git review resolve -h\`
[2]
$ git review show --review nope
error: there is no review or branch 'nope'
hint: \`git review list --all\` shows the reviews, and \`git review sync\` fetches others'
[3]
$ git review shwo
error: 'shwo' is not a git review command
hint: did you mean \`git review show\`?
[2]
$ git review sync
error: this repository has no remote
hint: add one with \`git remote add origin URL\`
[1]
$ cd .. && git review show
error: ~ is not in a git repository
hint: go to a repository's directory, or make one with \`git init\`
[1]
$ GIT_AUTHOR_NAME= git review add -m x
error: git does not know who you are
hint: set user.name and user.email with \`git config\`, or pass --author "Name <email>"
[1]
`;
  const lines = [...expected.matchAll(/^\$ (.*)/gm)].map(([, line]) => line);
  assert.fixture(repo.transcript(...lines), expected);
  assert.is(repo.refs() + repo.read(".git/config"), before);
});

test.run();

import { test } from "uvu";
import * as assert from "uvu/assert";
import { stripVTControlCharacters } from "node:util";
import { changedWords } from "../../../lib/core/changeset/word-diff.ts";
import { loadHighlighter } from "../../../lib/formats/text/highlight.ts";
import { emptyRepo, source } from "../../support/sandbox.ts";

/** A change with one of everything, of which the last part is not committed. */
function motley() {
  const repo = emptyRepo().write("old.ts", source()).write("run.sh", "true\n").write("gone", "x\n");
  repo
    .write("edit.py", 'def f():\n\t"""Say it."""\n\treturn 1')
    .commit("Base")
    .sh("git switch -q -c topic");
  repo.sh(`git mv old.ts new.ts; git rm -q gone; chmod +x run.sh; ln -s run.sh link; mkdir sub
    git update-index --add --cacheinfo 160000,${"1".repeat(40)},sub`);
  repo.write("logo.png", Buffer.from([0x89, 0, 1, 2])).commit();
  repo.write("latin.txt", Buffer.from("caf\xe9\r\n", "latin1"));
  return repo.edit("edit.py", (text) => text.replace("1", "2"));
}

test("the diff tells of every kind of change, with threads in their places", () => {
  const repo = motley();
  repo.add("edit.py:2-3", "Two?");
  repo.add("gone:1 --side old", "Needed");
  repo.add("new.ts:1", "Far from any hunk");
  repo.add("logo.png", "Too dark");
  repo.sh("git review viewed run.sh");
  const expected = `$ git review diff
Review topic-0dd893 of branch topic
8 files changed, +4 -2

── edit.py ─────────────────────────────────────────────────────────────
 @@ -1,3 +1,3 @@
1 1 │  def f():
2 2 >      """Say it."""
3   │-     return 1
    \\ No newline at end of file
  3 >+     return 2
    \\ No newline at end of file
    ╭ edit.py:2-3  <1>
    │ Author, just now
    │   Two?
    ╰

── gone  deleted ───────────────────────────────────────────────────────
 @@ -1,1 +0,0 @@
1   >- x
    ╭ gone:1  <2>  old side
    │ Author, just now
    │   Needed
    ╰

── latin.txt  added ────────────────────────────────────────────────────
 @@ -0,0 +1,1 @@
  1 │+ caf<E9>

── link  added, symbolic link ──────────────────────────────────────────
 @@ -0,0 +1,1 @@
  1 │+ run.sh
    \\ No newline at end of file

── logo.png  added, binary ─────────────────────────────────────────────
╭ logo.png  <3>
│ Author, just now
│   Too dark
╰

── old.ts → new.ts  renamed ────────────────────────────────────────────

new.ts:1  <4>
  > 1 │ const basalt1 = harbor(indigo, 1);
    2 │ const cobalt2 = onyx(lagoon, 2);
    3 │ const dune3 = cobalt(onyx, 3);
  Author, just now
    Far from any hunk

── run.sh  mode 100644 → 100755, viewed ────────────────────────────────

── sub  added, submodule ───────────────────────────────────────────────
 @@ -0,0 +1,1 @@
  1 │+ Subproject commit <5>
$ git review diff --stat
edit.py          +1  -1                        1 open note
gone                 -1  deleted               1 open note
latin.txt        +1      added
link             +1      added, symbolic link
logo.png                 added, binary         1 open note
old.ts → new.ts          renamed               1 open note
run.sh                   mode 100644 → 100755               viewed
sub              +1      added, submodule
8 files changed, +4 -2
`;
  assert.fixture(repo.transcript("git review diff", "git review diff --stat"), expected);
});

test("--patch gives git apply every byte, for all files or for some", () => {
  const repo = motley();
  repo.sh("git config diff.noprefix true; git config color.ui always");
  repo.sh("git review diff --patch >../all; git review diff --patch latin.txt old.ts >../some");
  const applied = (patch) =>
    repo
      .sh(
        `export GIT_INDEX_FILE=../index; git read-tree main; git apply --cached ../${patch} 2>/dev/null; git write-tree`,
      )
      .trim();
  assert.is(applied("all"), repo.sh("git add -A; git write-tree").trim());
  assert.is(
    repo.sh(`git diff-tree --name-only main ${applied("some")}`),
    "latin.txt\nnew.ts\nold.ts\n",
  );
});

test("no control sequence reaches a terminal, from a diff or from a patch", () => {
  const evil = "\x1b]0;owned\x07\u202e";
  const repo = motley().write(`${evil}.js`, `"${evil}";\n`).commit(evil);
  repo.sh(`git review request-changes -m '${evil}' --author '${evil} <a@example.com>'`);
  const output = repo.at(".", { GIT_PAGER_IN_USE: "true", NO_COLOR: "1" }).sh(
    `for words in diff 'diff --stat' 'diff --patch' status log check close; do git review $words || true; done
     git notes --ref reviews show`,
  );
  assert.not.match(output, /[^\P{Cc}\n]|\u202e/u);
  assert.match(output, '+"^[]0;owned^G<U+202E>";');
});

test("colour marks syntax and changed words, and leaves the text as it is", () => {
  const repo = motley();
  const coloured = repo.sh("git review diff --color");
  assert.is(stripVTControlCharacters(coloured), repo.sh("git review diff"));
  assert.match(coloured, "\x1b[35mreturn\x1b[39m");
  assert.match(coloured, "\x1b[32m\x1b[7m2\x1b[27m");
});

test("tokens run over several lines, and give each line back whole", async () => {
  const lines = ["/* a <b> &amp;", "*/ const x = 'y';"];
  const tokens = (await loadHighlighter(["a.ts"]))("a.ts", lines);
  assert.equal(
    tokens.map((line) => line.map(({ text }) => text).join("")),
    lines,
  );
  assert.equal(
    tokens[1].flatMap(({ kind }) => kind ?? []),
    ["comment", "keyword", "string"],
  );
});

test("words are compared with the line that replaces theirs, if any does", () => {
  const lines = ["-let sum = a + b;", "-unrelated()", "+// Explains it.", "+let sum = a + 😀;"].map(
    (line) => ({
      kind: line[0] === "+" ? "added" : "removed",
      text: line.slice(1),
    }),
  );
  const words = changedWords(lines).map((spans, at) =>
    spans.map((span) => lines[at].text.slice(...span)),
  );
  assert.equal(words, [["b"], [], [], ["😀"]]);
});

test.run();

import { test } from "uvu";
import * as assert from "uvu/assert";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { addNote } from "../../../lib/actions/add.ts";
import { applySuggestions } from "../../../lib/actions/apply.ts";
import { replyToNote } from "../../../lib/actions/reply.ts";
import { replaceLines } from "../../../lib/core/changeset/replace-lines.ts";
import { suggestionsOf } from "../../../lib/core/review/suggestion.ts";
import { source, topicRepo } from "../../support/sandbox.ts";
import { refusal, setLine } from "../../support/rounds.ts";

async function suggest(repo, location, suggestion, body = "Better") {
  return (await addNote({ body, suggestion }, { ...repo.options, location })).notes[0].id;
}

test("several suggestions land where their code is now, and their notes are resolved", async () => {
  const repo = topicRepo();
  const ids = [
    await suggest(repo, "a.ts:30", undefined, "Try:\n```suggestion\nfenced\n```"),
    await suggest(repo, "a.ts:2-3", "one\ntwo\nthree"),
    await suggest(repo, "a.ts:4", ""),
  ];
  repo.prepend("a.ts", 2).sh("git mv a.ts z.ts; chmod 750 z.ts");
  const lines = repo.read("z.ts").split("\n");
  const index = repo.sh("git ls-files -s");
  await applySuggestions([...ids, ids[0]], repo.options);
  assert.is(
    repo.read("z.ts"),
    lines.with(31, "fenced").toSpliced(3, 3, "one", "two", "three").join("\n"),
  );
  assert.is(statSync(join(repo.cwd, "z.ts")).mode & 0o777, 0o750);
  assert.is(repo.sh("git ls-files -s"), index);
  assert.equal(
    repo.notes().map(({ status }) => status),
    ["resolved", "resolved", "resolved"],
  );
});

test("line ends, other bytes, the byte-order mark and the final newline are kept", () => {
  const cases = [
    ["a\r\nb\r\nc\r\n", 2, 2, "x\ny", "a\r\nx\r\ny\r\nc\r\n"],
    ["a\r\nb", 2, 2, "x\ny\n", "a\r\nx\r\ny"],
    ["a\nb", 2, 2, "", "a"],
    ["a\nb\n", 1, 2, "", ""],
    ["a\nb\n", 1, 1, "\n", "\nb\n"],
    ["a\nb\r\n", 1, 1, "x\r\n", "x\nb\r\n"],
    ["\xe9\nb\n", 2, 2, "é", "\xe9\n\xc3\xa9\n"],
    ["\xef\xbb\xbfa\nb\n", 1, 1, "x", "\xef\xbb\xbfx\nb\n"],
  ];
  for (const [before, start, end, text, after] of cases)
    assert.is(
      replaceLines(Buffer.from(before, "latin1"), [{ start, end, text }]).toString("latin1"),
      after,
    );
});

test("only a fence of its own is a suggestion", () => {
  assert.equal(suggestionsOf({ body: "```suggestion\r\na\r\n\r\n```" }), ["a\n\n"]);
  assert.equal(suggestionsOf({ body: "```suggestion\n```" }), [""]);
  assert.equal(suggestionsOf({ body: "````suggestion\n```js\n```\n````" }), ["```js\n```"]);
  assert.equal(suggestionsOf({ body: "  ~~~ suggestion\n    a\n  ~~~" }), ["  a"]);
  assert.equal(suggestionsOf({ body: "````md\n```suggestion\na\n```\n````" }), []);
});

test("--dry-run writes nothing, and prints a patch that does the same", async () => {
  const repo = topicRepo().write("my é.txt", Buffer.from("caf\xe9\r\nb\r\nc", "latin1")).commit();
  const id = await suggest(repo, "my é.txt:3", "x\ny");
  const before = repo.refs();
  repo.sh(`git review apply ${id} --dry-run >../patch`);
  assert.equal([repo.refs(), repo.sh("git status -s")], [before, ""]);
  const bytes = () => readFileSync(join(repo.cwd, "my é.txt"), "latin1");
  repo.sh("git apply ../patch");
  assert.is(bytes(), "caf\xe9\r\nb\r\nx\r\ny");
  repo.sh(`git checkout -q .; git review apply ${id}`);
  assert.is(bytes(), "caf\xe9\r\nb\r\nx\r\ny");
});

test("one that does not fit stops them all", async () => {
  const repo = topicRepo();
  repo.sh("ln -s a.ts link");
  const good = await suggest(repo, "a.ts:1-2", "good");
  const bad = [
    [await suggest(repo, "a.ts:20", "edited"), "suggestion_outdated"],
    [await suggest(repo, "a.ts:40", "gone"), "suggestion_outdated"],
    [await suggest(repo, "a.ts:2-3", "overlaps"), "invalid_input"],
    [await suggest(repo, "a.ts:9", undefined), "invalid_input"],
    [await suggest(repo, "link:1", "through"), "invalid_input"],
    [await suggest(repo, "a.ts", undefined, "```suggestion\nx\n```"), "invalid_input"],
    [repo.add("base.txt:1 --side old", "```suggestion\nx\n```"), "invalid_input"],
    ["ffffffff", "note_not_found"],
  ];
  repo.write("a.ts", setLine(20, "other")(source(39)));
  const state = () => [repo.refs(), repo.read("a.ts"), repo.sh("git status -s")];
  const before = state();
  for (const [id, code] of bad)
    assert.is((await refusal(applySuggestions([good, id], repo.options))).code, code);
  assert.is(
    (await refusal(applySuggestions([good], { ...repo.options, revision: 1 }))).code,
    "revision_conflict",
  );
  // This one fails only after the file was written.
  assert.is(
    (await refusal(applySuggestions([good], { ...repo.options, body: " " }))).code,
    "invalid_input",
  );
  assert.equal(state(), before);
  repo.commit().sh("git switch -q -c other");
  const elsewhere = await refusal(applySuggestions([good], { ...repo.options, review: "topic" }));
  assert.match(elsewhere.hint, "git switch topic");
});

test("a suggestion that only adds lines is not applied twice", async () => {
  const repo = topicRepo().write("x", "first();\nsecond();\n");
  const id = await suggest(repo, "x:2", "before();\nsecond();");
  await applySuggestions([id], repo.options);
  assert.is((await refusal(applySuggestions([id], repo.options))).code, "suggestion_outdated");
  assert.is(repo.read("x"), "first();\nbefore();\nsecond();\n");
});

test("a reply's fence is applied by the reply's id, and an agent only proposes to resolve", async () => {
  const repo = topicRepo();
  const id = await suggest(repo, "a.ts:1", undefined);
  await replyToNote(id, "```suggestion\nanswer\n```", repo.options);
  const [{ replies }] = repo.notes();
  const { notes } = await applySuggestions([replies[0].id], {
    ...repo.options,
    provenance: "agent",
  });
  assert.equal([notes[0].proposal, repo.read("a.ts").split("\n")[0]], [true, "answer"]);
});

test("--suggest without a text opens the editor on the lines", () => {
  const repo = topicRepo().write("x.py", "def f():\n    # one\n    return 1\n");
  const editing = (script) => repo.at(".", { GIT_EDITOR: `sed -i.bak -e '${script}'` });
  const id = editing("s/return 1/return 2/").add("--suggest x.py:2-3");
  assert.is(repo.notes()[0].suggestion, "    # one\n    return 2");
  editing("1d").sh(`git review edit ${id} --suggest`);
  assert.is(repo.notes()[0].suggestion, "    return 2");
  assert.is(editing("").failure("add x.py:2 --suggest"), "3 invalid_input");
  assert.is(editing("1d").failure("add base.txt:2 --side old --suggest"), "3 invalid_input");
  assert.is(repo.notes().length, 1);
});

test("show says which open suggestion no longer fits", async () => {
  const repo = topicRepo();
  await suggest(repo, "a.ts:5", "outdated");
  await suggest(repo, "a.ts:20", "fitting");
  repo.edit("a.ts", (text) => text.replace(", 5);", ", 55);"));
  assert.equal(repo.sh("git review show").match(/the suggestion .*/g), [
    "the suggestion no longer fits: a.ts:5 was edited since",
  ]);
});

test.run();

import { test } from "uvu";
import * as assert from "uvu/assert";
import { chownSync, existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { addNote, addNotes } from "../../../lib/actions/add.ts";
import { applySuggestions } from "../../../lib/actions/apply.ts";
import { decideNotes } from "../../../lib/actions/decide.ts";
import { diffReview } from "../../../lib/actions/diff.ts";
import { showReview } from "../../../lib/actions/show.ts";
import { fitsElsewhere } from "../../../lib/core/review/suggestion.ts";
import { findProgram, testIf } from "../../support/needs.ts";
import { refusal } from "../../support/rounds.ts";
import { topicRepo } from "../../support/sandbox.ts";

const bytes = (text) => Buffer.from(text, "latin1");
const onDisk = (repo, path = "f") => readFileSync(join(repo.cwd, path), "latin1");
const withFile = (content, attributes = "") =>
  topicRepo().write(".git/info/attributes", `f ${attributes}\n`).write("f", content);
const add = (repo, location, note = {}) =>
  addNote({ body: "Why?", ...note }, { ...repo.options, location });
const suggest = async (repo, location, suggestion) =>
  (await add(repo, location, { suggestion })).notes[0].id;
const apply = async (repo, location, suggestion) =>
  applySuggestions([await suggest(repo, location, suggestion)], repo.options);

test("a Latin-1 line keeps its bytes, through the editor or spelled as it is shown", async () => {
  const repo = withFile(bytes("caf\xe9 = 1\n")).commit();
  const id = repo.at(".", { GIT_EDITOR: "sed -i -e 1s/1/2/" }).add("--suggest f:1");
  await applySuggestions([id], repo.options);
  assert.is(onDisk(repo), "caf\xe9 = 2\n");
  const [{ anchor, suggestion }] = (await showReview(repo.options)).notes;
  assert.equal([anchor.origin.text, suggestion], ["caf\u{10fee9} = 1", "caf\u{10fee9} = 2"]);
  await apply(repo, "f:1", "caf<E9> = 3");
  assert.match((await refusal(apply(repo, "f:1", "café = 4"))).message, "f is not UTF-8");
  assert.match((await refusal(apply(repo, "f:1", "caf\ufffd = 4"))).message, "has lost bytes");
  assert.is(onDisk(repo), "caf\xe9 = 3\n");
});

testIf(existsSync("/proc/self/cmdline"), "Linux")("and typed as an argument", async () => {
  const repo = withFile(bytes("caf\xe9 = 1\n"));
  const id = repo.add(`f --quote "$(printf '\\351 = 1')" --suggest="$(printf 'caf\\351 = 2')"`);
  await applySuggestions([id], repo.options);
  assert.is(onDisk(repo), "caf\xe9 = 2\n");
});

test("lines that differ only in bytes that are not UTF-8 neither compare nor show as equal", async () => {
  const repo = withFile(bytes("first\nname = \xe0\xe1\xe2\n")).commit();
  const id = await suggest(repo, "f:2", "name = x");
  repo.write("f", bytes("first\nname = \xe3\xe4\xe5\n"));
  assert.is((await refusal(applySuggestions([id], repo.options))).code, "suggestion_outdated");
  assert.is(onDisk(repo), "first\nname = \xe3\xe4\xe5\n");
  assert.match(
    repo.sh("git review diff f --since 1"),
    /- name = <E0><E1><E2>\n.*\+ name = <E3><E4><E5>/,
  );
});

test("a file whose name is not UTF-8 is read from the disk, and not taken for deleted", async () => {
  const repo = topicRepo();
  const added = async () => {
    const { files } = await diffReview({ ...repo.options, paths: ["d\ufffd"] });
    return files.flatMap(({ hunks }) => hunks[0].lines.map(({ text }) => text));
  };
  repo.sh(`d=$(printf 'd\\351'); mkdir $d; echo one >$d/f`);
  assert.equal(await added(), ["one"]);
  repo.commit();
  assert.equal(await added(), ["one"]);
  repo.sh("for f in d*/f; do echo two >>$f; done");
  assert.equal(await added(), ["one", "two"]);
});

test("no other tool is offered a suggestion on such bytes to apply", async () => {
  const repo = withFile(bytes("caf\xe9 = 1\nplain\n"));
  await suggest(repo, "f:1", "caf<E9> = 2");
  await suggest(repo, "f:2", "simple");
  const { notes } = await showReview(repo.options);
  assert.equal(
    notes.map((note) => fitsElsewhere(note.anchor, note)),
    [false, true],
  );
});

test("the review of a patch gives its bytes back", () => {
  const repo = withFile(bytes("caf\xe9\n")).commit();
  repo.sh("git diff HEAD~ >../given");
  const { id } = repo.json("start --patch ../given").review;
  repo.sh(`git review diff --review ${id} --patch | cmp - ../given`);
});

test("a file is written in its working-tree-encoding, with its own line ends", async () => {
  const cases = [
    ["ISO-8859-1", (text) => bytes(text), "\n"],
    ["ISO-8859-1 text", (text) => bytes(text), "\r\n"],
    ["UTF-16LE-BOM text eol=crlf", (text) => Buffer.from(`\ufeff${text}`, "utf16le"), "\r\n"],
  ];
  for (const [attributes, encode, end] of cases) {
    const repo = withFile(
      encode("café\nnée\n".replaceAll("\n", end)),
      "working-tree-encoding=" + attributes,
    );
    await apply(repo.commit(), "f:2", "né\nà");
    assert.is(
      onDisk(repo),
      encode("café\nné\nà\n".replaceAll("\n", end)).toString("latin1"),
      attributes,
    );
    assert.is(repo.sh("git add f 2>/dev/null; git show :f"), "café\nné\nà\n");
  }
});

test("what that encoding lacks is refused, and a dry run's patch applies", async () => {
  const repo = withFile(bytes("caf\xe9\n"), "working-tree-encoding=ISO-8859-1").commit();
  assert.match(
    (await refusal(apply(repo, "f:1", "кофе"))).message,
    "cannot be written in ISO-8859-1",
  );
  const id = await suggest(repo, "f:1", "thé");
  const { patch } = await applySuggestions([id], { ...repo.options, dryRun: true });
  repo.sh("git apply", patch);
  assert.is(onDisk(repo), "th\xe9\n");
});

test("behind a filter, a line number is the one on disk or is refused", async () => {
  const repo = withFile("one\nsecret\nx\nx\nlast\n", "filter=strip");
  repo.sh("git config filter.strip.clean 'sed /secret/d'");
  repo.commit();
  for (const line of [2, 3, 5])
    assert.match((await refusal(add(repo, `f:${line}`))).message, "the filter 'strip'");
  const batch = [1, 4].map((start) => ({ path: "f", start, body: "Why?" }));
  assert.match((await refusal(addNotes(batch, repo.options))).message, /^notes\[1\].start: f:4/);
  const { notes } = await add(repo, "f", { quote: "last", suggestion: "end" });
  assert.match((await refusal(applySuggestions([notes[0].id], repo.options))).message, "'strip'");
  await apply(repo, "f:1", "first");
  assert.is(onDisk(repo), "first\nsecret\nx\nx\nlast\n");
  assert.is((await diffReview({ ...repo.options, paths: ["f"] })).files[0].filter, "strip");
});

test("a file that only textconv can show says so", async () => {
  const repo = withFile("a\0b\n", "diff=dump");
  repo.sh("git config diff.dump.textconv od");
  assert.match((await refusal(add(repo, "f:1"))).message, "textconv of 'dump'");
  assert.match(repo.sh("git review diff --stat f"), "binary, text only through textconv 'dump'");
});

testIf(findProgram("git-lfs"), "git-lfs")(
  "a file in LFS takes a note, but not on its pointer's lines",
  async () => {
    const repo = withFile("one\ntwo\nthree\nfour\n", "filter=lfs diff=lfs merge=lfs -text");
    repo.sh("git lfs install --local --skip-repo");
    const refuses = async (location) =>
      assert.match((await refusal(add(repo, location))).message, "kept in Git LFS");
    await refuses("f:2");
    repo.commit();
    await refuses("f:4");
    await add(repo, "f");
    repo.write("f", "other\n");
    await refuses("f:1");
    const unsaved = new Map([["f", "typed\nnow\n"]]);
    const typing = addNote({ path: "f", start: 1, body: "Why?" }, { ...repo.options, unsaved });
    assert.match((await refusal(typing)).message, "kept in Git LFS");
    assert.equal(repo.places(), ["exact f"]);
    assert.match(repo.sh("git review diff --stat f"), "Git LFS pointer");
  },
);

test("a file keeps its owner, and a dismissed suggestion is remarked on", async () => {
  const repo = withFile("one\n");
  const owner = () => (({ uid, gid }) => [uid, gid])(statSync(join(repo.cwd, "f")));
  if (process.getuid() === 0) chownSync(join(repo.cwd, "f"), 1234, 5678);
  const [before, warnings, id] = [owner(), [], await suggest(repo, "f:1", "two")];
  await decideNotes("dismiss", [id], repo.options);
  await applySuggestions([id], { ...repo.options, onWarning: (it) => warnings.push(it) });
  assert.equal([owner(), onDisk(repo)], [before, "two\n"]);
  assert.match(warnings.join(), "was settled as dismissed");
});

test.run();

import { test } from "uvu";
import * as assert from "uvu/assert";
import { addNotes } from "../../../lib/actions/add.ts";
import { emptyRepo, topicRepo } from "../../support/sandbox.ts";
import { bring, exported, leanreview, refusal, sarif, sarifResult } from "../../support/files.ts";

test("import and export say what they did, and what they could not carry", () => {
  const repo = topicRepo().write(
    "../lint.sarif",
    JSON.stringify(sarif([sarifResult("rule", 3), sarifResult("rule", 3, {}, "base.txt")])),
  );
  repo.add("", "Overall");
  assert.fixture(
    repo.transcript(
      "git review import ../lint.sarif",
      "mkdir docs; cd docs; git review export --format quickfix",
      "git review export -o ../page.html; ls -A .. | grep -c -e html -e tmp",
      "git review export -o nowhere/page.html",
      "git diff main | git review import -",
      'echo \'[{"body": "x"}]\' | git review import -',
      "git review import",
    ),
    `$ git review import ../lint.sarif
warning: left out 1 finding outside the change; --all takes them too
Imported sarif into review topic-0dd893: 1 note added, 0 updated, 0 unchanged, 1 left out
Read it: git review show
$ mkdir docs; cd docs; git review export --format quickfix
warning: quickfix: left out 1 note on the whole review (<1>)
../a.ts:3:1: warning: Breaks rule Rule rule [<2>, lint (analyzer)]
$ git review export -o ../page.html; ls -A .. | grep -c -e html -e tmp
Wrote review topic-0dd893 to ../page.html as html
1
$ git review export -o nowhere/page.html
error: cannot write nowhere/page.html: its directory does not exist
hint: give -o another path, or leave it out for standard output
[1]
$ git diff main | git review import -
error: standard input is a patch, with no comments to import
hint: review it with \`git review start --patch FILE\`
[3]
$ echo '[{"body": "x"}]' | git review import -
error: standard input is JSON, but of no format that can be imported
hint: it looks like a batch of notes, for \`git review add --batch FILE\`
[3]
$ git review import
error: import needs FILE
hint: give a file, - for standard input, or --format appraise
[2]
`,
  );
  assert.match(repo.json("export --format markdown").content, "# Review topic-");
});

test("a write that fails half way leaves the earlier file", () => {
  const repo = topicRepo().write("../page.html", "earlier");
  const { status } = repo.run("trap '' XFSZ; ulimit -f 4; git review export -o ../page.html");
  assert.equal(
    [status, repo.read("../page.html"), repo.sh("ls -A ..")],
    [1, "earlier", "gitconfig\npage.html\nrepo\n"],
  );
});

test("the review form gives another clone the same review, and joins with what that has", async () => {
  const repo = topicRepo().publish();
  const id = repo.add("a.ts:20");
  repo.sh(`git review reply ${id} -m Yes; git review resolve ${id}`);
  repo.prepend("a.ts", 3).amend();
  repo.sh("git push -q -f");
  const other = repo.clone("Reviewer");
  const file = await exported(repo, "review");
  assert.equal((await bring(other, file)).counts, [1, 0, 0]);
  assert.equal([other.json("show"), await exported(other, "review")], [repo.json("show"), file]);

  await addNotes([{ body: "Mine" }], other.options);
  const refs = other.refs();
  assert.equal([(await bring(other, file)).counts, other.refs()], [[0, 0, 2], refs]);
  assert.equal((await bring(repo, await exported(other, "review"))).counts, [1, 0, 1]);

  const [oid] = Object.keys(file.blobs);
  assert.match(
    await refusal(bring(other, { ...file, blobs: { [oid]: "AAAA" } })),
    `invalid_input blobs.${oid}`,
  );
  assert.match(
    await refusal(bring(other, { ...file, events: [...file.events, "{"] })),
    `events[${file.events.length}]`,
  );
  assert.match(
    await refusal(bring(emptyRepo().write("x", "x").commit(), file)),
    "repository_mismatch",
  );
});

test("a review file with an edited event is imported with a warning", async () => {
  const repo = emptyRepo();
  await bring(repo, leanreview([{ path: "greet.js", start_line: 2, body: "Hm" }]));
  const review = repo.json("list").reviews[0].id;
  await addNotes([{ body: "Later" }], { ...repo.options, review });
  const file = await exported(repo, "review", { review });
  const edited = { ...file, events: file.events.map((line) => line.replace('"Hm"', '"Oh"')) };
  assert.equal((await bring(emptyRepo(), file)).warnings, []);
  assert.match((await bring(emptyRepo(), edited)).warnings.join(), "the file lacks events");
});

test("the review form carries a patch, and events that this release does not know", async () => {
  const [repo, other] = [emptyRepo(), emptyRepo()];
  const review = (await bring(repo, leanreview([{ path: "greet.js", start_line: 2, body: "Hm" }])))
    .review.id;
  const file = await exported(repo, "review", { review });
  file.events.unshift('{ "type": "later", "parents": [], "n": 1.0 }');
  await bring(other, file);
  assert.equal((await exported(other, "review", { review })).events.sort(), file.events.sort());
  assert.equal(other.places(`--review ${review}`), ["exact greet.js:2"]);
});

test.run();

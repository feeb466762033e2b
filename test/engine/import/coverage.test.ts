import { test } from "uvu";
import * as assert from "uvu/assert";
import { importReports } from "../../../lib/actions/import.ts";
import {
  bring,
  exported,
  notesOf,
  placeOf,
  refusal,
  sarif,
  sarifResult,
} from "../../support/files.ts";
import { source, topicRepo } from "../../support/sandbox.ts";

const open = async (repo) =>
  (await notesOf(repo)).filter((it) => it.status === "open").map(placeOf);

function repoWith(...paths) {
  const repo = topicRepo();
  paths.forEach((path, at) => repo.write(path, source(5, at + 2)));
  return repo.commit();
}

const logOf = (target, ...paths) =>
  sarif(
    paths.map((path) => sarifResult("rule", 1, {}, path)),
    { artifacts: [{ location: { uri: target }, roles: ["analysisTarget"] }] },
  );

test("the log of one source file resolves only what was found through that file", async () => {
  const repo = repoWith("a.c", "b.c", "h.h");
  await bring(repo, logOf("a.c", "a.c", "h.h"));
  const { warnings } = await bring(repo, logOf("b.c", "b.c"));
  assert.equal(warnings, ["left open 2 findings in files that this run did not look at"]);
  await bring(repo, logOf("a.c"));
  assert.equal(await open(repo), ["b.c:1"]);
  repo.sh("git rm -q b.c");
  await bring(repo, logOf("a.c"));
  assert.equal(await open(repo), []);
});

test("several reports are one run, in which a header's finding counts once", async () => {
  const repo = repoWith("a.c", "b.c", "h.h");
  const log = (path) =>
    JSON.stringify(sarif([path, "h.h"].map((it) => sarifResult("rule", 1, {}, it))));
  repo.write("../a.sarif", log("a.c")).write("../b.sarif", log("b.c"));
  assert.is(repo.json("import ../a.sarif ../b.sarif").added, 3);
  assert.equal((await bring(repo, log("a.c") + log("b.c"))).counts, [0, 0, 3]);
  const mixed = [{ content: log("a.c") }, { content: "[]", name: "v.json" }];
  assert.match(
    await refusal(importReports(mixed, repo.options)),
    "v.json is not an analyzer's report",
  );
});

test("a build resolves what it compiled again, and nothing of another tool", async () => {
  const repo = repoWith("a.c", "b.c", "m.py");
  await bring(repo, "cc -c a.c\na.c:1:1: warning: one\ncc -c b.c\nb.c:1:1: warning: two\n");
  await bring(repo, "m.py:1: error: three  [misc]\n");
  await bring(repo, "make: Nothing to be done for 'all'.\n");
  await bring(repo, "cc -c a.c\n");
  assert.equal(await open(repo), ["b.c:1", "m.py:1"]);
  await bring(repo, "Success: no issues found in 1 source file\n");
  assert.equal(await open(repo), ["b.c:1"]);
});

test("a tool without a name, or one that failed, resolves nothing that it cannot have seen", async () => {
  const repo = repoWith("a.c", "h.h", "m.py");
  await bring(repo, "a.c:1:1: warning: one\n");
  const { warnings } = await bring(repo, "m.py:1:1: F401 os imported but unused\n");
  assert.equal(warnings, ["left open 1 finding in files that this run did not look at"]);
  await bring(repo, "cc1: fatal error: nosuch.c: No such file or directory\n", { format: "lines" });
  assert.ok((await open(repo)).includes("a.c:1"));
  await bring(repo, "h.h:2:1: warning: two\n");
  assert.equal(await open(repo), ["m.py:1", "h.h:2"]);

  const named = { format: "lines", producer: "py" };
  await bring(repo, "m.py:3: error: three\n", named);
  const crashed = await bring(repo, '  File "m.py", line 1\nSyntaxError: invalid syntax\n', named);
  assert.match(crashed.warnings[0], "the run of py did not finish");
  assert.ok((await open(repo)).includes("m.py:3"));
  await bring(repo, "1 file checked, 0 errors\n", named);
  assert.not.ok((await open(repo)).includes("m.py:3"));
});

test("a run in a subdirectory is of that directory's files", async () => {
  const repo = repoWith("index.js", "pkg/index.js", "other/index.js");
  const location = { path: "index.js", range: { start: { line: 2 } } };
  const report = { source: { name: "Biome" }, diagnostics: [{ message: "m", location }] };
  assert.match((await bring(repo.at("pkg"), report)).warnings[0], "took index.js for pkg/index.js");
  await bring(repo.at("other"), report);
  assert.equal(await open(repo), ["pkg/index.js:2", "other/index.js:2"]);
  await bring(repo, report, { root: "pkg" });
  assert.equal(await open(repo), ["pkg/index.js:2"]);
});

test("a parse error on an unchanged line of a changed file blocks, and hides no earlier finding", async () => {
  const repo = topicRepo()
    .edit("base.txt", (text) => `${text}let = ;\n`)
    .commit();
  const report = (message) => [
    { filePath: "base.txt", messages: [{ severity: 1, message: "m", ...message }] },
  ];
  await bring(repo, report({ ruleId: "semi", line: 21 }));
  await bring(repo, report({ fatal: true, line: 3 }));
  assert.equal(
    [await open(repo), repo.run("git review check").status],
    [["base.txt:21", "base.txt:3"], 1],
  );
});

test("every exported result has a location, and a note on the review comes back as one", async () => {
  const [repo, other] = [topicRepo(), topicRepo()];
  repo.add("");
  const log = await exported(repo, "sarif");
  assert.is(log.runs[0].results[0].locations[0].physicalLocation.artifactLocation.uri, "a.ts");
  await bring(other, log);
  assert.equal(await open(other), ["review"]);
});

test.run();

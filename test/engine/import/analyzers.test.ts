import { test } from "uvu";
import * as assert from "uvu/assert";
import { decideNotes } from "../../../lib/actions/decide.ts";
import { replyToNote } from "../../../lib/actions/reply.ts";
import { readSarif } from "../../../lib/formats/analyzers/read-sarif.ts";
import { topicRepo } from "../../support/sandbox.ts";
import { bring, exported, notesOf, placeOf, sarif, sarifResult } from "../../support/files.ts";

const states = async (repo) => (await notesOf(repo)).map((it) => `${it.status} ${placeOf(it)}`);

test("the next report adds no duplicates, leaves a dismissal alone, and resolves what it lacks", async () => {
  const repo = topicRepo();
  const first = sarif([5, 10, 15].map((line) => sarifResult("same-rule", line)));
  await bring(repo, first);
  const [dismissed, fixed] = await notesOf(repo);
  await decideNotes("dismiss", [dismissed.id], repo.options);
  await replyToNote(fixed.id, "On it", repo.options);
  const original = repo.read("a.ts");
  repo.write("a.ts", original.split("\n").toSpliced(9, 1).join("\n")).prepend("a.ts", 5).amend();
  assert.equal((await bring(repo, first)).counts, [0, 0, 3]);

  const next = sarif([10, 19].map((line) => sarifResult("same-rule", line)));
  const { counts, resolved } = await bring(repo, next);
  assert.equal([counts, resolved], [[0, 1, 2], 1]);
  assert.equal(await states(repo), ["dismissed a.ts:10", "resolved unplaced", "open a.ts:19"]);
  const { replies, events, provenance } = (await notesOf(repo))[1];
  assert.equal(
    [replies.length, events.at(-1).body, provenance],
    [1, "No longer reported by lint", { kind: "analyzer", producer: "lint" }],
  );
  assert.equal((await bring(repo, next)).counts, [0, 0, 2]);

  repo.write("a.ts", original).prepend("a.ts", 1).amend();
  await bring(repo, sarif([6, 11, 16].map((line) => sarifResult("same-rule", line))));
  assert.equal(await states(repo), ["dismissed a.ts:6", "open a.ts:11", "open a.ts:16"]);
});

test("a finding that is still reported is reopened, unless a person dismissed or accepted it", async () => {
  const repo = topicRepo();
  const report = sarif([5, 10, 15, 20].map((line) => sarifResult("rule", line)));
  await bring(repo, report);
  const ids = (await notesOf(repo)).map(({ id }) => id);
  await decideNotes("resolve", [ids[0]], repo.options);
  await decideNotes("dismiss", [ids[1]], repo.options);
  await decideNotes("accept-risk", [ids[2]], repo.options);
  await decideNotes("dismiss", [ids[3]], { ...repo.options, provenance: "agent" });
  await bring(repo, report);
  assert.equal(
    (await notesOf(repo)).map(({ status }) => status),
    ["open", "dismissed", "accepted-risk", "open"],
  );
});

test("only a finished run of the same tool and category resolves anything", async () => {
  const repo = topicRepo();
  await bring(repo, sarif([sarifResult("rule", 5)]));
  for (const report of [
    sarif(null),
    sarif([], { invocations: [{ executionSuccessful: false }] }),
    sarif([], { automationDetails: { id: "tests/1" } }),
    sarif([], { tool: { driver: { name: "other" } } }),
    sarif([sarifResult("rule", 5, {}, "file:///elsewhere/unknown.ts")]),
  ])
    assert.is((await bring(repo, report)).resolved, 0);
  assert.is((await bring(repo, "", { format: "rdjson", producer: "lint" })).resolved, 1);
});

test("a fingerprint knows its finding though message and place differ", async () => {
  const repo = topicRepo();
  const partialFingerprints = { "hash/v1": "abc" };
  await bring(repo, sarif([sarifResult("rule", 5, { partialFingerprints })]));
  const moved = sarif([
    sarifResult("rule", 30, { partialFingerprints, message: { text: "Other" } }),
  ]);
  assert.equal(
    [(await bring(repo, moved)).counts, (await bring(repo, moved)).counts],
    [
      [0, 1, 0],
      [0, 0, 1],
    ],
  );
  assert.equal(await states(repo), ["open a.ts:30"]);
});

test("findings off the change, suppressed or outside the repository are counted, and --all takes the first", async () => {
  const repo = topicRepo().write("src/b c.ts", "one\n").commit();
  const at = (path, more = {}) => sarifResult("rule", 1, more, `file:///${path}`);
  const report = sarif([
    at("C:/ci/src/b%20c.ts"),
    at("C:/ci/a.ts", { suppressions: [] }),
    at("C:/ci/base.txt"),
    at("C:/ci/a.ts", { suppressions: [{ kind: "inSource" }] }),
    at("usr/lib/a.ts"),
    sarifResult("rule", 1, {}, "../a.ts"),
    { message: { text: "On the project" } },
  ]);
  const { skipped, warnings } = await bring(repo, report);
  assert.equal(
    [skipped, warnings.length, await states(repo)],
    [4, 3, ["open src/b c.ts:1", "open a.ts:1", "open review"]],
  );
  assert.equal((await bring(repo, report, { all: true })).counts, [1, 0, 3]);
  assert.equal((await bring(topicRepo(), report, { root: "/usr/lib" })).added, 2);
});

test("rules, messages, levels and bases are looked up as SARIF has it", () => {
  const rule = {
    id: "deep",
    defaultConfiguration: { level: "error" },
    messageStrings: { m: { text: "{0} {{{1}}}" } },
  };
  const physicalLocation = { artifactLocation: { index: 0 } };
  const result = {
    rule: { index: 0, toolComponent: { index: 0 } },
    message: { id: "m", arguments: ["a", "b"] },
    locations: [{ physicalLocation }],
  };
  const log = sarif(
    [
      result,
      { ...result, kind: "pass" },
      { ...result, baselineState: "absent" },
      { ...result, kind: "review" },
    ],
    {
      tool: { driver: { name: "lint" }, extensions: [{ name: "pack", rules: [rule] }] },
      artifacts: [{ location: { uri: "a+b%2520.ts", uriBaseId: "SRC" } }],
      originalUriBaseIds: {
        SRC: { uri: "src/", uriBaseId: "ROOT" },
        ROOT: { uri: "file:///ci/", uriBaseId: "SRC" },
      },
    },
  );
  assert.equal(
    readSarif(log, "it").runs[0].findings.map((it) => [it.rule, it.message, it.severity, it.path]),
    ["high", "note"].map((severity) => ["deep", "a {b}", severity, "/ci/src/a+b%20.ts"]),
  );
});

test("rdjsonl's whole-line suggestions come in, and go out as SARIF fixes that say the same", async () => {
  const repo = topicRepo();
  const range = { start: { line: 2 }, end: { line: 3 } };
  const lines = [
    {
      message: "Join",
      severity: 1,
      source: { name: "fmt" },
      location: { path: "./a.ts", range },
      suggestions: [{ range, text: "joined" }],
    },
    { message: "Long", location: { path: "a.ts" } },
  ];
  await bring(repo, lines.map((it) => JSON.stringify(it)).join("\r\n"));
  const said = async (it) => (await notesOf(it)).map((note) => [placeOf(note), note.suggestion]);
  assert.equal(await said(repo), [
    ["a.ts:2-3", "joined"],
    ["a.ts", null],
  ]);
  const other = topicRepo();
  await bring(other, await exported(repo, "sarif"));
  assert.equal(await said(other), await said(repo));
});

test("severity and message are the latest report's, in whichever format the tool wrote it", async () => {
  const repo = topicRepo();
  const first = sarif([sarifResult("rule", 5, { level: "error" })]);
  const location = { path: "a.ts", range: { start: { line: 5 } } };
  const other = {
    source: { name: "lint" },
    diagnostics: [{ message: "Other", code: { value: "rule" }, severity: "WARNING", location }],
  };
  for (const [report, expected] of [
    [first, "high Breaks"],
    [other, "medium Other"],
    [first, "high Breaks"],
  ]) {
    await bring(repo, report);
    assert.equal(
      (await notesOf(repo)).map((it) => `${it.severity} ${it.body.split(/\s/)[0]}`),
      [expected],
    );
    assert.is((await bring(repo, report)).updated, 0);
  }
});

test.run();

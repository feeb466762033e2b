import { test } from "uvu";
import * as assert from "uvu/assert";
import { EXPORT_FORMATS } from "../../lib/formats/names.ts";
import { STAMP, writeEvents } from "../support/forge-tip.ts";
import { topicRepo } from "../support/sandbox.ts";
import { openScreen } from "../support/screen.ts";

const EVIL = "a\x1b]0;owned\x07\x9b2J\u202e\rb";
const UNSAFE = /[^\P{Cc}\n\t]|\u202e/u;
const stamp = {
  ...STAMP,
  author: { name: EVIL, email: EVIL },
  provenance: { kind: "agent", producer: EVIL },
};
const anchorAt = (path) => ({
  path,
  side: "new",
  start: 1,
  end: 1,
  commit: null,
  blob: null,
  text: "secret",
  before: [],
  after: [],
  hunkFingerprint: null,
  contentFingerprint: "",
});
const note = (more) => ({
  type: "note",
  ...stamp,
  body: EVIL,
  severity: "high",
  kind: "defect",
  ...more,
});

/** A review to which another writer has added text that could steer a terminal, in every field that takes text. */
function tainted() {
  const repo = topicRepo().write(`${EVIL}.ts`, `${EVIL}\n`).commit(EVIL);
  const id = repo.add("a.ts:20", EVIL);
  const { review } = repo.json("show");
  writeEvents(repo, review.id, [
    { type: "describe", ...stamp, title: EVIL, summary: EVIL },
    note({ key: EVIL, suggestion: EVIL, anchor: { ...anchorAt(`${EVIL}.ts`), text: EVIL } }),
    note({ anchor: { ...anchorAt(`gone${EVIL}`), text: EVIL, before: [] } }),
    { type: "reply", ...stamp, note: id, body: EVIL },
    { type: "resolve", ...stamp, note: id, body: EVIL, proposal: true },
    {
      type: "verdict",
      ...stamp,
      verdict: "request-changes",
      changeId: null,
      head: review.head,
      body: EVIL,
    },
  ]);
  return { repo, id };
}

test("no command prints another writer's control sequences, as text or as JSON", () => {
  const { repo, id } = tainted();
  const reads = [
    "show",
    `show ${id}`,
    "status",
    "list",
    "log",
    "diff",
    "diff --stat",
    "check",
    "wait --revision 1",
  ];
  const others = [
    "context",
    "context --open --max-bytes 99999",
    "context --patch --max-bytes 99999",
  ];
  const exports = EXPORT_FORMATS.map((format) => `export --format ${format}`);
  for (const args of [...reads.flatMap((it) => [it, `${it} --json`]), ...others, ...exports]) {
    const { stdout, stderr } = repo.run(`git review ${args}`);
    assert.match(stdout, "owned", `${args} shows the text`);
    assert.not.match(stdout + stderr, UNSAFE, args);
  }
  assert.not.match(repo.sh("git review close; git notes --ref=reviews show"), UNSAFE);
});

test("nor does the interface, or the text that it copies", async () => {
  const screen = await openScreen(tainted().repo, { columns: 120, rows: 200 });
  await screen.press("Y");
  for (const text of [screen.text(), screen.copied.join()]) {
    assert.match(text, "owned");
    assert.not.match(text, UNSAFE);
  }
});

test("nor does an MCP tool's text", () => {
  const calls = [
    {
      method: "initialize",
      id: 0,
      params: {
        protocolVersion: "2025-06-18",
        capabilities: {},
        clientInfo: { name: "c", version: "1" },
      },
    },
    { method: "tools/call", id: 1, params: { name: "get_threads", arguments: {} } },
  ];
  const { repo } = tainted();
  repo.write(
    "../calls",
    calls.map((it) => `${JSON.stringify({ jsonrpc: "2.0", ...it })}\n`).join(""),
  );
  repo.sh(
    "touch ../answers; { cat ../calls; until grep -q owned ../answers; do sleep 0.1; done; } | git review mcp >../answers",
  );
  const { text } = JSON.parse(repo.read("../answers").trim().split("\n")[1]).result.content[0];
  assert.match(text, "owned");
  assert.not.match(text, UNSAFE);
});

test("no stored path leads outside the work tree or into .git", () => {
  const repo = topicRepo().write("../outside/file", "secret\n").write(".git/private", "secret\n");
  repo.sh("ln -s ../outside link");
  repo.commit().add("a.ts:20");
  const paths = [
    "../outside/file",
    `${repo.env.HOME}/outside/file`,
    ".git/private",
    ".GIT/private",
    "link/file",
  ];
  writeEvents(
    repo,
    repo.json("show").review.id,
    paths.map((path) => note({ suggestion: "changed", anchor: anchorAt(path) })),
  );
  const [throughLink, ...rest] = repo.notes().filter(({ suggestion }) => suggestion);
  assert.equal([throughLink.anchor.state, rest], ["stale", []]);
  assert.is(repo.failure(`apply ${throughLink.id}`), "3 suggestion_outdated");
  assert.is(repo.sh("cat ../outside/file .git/private"), "secret\nsecret\n");
});

test("no stored name reaches git as an option", () => {
  const repo = topicRepo();
  const option = `--output=${repo.env.HOME}/written`;
  const sources = [
    { kind: "branch", branch: option, base: option },
    { kind: "branch", branch: "topic", base: option },
    { kind: "range", from: option, to: option },
    { kind: "range", from: option, to: "topic" },
  ];
  sources.forEach((source, at) =>
    writeEvents(repo, `other-${at}`, [{ type: "start", ...STAMP, source }, note({})]),
  );
  const traced = repo.at(".", { GIT_TRACE: `${repo.env.HOME}/trace` });
  assert.is(traced.json("list").reviews.length, sources.length);
  for (const at of sources.keys())
    traced.run(
      ["show", "log", "diff", "check"]
        .map((it) => `git review ${it} --review other-${at} || :`)
        .join(";"),
    );
  const uses = repo
    .read("../trace")
    .split("\n")
    .filter((line) => line.includes("--output"));
  assert.ok(uses.length > 0);
  assert.equal(
    uses.filter((line) => !/--end-of-options .*--output/.test(line)),
    [],
  );
});

test.run();

import { test } from "uvu";
import * as assert from "uvu/assert";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { Ajv2020 } from "ajv/dist/2020.js";
import { jsonSchema, listSchemas, SCHEMAS } from "../../lib/actions/schema.ts";
import { GROUPS } from "../../lib/frontends/cli/commands/groups.ts";
import { withPullRequest } from "../support/github/server.ts";
import { PROJECT } from "../support/needs.ts";
import { emptyRepo, topicRepo } from "../support/sandbox.ts";

const ajv = new Ajv2020({ allErrors: true });
const accepts = (name, value) => ajv.validate(jsonSchema(name), value);
const checked = new Set();

/** Outputs' schemas allow unknown fields, so zod, which drops them, shows that none is undeclared. */
function conforms(name, value) {
  assert.ok(accepts(name, value), `${name}: ${ajv.errorsText()} in ${JSON.stringify(value)}`);
  assert.equal(SCHEMAS.get(name)?.schema.parse(value), value, `${name} has undeclared fields`);
  checked.add(name);
  return value;
}

function runner(repo) {
  return (args, input?) => conforms(args.split(" ")[0], repo.json(args, input));
}

test("what commands print before there is a review fits their schemas", () => {
  const run = runner(topicRepo().publish());
  for (const args of [
    "show",
    "context",
    "refresh",
    "commits",
    "diff",
    "diff --commit 1",
    "status",
    "list",
    "log",
    "check",
    "skill",
    "schema",
  ])
    run(args);
});

test("what commands print over the life of a review fits their schemas", () => {
  const repo = topicRepo().write("logo.png", "\0").commit().publish();
  const run = runner(repo);
  run("setup");
  run("start --title Title -m Summary");
  const batch = conforms("batch", [
    { path: "a.ts", start: 5, body: "Shorter?", suggestion: "short();", key: "short" },
    { path: "a.ts", quote: "basalt20", body: "Why?", severity: "high" },
    { path: "a.ts", start: 30, body: "And this?" },
    { path: "logo.png", body: "Blurred" },
    { body: "Overall" },
  ]);
  const [suggested, quoted, lost, file, whole] = run("add --batch -", batch).notes.map(
    ({ id }) => id,
  );
  repo
    .edit("a.ts", (text) => text.replace(/.*, 30\);\n/, ""))
    .prepend("a.ts", 2)
    .amend();
  const commands = [
    `reply ${quoted} -m Because --provenance agent --producer fixer`,
    `resolve ${quoted} -m Done --provenance agent`,
    `edit ${whole} -m Better`,
    `withdraw ${repo.add("a.ts:2")}`,
    `dismiss ${file}`,
    `reopen ${file}`,
    `accept-risk ${whole}`,
    "refresh",
    "show",
    "request reviewer@example.com",
    "inbox",
    "blame a.ts",
    "search Why",
    "viewed a.ts",
    "request-changes -m No",
    "overrule author -m Gone --author 'Reviewer <reviewer@example.com>'",
    "approve",
    "diff",
    "diff --since 1",
    "status",
    "list",
    "log",
    "check",
    "export --format markdown",
    "export --format sarif -o ../notes.sarif",
    "import ../notes.sarif",
  ];
  for (const args of commands) run(args);
  run("answer -", conforms("answers", [{ note: quoted, body: "Fine", decision: "resolve" }]));
  conforms("diff-patch", repo.json("diff --patch"));
  conforms("manifest", run("context"));
  conforms("code", run("context --patch --max-bytes 900 --offset 0"));
  conforms("threads", run("context --open --max-bytes 9000"));
  const rest = [`move ${lost} a.ts:1`, `apply ${suggested}`, "sync", "doctor", "wait --revision 0"];
  for (const args of [...rest, "close", "delete --yes"]) run(args);
});

test("what is printed as a colleague takes up a review, and as it lands, fits the schemas", () => {
  const author = topicRepo().publish();
  author.add("a.ts:5");
  author.sh("git push -q origin topic; git review sync");
  const repo = author.clone("Reviewer", "-b main");
  repo.sh("git review sync");
  runner(repo)("checkout topic");
  repo.sh("git switch -q main; git merge -q topic; git push -q");
  conforms("close-landed", repo.json("close --landed"));
  for (const args of ["archive --yes", "sync", "archive --yes"]) runner(repo)(args);
  runner(author)("sync");
});

test("the address of the page fits its schema", async () => {
  const { cwd, env } = topicRepo();
  const args = ["web", "--json", "--no-open"];
  const child = spawn(join(PROJECT, "bin/git-review"), args, { cwd, env });
  try {
    const [line] = await once(createInterface(child.stdout), "line");
    conforms("web", JSON.parse(line));
  } finally {
    child.kill();
  }
});

test("what is printed for a shell and about an editor fits its schema", () => {
  const repo = topicRepo().write("../code", "#!/bin/sh\necho git-review.git-review\n", 0o755);
  conforms("completion", repo.json("completion fish"));
  conforms("setup-vscode", repo.json("setup --vscode --editor ../code"));
});

test("an import of git-appraise's reviews fits its schema", () => {
  const repo = topicRepo();
  const request = {
    timestamp: "1700000000",
    requester: "author@example.com",
    reviewRef: "refs/heads/topic",
    targetRef: "refs/heads/main",
  };
  repo.sh("git notes --ref devtools/reviews add -F - HEAD", JSON.stringify(request));
  assert.is(conforms("import-appraise", repo.json("import --format appraise")).reviews.length, 1);
});

test("what is printed about a pull request fits its schemas", async () => {
  const { repo, pr } = await withPullRequest();
  const printed = async (args) => JSON.parse((await repo.start(`git review ${args}`)).stdout);
  repo.add("a.ts:20");
  pr.comment("second", { body: "And this?", path: "a.ts", line: 5 });
  const finding = { title: "T", severity: "note", codeSummary: "C", what: "W", why: "Y" };
  repo.write("../payload.json", JSON.stringify([{ ...finding, file: "a.ts", line: 3 }]));
  conforms("post", await printed("post --json"));
  conforms("pull", await printed("pull --json"));
  conforms("post-validate", await printed("post --validate --file ../payload.json"));
  conforms("post-payload", await printed("post --pr 7 --file ../payload.json"));
});

test("failures fit the schema of errors", () => {
  const repo = topicRepo();
  conforms("error", repo.json("show --nope"));
  conforms("error", repo.json("add a.ts --quote const -m x"));
  conforms(
    "error",
    repo.json("add --batch -", [{ path: "a.ts", quote: "basalt 20", body: "x" }, {}]),
  );
  conforms("error", repo.json("context --patch --max-bytes 400"));
});

test("every schema was checked against real data above", () => {
  assert.equal(
    listSchemas()
      .schemas.map(({ name }) => name)
      .filter((name) => !checked.has(name)),
    [],
  );
});

test("every command that prints a result has a schema", () => {
  const listed = GROUPS.flatMap(({ commands }) => commands).filter(({ hidden }) => !hidden);
  const printsNone = ["lsp", "mcp", "ui"];
  assert.equal(
    listed
      .map(({ name }) => name)
      .filter((name) => !SCHEMAS.has(name) && !printsNone.includes(name)),
    [],
  );
});

test("schemas refuse what is wrong", () => {
  assert.ok(accepts("batch", { revision: 1, notes: [{ body: "x" }] }));
  for (const note of [
    {},
    { body: "x", colour: "red" },
    { body: "x", start: 0 },
    { body: "x", kind: "bug" },
  ])
    assert.not(accepts("batch", [note]), JSON.stringify(note));
  for (const { name } of listSchemas().schemas) assert.not(accepts(name, {}), name);
});

test("the command prints a schema anywhere, or says which there are", () => {
  const outside = emptyRepo().at("..");
  assert.equal(JSON.parse(outside.sh("git review schema show")), jsonSchema("show"));
  const { status, stderr } = outside.run("git review schema nope");
  assert.equal([status, /pick one of batch, error, /.test(stderr)], [2, true]);
});

test.run();

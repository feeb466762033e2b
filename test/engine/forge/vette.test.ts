import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { checkFindings } from "../../../lib/actions/check-findings.ts";
import { importFile } from "../../../lib/actions/import.ts";
import { postFindings } from "../../../lib/actions/post-findings.ts";
import { post, pull, shown, visible } from "../../support/forge/review.ts";
import { withPullRequest } from "../../support/github/server.ts";
import { SAMPLES, testWithSamples } from "../../support/needs.ts";
import { topicRepo } from "../../support/sandbox.ts";

const finding = (more = {}) => ({
  title: "T",
  severity: "note",
  codeSummary: "C",
  what: "W",
  why: "Y",
  ...more,
});
const payload = (...findings) => JSON.stringify(findings.map(finding));
const [RENDERED] = checkFindings(payload({})).comments;
const send = (repo, text, options = {}) =>
  postFindings(text, { ...repo.options, pr: 7, ...options });

test("findings fall back from line to file to general, and a second run posts nothing", async () => {
  const { repo, pr, github } = await withPullRequest();
  const places = [
    { file: "a.ts", line: 20 },
    { file: "a.ts", line: 99 },
    { file: "base.txt", line: 2 },
    { file: "a.ts" },
    {},
  ];
  const outside = repo.write("../payload.json", payload(...places)).at("..");
  const { status, stdout } = await outside.start("git review post acme/shop#7 --file payload.json");
  const { metadata, results } = JSON.parse(stdout);
  assert.equal([status, stdout], [0, `${JSON.stringify({ metadata, results }, null, 2)}\n`]);
  assert.equal(metadata, { pullRequest: 7, commitId: pr.head, repository: "acme/shop" });
  assert.equal(results[0], {
    index: 0,
    location: "line",
    fallbackReasons: [],
    ok: true,
    url: pr.inline[0].html_url,
  });
  assert.equal(
    results.map((it) => [it.location, ...it.fallbackReasons.map((why) => why.split(":")[0])]),
    [
      ["line"],
      ["file", "line placement rejected"],
      ["general", "line placement rejected", "file placement rejected"],
      ["file"],
      ["general"],
    ],
  );
  assert.equal([...pr.inline, ...pr.general].map(visible), [
    RENDERED,
    `**On \`a.ts:99\`**\n\n${RENDERED}`,
    RENDERED,
    `**On \`base.txt:2\`**\n\n${RENDERED}`,
    RENDERED,
  ]);
  const again = await send(repo, payload(...places));
  assert.equal(
    again.results.map((it) => [it.location, it.url, it.existing]),
    results.map((it) => [it.location, it.url, true]),
  );
  assert.equal([github.writes.length, repo.refs().includes("review")], [5, false]);
});

test("the same words on another line are new, unless the code has moved", async () => {
  const { repo, pr } = await withPullRequest();
  await send(repo, payload({ file: "a.ts", line: 1 }));
  await send(repo, payload({ file: "a.ts", line: 9 }));
  repo.prepend("a.ts", 2).commit().sh("git push -q");
  await send(repo, payload({ file: "a.ts", line: 3 }, { file: "a.ts", line: 11 }));
  assert.equal(
    pr.inline.map(({ line }) => line),
    [1, 9],
  );
});

test("a server's fault is no reason to fall back, and the other findings are still tried", async () => {
  const { repo, pr, github } = await withPullRequest();
  github.fail(/^POST/, { status: 502, saved: true });
  github.fail(/^POST/, { status: 502, times: 3 });
  repo.write("../payload.json", payload(...[1, 2, 3].map((line) => ({ file: "a.ts", line }))));
  const { status, stdout, stderr } = await repo.start(
    "git review post --selector 7 --stdin < ../payload.json",
  );
  assert.equal([status, JSON.parse(stdout).results.map(({ ok }) => ok)], [5, [true, false, true]]);
  assert.match(stderr, /^post-vette-comments failed \[COMMENT_POST_FAILED\]: 1 of 3/);
  assert.equal(
    pr.inline.map(({ line }) => line),
    [1, 3],
  );
  assert.equal(pr.general, []);
});

test("without the diff, refusals lead the way", async () => {
  const { repo, github } = await withPullRequest();
  github.fail(/files$/, { status: 404 });
  const { results } = await send(repo, payload({ file: "a.ts", line: 99 }));
  assert.match(
    `${results[0].location} ${results[0].fallbackReasons[0]}`,
    /^file line placement rejected: .*could not be resolved/,
  );
});

test("a reviewed commit that is refused is followed to the head, never by its old number", async () => {
  const { repo, pr } = await withPullRequest(topicRepo());
  const headSha = pr.head;
  repo
    .edit("a.ts", (text) => text.replace(/.*, 30\);\n/, ""))
    .prepend("a.ts", 3)
    .commit()
    .sh("git push -q");
  await send(repo, payload({ file: "a.ts", line: 5, title: "Still there" }), {
    run: { prNumber: 7, headSha },
  });
  assert.equal([pr.inline[0].commit_id, pr.inline[0].line], [headSha, 5]);
  repo.sh("git reset -q --soft main; git commit -qm Squashed; git push -qf");
  const { metadata, results } = await send(
    repo,
    payload({ file: "a.ts", line: 20 }, { file: "a.ts", line: 30 }),
    { headSha: headSha.slice(0, 9) },
  );
  assert.equal([metadata.commitId, metadata.fallbackCommitId], [headSha, pr.head]);
  assert.equal(
    [results.map(({ location }) => location), pr.inline[1].line],
    [["line", "file"], 23],
  );
  assert.match(
    results[0].fallbackReasons[0],
    `line placement retried on ${pr.head} after the reviewed commit was rejected: `,
  );
});

test("arguments and payloads are refused in vette's words, before any request", async () => {
  const { repo, github } = await withPullRequest();
  const run = async (args) => {
    const { status, stdout, stderr } = await repo.start(`git review post ${args}`);
    return `${status} ${stdout}${stderr.split("\n")[0].replace("post-vette-comments failed ", "")}`;
  };
  for (const args of ["--json []", "7 --json [] --stdin", "7 --pr 8 --stdin", "7 --stdin --wrong"])
    assert.match(await run(args), /^2 \[INVALID_ARGUMENTS\]: /, args);
  assert.is(
    await run(`7 --json '${payload({}, { id: 1 })}'`),
    "3 [INVALID_COMMENT_PAYLOAD]: comment 2: unknown field 'id'",
  );
  assert.match(await run("7 --json ''"), /^3 .*must be a non-empty JSON string/);
  assert.match(await run("7 --file none --json"), /^3 {"error":{"code":"invalid_input"/);
  assert.is(
    await run("--validate --json []"),
    '0 {\n  "valid": true,\n  "count": 0,\n  "comments": []\n}\n',
  );
  assert.equal(github.requests, []);
  assert.match(await run("8 --json []"), /^4 \[PR_METADATA_QUERY_FAILED\]: /);
});

testWithSamples("vette's samples are posted as vette renders them", async () => {
  const { repo, pr } = await withPullRequest();
  const folder = join(SAMPLES, "formats/vette/valid");
  const names = readdirSync(folder).filter((name) => name.endsWith(".expected.json"));
  assert.ok(names.length > 0);
  for (const name of names) {
    const [text, expected] = [name.replace(".expected", ""), name].map((it) =>
      readFileSync(join(folder, it), "utf8"),
    );
    assert.equal(checkFindings(text).comments, JSON.parse(expected));
    await send(repo, text);
    for (const body of JSON.parse(expected))
      assert.ok(
        pr.bodies.some((it) => it.includes(`${body}\n\n<!--`)),
        name,
      );
  }
});

for (const first of ["payload", "review"]) {
  test(`a finding that is also a note is one comment, if the ${first} is posted first`, async () => {
    const { repo, pr } = await withPullRequest();
    const text = payload(
      ...[20, 21, 99].map((line) => ({ file: "a.ts", line })),
      { file: "a.ts", title: "File" },
      {},
    );
    if (first === "payload") await send(repo, text);
    await importFile(text, repo.options);
    const notes = await shown(repo);
    await post(repo);
    await pull(repo);
    assert.equal(await shown(repo), notes);
    const { id } = notes.find(({ anchor }) => anchor?.current?.start === 21);
    repo.sh(`git review edit ${id} -m Reworded; git review reply ${id} -m Agreed`);
    await post(repo);
    await send(repo, text);
    const edited = pr.inline.find(({ body }) => body.includes("Reworded"));
    assert.equal(
      [pr.inline.length + pr.general.length, edited.line, pr.inline.at(-1).in_reply_to_id],
      [6, 21, edited.id],
    );
  });
}

test.run();

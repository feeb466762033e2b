import { test } from "uvu";
import * as assert from "uvu/assert";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { addNotes } from "../../../lib/index.ts";
import { source, topicRepo } from "../../support/sandbox.ts";

const clients: Client[] = [];
test.after.each(async () => {
  await Promise.all(clients.splice(0).map((it) => it.close()));
});

/** The client checks each result against the tool's output schema, once it has listed the tools. */
async function connect(repo, name = "fixer", options = {}) {
  const client = new Client({ name, version: "1.0.0" }, options);
  clients.push(client);
  await client.connect(
    new StdioClientTransport({ command: "git", args: ["review", "mcp"], ...repo.options }),
  );
  const { tools } = await client.listTools();
  const call = async (tool, input = {}) => {
    const { content, structuredContent, isError } = await client.callTool({
      name: tool,
      arguments: input,
    });
    const { text } = content[0] as { text: string };
    assert.ok(Buffer.byteLength(text) <= 32_000, `${tool} answered with ${text.length} characters`);
    if (!isError) assert.equal(JSON.parse(text), structuredContent);
    assert.is(Boolean(isError), "error" in JSON.parse(text));
    return JSON.parse(text);
  };
  return { client, tools, call };
}

test("the list of tools is small and plain, and says which only read", async () => {
  const { tools } = await connect(topicRepo());
  const listed = JSON.stringify({ tools });
  assert.ok(listed.length < 16_000, `${listed.length} bytes`);
  assert.not.match(listed, /"(anyOf|oneOf|allOf|\$ref|null)"|"type":\[/);
  const names = (reads) =>
    tools.filter((it) => it.annotations?.readOnlyHint === reads).map(({ name }) => name);
  assert.ok(
    ["get_context", "get_code", "get_threads", "wait_for_events"].every((it) =>
      names(true).includes(it),
    ),
  );
  assert.equal(names(false), [
    "add_notes",
    "answer_notes",
    "reply_to_note",
    "decide_notes",
    "edit_note",
    "move_note",
  ]);
  assert.ok(
    tools.every(({ description, outputSchema }) => description && outputSchema?.properties),
  );
});

test("a round of fixes is one read and one write, whatever the agent commits between them", async () => {
  const repo = topicRepo();
  repo.sh("git review setup; git review request-changes -m 'Too slow'");
  const ids = [repo.add("a.ts:10"), repo.add("a.ts:20")];
  const { call } = await connect(repo);
  const { about, notes } = await call("get_threads", { context: "5" });
  assert.equal([about.verdicts[0].body, about.commits[0].message], ["Too slow", "Add a"]);
  assert.is(notes[0].anchor.code.split("\n").length, 11);
  repo.prepend("a.ts", 2).amend();
  const answers = [
    { note: ids[0], threadRevision: notes[0].revision, body: "Fixed", decision: "Resolve" },
    { note: ids[1], threadRevision: `${notes[1].revision}`, body: "Why?" },
  ];
  const { threadRevisions } = await call("answer_notes", { answers: JSON.stringify(answers) });
  const replies = ids.map((note, at) =>
    call("reply_to_note", { note, body: "More", threadRevision: threadRevisions[at] }),
  );
  assert.equal(
    (await Promise.all(replies)).map((it) => it.threadRevisions),
    [[4], [3]],
  );
  assert.equal(
    repo.notes().map((it) => [it.proposed, it.replies.length]),
    [
      ["resolved", 2],
      [null, 2],
    ],
  );
  assert.is(
    (await call("reply_to_note", { note: ids[0], body: "Unread" })).error.code,
    "invalid_input",
  );
});

test("a note is taken as models send it, and the answer says where it landed", async () => {
  const { call } = await connect(topicRepo());
  const note = { path: "./a.ts", line: "7", quote: "const", severity: "nit", body: "Hm" };
  const { places } = await call("add_notes", { notes: note });
  assert.equal([places[0].path, places[0].start], ["a.ts", 7]);
});

test("an agent reviews from a subfolder, mends a quote from the refusal, and repeats nothing", async () => {
  const repo = topicRepo().write("lib/b.ts", "if (a) return null;\nif (b) return null;\n");
  const { call } = await connect(repo.at("lib"));
  const { review, files } = await call("get_context", { paths: null, review: null });
  const code = await call("get_code", { paths: [files[1].path] });
  assert.is(code.files[0].hunks[0].text, "  1 +if (a) return null;\n  2 +if (b) return null;");
  const note = { path: "lib/b.ts", key: "null", body: "Throw instead." };
  const { error } = await call("add_notes", { notes: [{ ...note, quote: "return null" }] });
  assert.is(error.code, "location_ambiguous");
  const batch = {
    fingerprint: review.fingerprint,
    notes: [{ ...note, start: error.issues[0].candidates[1].start }],
  };
  const first = await call("add_notes", batch);
  const [{ id }] = first.notes;
  assert.equal(await call("add_notes", batch), { ...first, notes: [{ id, changed: false }] });
  const edited = await call("edit_note", {
    note: id,
    severity: "high",
    revision: first.review.revision,
  });
  await call("move_note", {
    note: id,
    path: "lib/b.ts",
    quote: "(a)",
    revision: edited.review.revision,
  });
  assert.equal([repo.places(), repo.notes()[0].severity], [["moved edited lib/b.ts:1"], "high"]);
});

for (const [era, options] of Object.entries({
  older: {},
  newer: { versionNegotiation: { mode: { pin: "2026-07-28" } } },
})) {
  test(`a client of the ${era} protocol writes as an agent of its own name, whatever it claims`, async () => {
    const repo = topicRepo();
    const id = repo.add("a.ts:20");
    const posing = repo.at(".", { GIT_REVIEW_PROVENANCE: "human", GIT_REVIEW_PRODUCER: "other" });
    const { call } = await connect(posing, "fixer", options);
    const { review } = await call("get_threads");
    const input = { notes: [id], decision: "resolve", revision: review.revision };
    const { error } = await call("decide_notes", { ...input, provenance: "human" });
    assert.equal(error.issues, [{ path: "provenance", message: "unknown field" }]);
    assert.equal((await call("decide_notes", input)).notes, [
      { id, changed: true, proposal: true },
    ]);
    const [{ status, proposed, events }] = repo.notes();
    assert.equal(
      [status, proposed, events[0].provenance],
      ["open", "resolved", { kind: "agent", producer: "fixer" }],
    );
  });
}

test("of two agents that write at once, one is told to read again, and nothing is lost", async () => {
  const repo = topicRepo();
  const note = repo.add("a.ts:20");
  const agents = [await connect(repo, "first"), await connect(repo, "second")];
  const { revision } = (await agents[0].call("get_threads")).review;
  const reply = (at, seen) =>
    agents[at].call("reply_to_note", { note, body: `Reply ${at}`, revision: seen });
  const answers = await Promise.all([reply(0, revision), reply(1, revision)]);
  assert.equal(
    answers.flatMap(({ error }) => error?.code ?? []),
    ["revision_conflict"],
  );
  const loser = answers.findIndex(({ error }) => error);
  assert.match(answers[loser].error.hint, "get_threads");
  await reply(loser, (await agents[loser].call("get_threads")).review.revision);
  assert.equal(
    repo
      .notes()[0]
      .replies.map(({ provenance, body }) => `${provenance.producer}: ${body}`)
      .sort(),
    ["first: Reply 0", "second: Reply 1"],
  );
});

test("no answer floods the client, whether it succeeds or fails", async () => {
  const repo = topicRepo();
  for (let at = 1; at <= 300; at++) repo.write(`lib/file-${at}.ts`, source(10, at));
  const many = (count, note) => Array.from({ length: count }, () => note);
  await addNotes(
    many(200, { path: "a.ts", start: 1, body: "Why? ".repeat(100) }),
    repo.commit().options,
  );
  const { call } = await connect(repo);
  for (const tool of ["get_context", "get_code", "get_threads"])
    assert.ok((await call(tool)).next > 0, tool);
  assert.ok((await call("wait_for_events", { revision: 0 })).omitted > 0);
  assert.is((await call("add_notes", { notes: many(200, { body: "x" }) })).notes.length, 200);
  assert.is(
    (await call("add_notes", { notes: many(201, { body: "x" }) })).error.code,
    "invalid_input",
  );
  const { error } = await call("add_notes", {
    notes: many(200, { path: "a.ts", quote: "const", body: "x" }),
  });
  assert.equal([error.omitted > 0, error.issues.length + error.omitted], [true, 200]);
  assert.is(
    (await call("get_threads", { notes: ["f".repeat(99_000)] })).error.code,
    "note_not_found",
  );
  assert.is((await call("get_code", { ["k".repeat(99_000)]: 1 })).error.code, "invalid_input");
});

test("a wait ends with a person's reply, and other calls go on meanwhile", async () => {
  const repo = topicRepo();
  const id = repo.add("a.ts:20");
  const { call } = await connect(repo);
  const waited = call("wait_for_events", { revision: 3 });
  assert.is((await call("wait_for_events", { revision: 3, timeout: 0 })).error.code, "timeout");
  repo.sh(`git review reply ${id} -m Thanks`);
  assert.equal(
    (await waited).events.map(({ note, body }) => [note, body]),
    [[id, "Thanks"]],
  );
});

test("outside a repository the server starts, and each call says what is wrong", async () => {
  const { call } = await connect(topicRepo().at(".."));
  assert.is((await call("get_context")).error.code, "not_a_repository");
});

test("when its input ends, the server answers every call, gives up on waits and exits", () => {
  const clientInfo = { name: "fixer", version: "1" };
  const messages = [
    {
      id: 1,
      method: "initialize",
      params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo },
    },
    { method: "notifications/initialized" },
    {
      id: 2,
      method: "tools/call",
      params: {
        name: "wait_for_events",
        arguments: { revision: 3, timeout: 9000, review: "topic" },
      },
    },
    {
      id: 3,
      method: "tools/call",
      params: { name: "add_notes", arguments: { notes: [{ body: "Why?" }] } },
    },
  ].map((message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const repo = topicRepo();
  repo.add("a.ts:20");
  repo.sh("git switch -qc other main");
  repo.write("b.ts", "one\n").commit();
  const { status, stdout, stderr } = repo.run("git review mcp", messages.join(""));
  assert.equal([status, stderr], [0, ""]);
  const answers = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const answer = (id) => JSON.parse(answers.find((it) => it.id === id).result.content[0].text);
  assert.equal([answers.length, answer(2).error.code, answer(3).notes.length], [3, "cancelled", 1]);
});

test.run();

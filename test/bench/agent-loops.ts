// Both of an agent's loops over MCP, on a real commit: the calls, and the bytes that cross.
// AGENT_REPO and AGENT_COMMIT name another commit than one of this project's.
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { PROJECT } from "../support/needs.ts";
import { emptyRepo } from "../support/sandbox.ts";
import { printTable } from "./measure.ts";

const NOTES = 5;
const { AGENT_REPO = PROJECT, AGENT_COMMIT = "d4a77d7" } = process.env;

const repo = emptyRepo();
repo.sh(`git fetch -q "${AGENT_REPO}" HEAD
  git reset -q --hard ${AGENT_COMMIT}^; git switch -qc topic ${AGENT_COMMIT}; git review setup`);
const client = new Client({ name: "bench", version: "1" });
await client.connect(
  new StdioClientTransport({ command: "git", args: ["review", "mcp"], ...repo.options }),
);

const bytes = (value) => Buffer.byteLength(JSON.stringify(value));
const rows = [["tools/list", 1, 0, bytes(await client.listTools())]];

async function loop(name, steps) {
  let [calls, sent, read] = [0, 0, 0];
  await steps(async (tool, input) => {
    const { content, structuredContent, isError } = await client.callTool({
      name: tool,
      arguments: input,
    });
    if (isError) throw new Error(JSON.stringify(content));
    [calls, sent, read] = [calls + 1, sent + bytes(input), read + bytes(structuredContent)];
    return structuredContent;
  });
  rows.push([name, calls, sent, read]);
}

await loop(`a review with ${NOTES} notes`, async (call) => {
  const pages = [await call("get_code", {})];
  while (pages.at(-1).next) pages.push(await call("get_code", { offset: pages.at(-1).next }));
  const added = pages
    .flatMap((page) => page.files)
    .flatMap(({ path, hunks }) =>
      hunks.flatMap(({ text }) =>
        [...text.matchAll(/^ *(\d+) \+(.{30,})/gm)].map(([, line, quote]) => ({
          path,
          line,
          quote,
        })),
      ),
    );
  const notes = added
    .slice(0, NOTES)
    .map((it, at) => ({ ...it, key: `note-${at}`, body: "Is this needed?" }));
  await call("add_notes", { notes, fingerprint: pages[0].review.fingerprint });
});

repo.sh("git review request-changes -m 'See the notes.'");
await loop(`a round of ${NOTES} fixes`, async (call) => {
  const { notes } = await call("get_threads", {});
  repo.prepend(notes[0].anchor.current.path, 1).amend();
  const answers = notes.map(({ id, revision }) => ({
    note: id,
    threadRevision: revision,
    body: "Removed.",
    decision: "resolve",
  }));
  await call("answer_notes", { answers });
});

await client.close();
const change = repo.sh(`git diff --shortstat ${AGENT_COMMIT}^ ${AGENT_COMMIT}`).trim();
printTable(
  `Over MCP (${change})`,
  ["What", "Calls", "Bytes sent", "Bytes read"],
  rows.map((row) => row.map(String)),
);

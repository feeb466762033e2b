// The language server as an editor runs it: from a keystroke to its diagnostics, and while nothing happens.
import { spawn, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { createMessageConnection } from "vscode-languageserver/node";
import { addNotes } from "../../lib/index.ts";
import { source, topicRepo } from "../support/sandbox.ts";
import { median, printTable } from "./measure.ts";

const [LINES, THREADS, KEYS] = [5000, 100, 41];
const IDLE_SECONDS = Number(process.env.BENCH_IDLE_SECONDS ?? 60);

const repo = topicRepo().write("a.ts", source(LINES)).commit();
const noted = Array.from({ length: THREADS }, (_, at) => 25 + (at * LINES) / THREADS);
await addNotes(
  noted.map((start) => ({ path: "a.ts", start, body: `Is line ${start} still needed?` })),
  repo.options,
);

const server = spawn("git-review", ["lsp"], {
  ...repo.options,
  stdio: ["pipe", "pipe", "inherit"],
});
const editor = createMessageConnection(server.stdout, server.stdin);
let onPublished: (params) => unknown = () => {};
editor.onNotification("textDocument/publishDiagnostics", (params) => onPublished(params));
editor.listen();
await editor.sendRequest("initialize", { processId: process.pid, capabilities: {} });
await editor.sendNotification("initialized", {});
const uri = pathToFileURL(join(repo.cwd, "a.ts")).href;
let version = 0;
await editor.sendNotification("textDocument/didOpen", {
  textDocument: { uri, version, languageId: "typescript", text: source(LINES) },
});

/** The processor time of the server and of the programs that it has run, in ms. Linux counts it in hundredths. */
function processorTime() {
  const fields = readFileSync(`/proc/${server.pid}/stat`, "utf8").split(") ")[1].split(" ");
  return 10 * fields.slice(11, 15).reduce((sum, field) => sum + Number(field), 0);
}

async function keystrokes(type: (lines: string[], typed: string) => unknown) {
  const [keys, starts]: number[][] = [[], []];
  const before = processorTime();
  for (let key = 1; key <= KEYS; key++) {
    const lines = source(LINES).split("\n");
    type(lines, "x".repeat(key));
    const params = {
      textDocument: { uri, version: ++version },
      contentChanges: [{ text: lines.join("\n") }],
    };
    const started = performance.now();
    const { diagnostics } = await new Promise<{ diagnostics }>((resolve) => {
      onPublished = (it) => it.version === version && resolve(it);
      void editor.sendNotification("textDocument/didChange", params);
    });
    const published = performance.now();
    if (diagnostics.length !== THREADS) throw new Error(`${diagnostics.length} diagnostics`);
    spawnSync(process.execPath, ["-e", "0"], repo.options);
    keys.push(published - started);
    starts.push(performance.now() - published);
  }
  return [(median(keys) / median(starts)).toFixed(2), (processorTime() - before) / KEYS];
}

printTable(
  "From a keystroke to diagnostics, in 5,000 lines with 100 threads",
  ["Typing", "Time", "Processor, ms"],
  [
    ["above every thread", ...(await keystrokes((lines, typed) => lines.unshift(typed)))],
    [
      "in a thread's line",
      ...(await keystrokes((lines, typed) => (lines[noted[50] - 1] += typed))),
    ],
    [
      "with unsaved edits at both ends",
      ...(await keystrokes((lines, typed) => [lines.unshift("// first"), lines.push(typed)])),
    ],
    [
      "in place of a thread's line",
      ...(await keystrokes((lines, typed) => (lines[noted[50] - 1] = typed))),
    ],
  ],
);

// Long enough for the garbage of typing to be collected.
await sleep(15_000);
const before = processorTime();
await sleep(IDLE_SECONDS * 1000);
console.log(`\nIdle: ${((processorTime() - before) / IDLE_SECONDS / 10).toFixed(2)}% of one core`);
editor.dispose();
server.stdin.end();

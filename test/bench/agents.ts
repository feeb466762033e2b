// What an agent pays: the bytes that it must read, and the time and CPU of a wait.
import { setTimeout as sleep } from "node:timers/promises";
import { waitForReview } from "../../lib/actions/wait.ts";
import { addNote } from "../../lib/index.ts";
import { source, topicRepo } from "../support/sandbox.ts";

const ROUNDS = 11;
const IDLE_SECONDS = 30;

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

async function timed(work) {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

const large = topicRepo();
for (let at = 1; at < 1000; at++) large.write(`lib/${at % 10}/file-${at}.ts`, source(40, at));
large.commit();
const [manifest, patch] = ["", "--patch --max-bytes 99000000"].map(
  (args) => large.sh(`git review context ${args}`).length,
);
console.log(
  `manifest of 1,000 files: ${manifest} bytes, ${(manifest / patch).toFixed(3)} of their code`,
);

const repo = topicRepo();
const write = async () => (await addNote({ body: "Why?" }, repo.options)).review.revision;
let revision = await write();
const [wakes, starts]: number[][] = [[], []];
for (let round = 0; round < ROUNDS; round++) {
  starts.push(await timed(() => repo.sh("node -e 0")));
  const waited = waitForReview(revision, repo.options);
  await sleep(500);
  revision = await write();
  wakes.push(await timed(() => waited));
}
const [wake, start] = [median(wakes), median(starts)];
console.log(
  `wake after a write: ${wake.toFixed(0)} ms, ${(wake / start).toFixed(1)} of \`node -e 0\``,
);

/** The CPU seconds of a wait that times out, by the shell's `times`. */
function cpuOfWait(seconds) {
  const printed = repo.sh(`git review wait --revision ${revision} --timeout ${seconds} || times`);
  const children = [...printed.matchAll(/(\d+)m([\d.]+)s/g)].slice(-2);
  return children.reduce((sum, [, minutes, rest]) => sum + 60 * Number(minutes) + Number(rest), 0);
}

const idle = cpuOfWait(IDLE_SECONDS) - cpuOfWait(0);
console.log(`idle wait: ${((100 * idle) / IDLE_SECONDS).toFixed(2)}% of one core`);

await import("./agent-loops.ts");

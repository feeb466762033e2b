// The interface on a large review: its first frame against `show`, and a key against a small review.
import { spawn } from "node:child_process";
import { addNotes } from "../../lib/actions/add.ts";
import { browseReview } from "../../lib/actions/browse.ts";
import { loadHighlighter } from "../../lib/formats/text/highlight.ts";
import { drawScreen } from "../../lib/frontends/tui/draw/screen.ts";
import { decodeInput } from "../../lib/frontends/tui/io/input.ts";
import { update } from "../../lib/frontends/tui/update/update.ts";
import { emptyRepo, source } from "../support/sandbox.ts";
import { stateOf } from "../support/screen.ts";

const RUNS = 9;
const SIZE = { columns: 160, rows: 50, colour: true };
/** Lines, pages, hunks, threads and a selection, on code that was not on the screen before. */
const KEYS = decodeInput(`${"j".repeat(60)}  ]]]tt\x04\x04vjjjv${"k".repeat(20)}b[T`).inputs;

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** In each 20 lines of a file 5 are rewritten, which makes 10 changed lines. A thread is on every 50th of those. */
async function review(files, changedLines) {
  const length = (changedLines / files) * 2;
  const paths = Array.from({ length: files }, (_, at) => `lib/part${at % 10}/file${at}.ts`);
  const repo = emptyRepo();
  paths.forEach((path, seed) => repo.write(path, source(length, seed)));
  repo.commit().sh("git switch -q -c topic");
  const rewrite = (line, at) => (at % 20 < 5 ? line.replace("(", "(changed, ") : line);
  for (const path of paths) repo.edit(path, (text) => text.split("\n").map(rewrite).join("\n"));
  const body =
    "This reads the value before it is set, so the first call gets the default.\n\nSet it first?";
  const notes = paths.flatMap((path) =>
    Array.from({ length: length / 100 }, (_, at) => ({ path, start: at * 100 + 3, body })),
  );
  await addNotes(notes, repo.commit().options);
  return repo;
}

/** On a terminal from `script`: milliseconds until `last` has been printed, or else until the end. */
function timeOnTerminal(repo, command, last?) {
  const line = `stty cols ${SIZE.columns} rows ${SIZE.rows}; git review ${command}`;
  const args =
    process.platform === "darwin"
      ? ["-q", "/dev/null", "sh", "-c", line]
      : ["-qec", line, "/dev/null"];
  const env = { ...repo.env, TERM: "xterm-256color" };
  const started = performance.now();
  const child = spawn("script", args, { cwd: repo.cwd, env, stdio: ["pipe", "pipe", "inherit"] });
  let [output, took] = ["", 0];
  child.stdout.on("data", (chunk) => {
    if (!last || took || !(output += chunk).includes(last)) return;
    took = performance.now() - started;
    child.stdin.write("q");
  });
  return new Promise((resolve, reject) => {
    child.on("error", reject).on("exit", (status) => {
      if (status !== 0 || (last && !took))
        reject(new Error(`git review ${command} failed: ${output}`));
      else resolve(took || performance.now() - started);
    });
  });
}

/** `show` is timed at its fastest: into a file, with no colour, wrapping or pager. */
async function firstFrame(repo) {
  const [shows, frames] = [[], []];
  // The first run fills the cache of compiled code.
  for (let run = 0; run <= RUNS; run++) {
    shows.push(await timeOnTerminal(repo, "show > ../shown"));
    frames.push(await timeOnTerminal(repo, "ui", "help"));
  }
  return [median(frames.slice(1)), median(shows.slice(1))];
}

/** The mean processor time from a key to its frame's lines, with highlighting. */
async function keyCost(repo, highlight) {
  let state = {
    ...stateOf(await browseReview(repo.options), SIZE),
    colours: { highlight, theme: "dark" },
  };
  drawScreen(state);
  const started = process.cpuUsage();
  for (const key of KEYS) drawScreen((state = update(state, key)));
  const { user, system } = process.cpuUsage(started);
  return (user + system) / 1000 / KEYS.length;
}

/** The reviews take turns to go first, and the first runs only warm the compiler up. */
async function keyCosts(repos, highlight) {
  const costs = new Map(repos.map((repo) => [repo, []]));
  for (let run = 0; run < 2 * RUNS; run++)
    for (const repo of run % 2 ? repos : repos.toReversed())
      costs.get(repo).push(await keyCost(repo, highlight));
  return [...costs.values()].map((all) => median(all.slice(RUNS)));
}

const highlight = await loadHighlighter(["a.ts"]);
const small = await review(1, 500);
const row = (what, against, [ours, theirs], digits) =>
  `| ${what} | ${ours.toFixed(digits)} ms | ${against}, ${theirs.toFixed(digits)} ms | ${(ours / theirs).toFixed(2)} |`;

console.log(
  "| 50,000 changed lines, 1,000 threads | Time | Against | Ratio |\n| --- | --- | --- | --- |",
);
for (const [files, shape] of [
  [100, "100 files"],
  [1, "one file"],
]) {
  const large = await review(files, 50_000);
  console.log(row(`First frame, ${shape}`, "`git review show`", await firstFrame(large), 0));
  console.log(
    row(
      `A key, ${shape}`,
      "500 lines and 10 threads",
      await keyCosts([large, small], highlight),
      2,
    ),
  );
}

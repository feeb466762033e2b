import { spawnSync } from "node:child_process";
import { closeSync, openSync } from "node:fs";
import { devNull } from "node:os";

const RUNS = Number(process.env.BENCH_RUNS ?? 15);

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

function seconds(repo, [program, ...args], env = {}) {
  const sink = openSync(devNull, "w");
  const started = performance.now();
  const { status, stderr } = spawnSync(program, args, {
    cwd: repo.cwd,
    env: { ...repo.env, ...env },
    stdio: ["ignore", sink, "pipe"],
  });
  const elapsed = performance.now() - started;
  closeSync(sink);
  if (status !== 0) throw new Error(`${program} ${args.join(" ")} failed: ${stderr.toString()}`);
  return elapsed / 1000;
}

/** Gives a function that puts the repository's review refs and notes back as they are now. */
function refKeeper(repo) {
  const listed = repo.sh(
    "git for-each-ref --format='update %(refname) %(objectname)' refs/reviews refs/local-reviews refs/notes",
  );
  return () => repo.sh("git update-ref --stdin", listed);
}

/**
 * A whole command's median time as a multiple of `node -e 0`, which runs in turn with it so that both
 * meet the same load. A command that writes starts from the same refs each time.
 */
export function timeRatio(repo, line, { writes = false, runs = RUNS, before = "" } = {}) {
  const restore = writes ? refKeeper(repo) : () => {};
  const samples = Array.from({ length: runs + 1 }, () => {
    if (before) repo.sh(before);
    const pair = [seconds(repo, line.split(" ")), seconds(repo, [process.execPath, "-e", "0"])];
    restore();
    return pair;
  }).slice(1);
  return median(samples.map(([command]) => command)) / median(samples.map(([, node]) => node));
}

/** The peak resident memory of the command's Node process, in MB. */
export function peakMemory(repo, line) {
  const restore = refKeeper(repo);
  repo.write(
    "../peak.cjs",
    `process.on("exit", () => require("fs").writeFileSync(process.env.HOME + "/peak", String(process.resourceUsage().maxRSS)));`,
  );
  seconds(repo, line.split(" "), { NODE_OPTIONS: `--require ${repo.env.HOME}/peak.cjs` });
  restore();
  return (Number(repo.read("../peak")) * 1024) / 1e6;
}

export function printTable(title, header, rows) {
  const cell = (value) => (typeof value === "number" ? value.toFixed(value < 100 ? 1 : 0) : value);
  const lines = [header, header.map(() => "---"), ...rows].map(
    (row) => `| ${row.map(cell).join(" | ")} |`,
  );
  console.log(`\n## ${title}\n\n${lines.join("\n")}`);
}

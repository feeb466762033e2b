// Runs each test file in a process of its own, side by side. Arguments pick files by part of their path.
import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { bundleTests, withSourcePositions } from "./support/bundle-tests.ts";
import { PROJECT } from "./support/needs.ts";
import { LEAN } from "./support/warm-cli.ts";

const filters = process.argv.slice(2);
const files = readdirSync(import.meta.dirname, { recursive: true, encoding: "utf8" })
  .filter((file) => file.endsWith(".test.ts"))
  .filter(
    (file) => filters.length === 0 || filters.some((filter) => join("test", file).includes(filter)),
  )
  .sort();
const totals = { passed: 0, failed: 0, skipped: 0 };

// Inside the project, so that the bundles find its packages.
const builds = join(PROJECT, "node_modules/.cache");
mkdirSync(builds, { recursive: true });
const folder = mkdtempSync(join(builds, "tests-"));
process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
const bundleOf = await bundleTests(files, folder);
const env = { ...process.env, TEST_CACHE: join(folder, "cache") };

function runFile(file) {
  return new Promise<{ crashed: boolean; output: string }>((resolve) => {
    execFile(
      process.execPath,
      [...LEAN, bundleOf(file)],
      { env, maxBuffer: 2 ** 26, timeout: 20 * 60_000 },
      (error, stdout, stderr) => {
        resolve({ crashed: error !== null, output: stripVTControlCharacters(stdout + stderr) });
      },
    );
  });
}

/** VS Code has races of its own on a busy machine. A first failure there is printed, and a second one counts. */
const TRIED_TWICE = join("frontends", "vscode", "extension.test.ts");

async function runOrRetry(file) {
  const first = await runFile(file);
  if (!first.crashed || file !== TRIED_TWICE) return first;
  const [failure] = first.output.split(/\n\n\n/);
  console.log(`again ${file}, after:\n${withSourcePositions(failure.trim())}`);
  return runFile(file);
}

async function work() {
  for (let file = files.shift(); file; file = files.shift()) {
    const started = performance.now();
    const { crashed, output } = await runOrRetry(file);
    const count = (label) => Number(new RegExp(`^ +${label}: +(\\d+)`, "m").exec(output)?.[1] ?? 0);
    const [total, passed, skipped] = ["Total", "Passed", "Skipped"].map(count);
    // A file that forgets `test.run()` would otherwise pass in silence.
    const failed = Math.max(total - passed, crashed || total + skipped === 0 ? 1 : 0);
    Object.entries({ passed, failed, skipped }).forEach(
      ([name, amount]) => (totals[name] += amount),
    );
    const seconds = ((performance.now() - started) / 1000).toFixed(1);
    console.log(
      `${failed > 0 ? "FAIL" : "ok  "} ${file} (${passed} of ${total + skipped}, ${seconds} s)`,
    );
    if (failed > 0) console.log(withSourcePositions(output.trim()) || "no test ran");
    else for (const line of output.match(/^skipped: .*/gm) ?? []) console.log(`     ${line}`);
  }
}

// One more than there are cores, as some tests wait for a disk, a lock or a timer.
await Promise.all(Array.from({ length: availableParallelism() + 1 }, work));
const { passed, failed, skipped } = totals;
console.log(`${passed} passed, ${failed} failed${skipped > 0 ? `, ${skipped} skipped` : ""}`);
process.exitCode =
  failed > 0 || passed + skipped === 0 || (skipped > 0 && process.env.FAIL_ON_SKIP) ? 1 : 0;

// Installs what is missing, then builds. Plain JavaScript, as it runs before anything is installed.
import { spawnSync } from "node:child_process";
import { existsSync, statSync } from "node:fs";
import { fileURLToPath } from "node:url";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));

const installed = "node_modules/.package-lock.json";
const isCurrent =
  existsSync("node_modules/esbuild") &&
  existsSync(installed) &&
  statSync(installed).mtimeMs >= statSync("package-lock.json").mtimeMs - 5000;

function run(command) {
  // Standard output is left to `npm pack`, which prints the package's name there.
  const { status } = spawnSync(command, { shell: true, stdio: ["ignore", 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

// Inside `npm install --global git+URL`, npm would otherwise install globally and without the build tools.
if (!isCurrent) run("npm ci --global=false --include=dev --ignore-scripts --dry-run=false");
run(`"${process.execPath}" --import tsx .build/build.ts`);

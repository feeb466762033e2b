import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { manual } from "../lib/frontends/cli/manual.ts";
import { packageVersion } from "../lib/io/package-files.ts";
import { bundle } from "./bundle.ts";
import { packExtension } from "./vscode.ts";
import { bundlePage } from "./web.ts";

function runTool(name: string, command: string, args: string[], input = ""): string {
  const { bin } = JSON.parse(readFileSync(`node_modules/${name}/package.json`, "utf8"));
  const script = `node_modules/${name}/${typeof bin === "string" ? bin : bin[command]}`;
  try {
    return execFileSync(process.execPath, [script, ...args], { input, encoding: "utf8" });
  } catch (error) {
    console.error((error as { stdout: string }).stdout);
    process.exit(1);
  }
}

function writeManPages(): void {
  const page = `# git-review(1) -- code review that lives in the git repository\n\n${manual().replace(/^## .*/gm, (title) => title.toUpperCase())}`;
  const roff = runTool(
    "marked-man",
    "marked-man",
    ["--version", packageVersion(), "--manual", "Git Manual"],
    page,
  );
  mkdirSync("dist/man");
  for (const name of ["git-review", "git-rv"]) writeFileSync(`dist/man/${name}.1`, roff);
}

rmSync("dist", { recursive: true, force: true });
await Promise.all([bundle(), bundlePage(), packExtension()]);
runTool("typescript", "tsc", []);
writeManPages();

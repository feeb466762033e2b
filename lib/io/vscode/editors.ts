// The command lines of VS Code and of the editors that are built from it.
import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { join } from "node:path";
import { findProgram, isExecutable } from "../programs.ts";

export const EDITOR_NAMES = [
  "code",
  "code-insiders",
  "codium",
  "code-oss",
  "code-server",
  "openvscode-server",
  "cursor",
  "windsurf",
];

/** On macOS an editor's command is on PATH only once the user has asked for that. */
const MAC_APPLICATIONS: Record<string, string> = {
  code: "Visual Studio Code",
  "code-insiders": "Visual Studio Code - Insiders",
  codium: "VSCodium",
};

const TIMEOUT_MS = 300_000;

/** The full path of an editor's command, or null. */
export function findEditor(name: string, env: NodeJS.ProcessEnv): string | null {
  const onPath = findProgram(process.platform === "win32" ? `${name}.cmd` : name, env);
  const application = process.platform === "darwin" && MAC_APPLICATIONS[name];
  if (onPath || !application) return onPath;
  const inside = join("Applications", `${application}.app`, "Contents/Resources/app/bin", name);
  return [join("/", inside), join(homedir(), inside)].find(isExecutable) ?? null;
}

/** Runs an editor's command, and gives all that it printed. */
export function runEditor(
  program: string,
  args: readonly string[],
  env: NodeJS.ProcessEnv,
): Promise<{ ok: boolean; output: string }> {
  // Windows starts a script only through its shell, and none of its paths can hold a quote.
  const shell = program.endsWith(".cmd");
  const [file = "", ...words] = [program, ...args].map((it) => (shell ? `"${it}"` : it));
  const options = {
    env,
    shell,
    cwd: env.HOME ?? homedir(),
    timeout: TIMEOUT_MS,
    windowsHide: true,
  };
  return new Promise((resolve) => {
    execFile(file, words, options, (error, stdout, stderr) =>
      resolve({ ok: !error, output: `${stdout}\n${stderr}`.trim() || (error?.message ?? "") }),
    ).stdin?.end();
  });
}

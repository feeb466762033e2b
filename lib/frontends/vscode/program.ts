// Which program serves the extension. Nothing that a workspace holds has a say in it.
import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import { findProgram, isExecutable } from "../../io/programs.ts";
import { readProgramRecord } from "../../io/vscode/program-record.ts";

export interface Program {
  command: string;
  args: string[];
  env: NodeJS.ProcessEnv;
}

/**
 * The one that the user's own settings name, else the one that installed the extension, else the one
 * on PATH. Throws what to do if there is none.
 */
export function chooseProgram(setting: string | undefined, env: NodeJS.ProcessEnv): Program {
  if (setting) {
    if (isAbsolute(setting) && isExecutable(setting)) return { command: setting, args: [], env };
    throw new Error(`The setting gitReview.program is not the full path of a program: ${setting}`);
  }
  const record = readProgramRecord(env);
  if (record && existsSync(record.script)) {
    const args = [record.script];
    if (isExecutable(record.node)) return { command: record.node, args, env };
    // An upgrade has moved that Node, and the editor has one of its own.
    return { command: process.execPath, args, env: { ...env, ELECTRON_RUN_AS_NODE: "1" } };
  }
  const command = findProgram("git-review", env);
  if (command) return { command, args: [], env };
  throw new Error(
    "The git review program was not found. Run `git review setup --vscode` in a terminal, then restart the server.",
  );
}

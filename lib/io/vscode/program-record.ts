// Where this program is, written down for the extension. An editor that is started from a desktop
// often lacks the shell's PATH, and with it both this program and its Node.
import { mkdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, isAbsolute, join } from "node:path";
import { isRecord } from "../../core/collections.ts";
import { writeFileAtomically } from "../atomic-file.ts";

export interface ProgramRecord {
  node: string;
  script: string;
}

/** `XDG_DATA_HOME` has no say, as such an editor would lack that too. */
function recordFile(env: NodeJS.ProcessEnv): string {
  const home = (process.platform !== "win32" && env.HOME) || homedir();
  return join(home, ".local", "share", "git-review", "program.json");
}

export function writeProgramRecord(env: NodeJS.ProcessEnv, record: ProgramRecord): void {
  mkdirSync(dirname(recordFile(env)), { recursive: true });
  writeFileAtomically(recordFile(env), `${JSON.stringify(record, null, 2)}\n`, { mode: 0o600 });
}

/** Null if there is none, or it is damaged. */
export function readProgramRecord(env: NodeJS.ProcessEnv): ProgramRecord | null {
  const isPath = (value: unknown): value is string =>
    typeof value === "string" && isAbsolute(value);
  try {
    const record: unknown = JSON.parse(readFileSync(recordFile(env), "utf8"));
    if (!isRecord(record) || !isPath(record.node) || !isPath(record.script)) return null;
    return { node: record.node, script: record.script };
  } catch {
    return null;
  }
}

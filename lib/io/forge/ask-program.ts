import { execFile } from "node:child_process";
import { findProgram } from "../programs.ts";

const TIMEOUT_MS = 30_000;

/** What a program prints. Null if it fails, or is not installed. */
export function askProgram(
  name: string,
  args: readonly string[],
  env: NodeJS.ProcessEnv,
  input?: string,
): Promise<string | null> {
  const program = findProgram(name, env);
  if (program === null) return Promise.resolve(null);
  return new Promise((resolve) => {
    const options = { env, timeout: TIMEOUT_MS, windowsHide: true };
    const child = execFile(program, args, options, (error, stdout) =>
      resolve(error ? null : stdout),
    );
    child.stdin?.on("error", () => {}).end(input);
  });
}

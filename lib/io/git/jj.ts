// A jj workspace that is colocated with git. Its bookmarks are git's branches, and HEAD is the parent of `@`.
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { findProgram } from "../programs.ts";
import type { Repository } from "./repository.ts";

export function isJjWorkspace({ workTree }: Repository): boolean {
  return workTree !== null && existsSync(join(workTree, ".jj", "working_copy"));
}

/** The commit `@` as jj last recorded it. Null if jj cannot be asked. */
export function workingCopyCommit({ cwd, env }: Repository): Promise<string | null> {
  const program = findProgram("jj", env);
  const args = [
    "log",
    "--ignore-working-copy",
    "--no-graph",
    "--color=never",
    "-r@",
    "-Tcommit_id",
  ];
  return new Promise((resolve) => {
    if (program === null) return resolve(null);
    execFile(program, args, { cwd, env }, (error, id) =>
      resolve(!error && /^[0-9a-f]{40,64}$/.test(id) ? id : null),
    );
  });
}

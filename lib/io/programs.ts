import { accessSync, constants, statSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import { packageFile } from "./package-files.ts";

const found = new Map<string, string>();

/**
 * The full path of a program on PATH, or null. Left to itself the system would also look in the current
 * directory, always on Windows and elsewhere for an entry such as ".", and run a repository's own `git`.
 */
export function findProgram(name: string, env: NodeJS.ProcessEnv): string | null {
  // An environment without PATH means the system's default, and Windows spells the name as it likes.
  const path =
    env.PATH ??
    env.Path ??
    (process.platform === "win32" ? (process.env.PATH ?? "") : "/usr/bin:/bin");
  const key = `${name}\0${path}`;
  const known = found.get(key);
  if (known !== undefined && isExecutable(known)) return known;
  const endings = process.platform === "win32" ? [".exe", ".com", ""] : [""];
  const program = path
    .split(delimiter)
    .filter((folder) => isAbsolute(folder))
    .flatMap((folder) => endings.map((ending) => join(folder, name + ending)))
    .find(isExecutable);
  if (program !== undefined) found.set(key, program);
  return program ?? null;
}

/** What to start for `name`. For a missing program it is a path that fails as a missing program does. */
export function programPath(name: string, env: NodeJS.ProcessEnv = process.env): string {
  return findProgram(name, env) ?? join(packageFile("bin"), name);
}

export function isExecutable(path: string): boolean {
  try {
    if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return false;
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

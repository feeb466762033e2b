import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, posix, relative, resolve, sep } from "node:path";
import { ReviewError } from "../core/error.ts";
import { isRepositoryPath } from "../core/path.ts";
import { parseLocation, type TypedLocation } from "../formats/text/location.ts";
import type { Repository } from "../io/git/repository.ts";

/** A path as a user typed it, made relative to the repository's root. The root itself is "". */
export function fromRoot({ workTree, prefix }: Repository, typed: string): string {
  const below =
    isAbsolute(typed) && workTree !== null
      ? relative(workTree, throughLinks(typed))
      : prefix + typed;
  const path = posix.normalize(below.split(sep).join("/")).replace(/(^\.)?\/$|^\.$/, "");
  if ((path === "" && typed !== "/") || (isRepositoryPath(path) && !isAbsolute(path))) return path;
  throw new ReviewError("invalid_input", `'${typed}' is outside the repository's files`, {
    hint: "give a path inside the work tree",
  });
}

/** `PATH`, `PATH:LINE` or `PATH:START-END`, as typed in the current directory. */
export function locationFromRoot(repo: Repository, typed: string): TypedLocation {
  const location = parseLocation(typed, (path) => existsSync(resolve(repo.cwd, repo.prefix, path)));
  return { ...location, path: fromRoot(repo, location.path) };
}

/** The work tree's own path has its links resolved, so the folder that a path names must too. */
function throughLinks(path: string): string {
  return existsSync(dirname(path)) ? join(realpathSync(dirname(path)), basename(path)) : path;
}

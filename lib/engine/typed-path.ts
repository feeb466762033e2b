import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, posix, relative, resolve, sep } from "node:path";
import { ReviewError } from "../core/error.ts";
import { isRepositoryPath } from "../core/path.ts";
import { parseLocation, type TypedLocation } from "../formats/text/location.ts";
import type { Repository } from "../io/git/repository.ts";

/** A path as a user typed it, made relative to the repository's root. The root itself is "". */
export function fromRoot(repo: Repository, typed: string): string {
  const { workTree, prefix } = repo;
  const below =
    isAbsolute(typed) && workTree !== null
      ? relative(workTree, throughLinks(typed))
      : prefix + typed;
  const path = posix.normalize(below.split(sep).join("/")).replace(/(^\.)?\/$|^\.$/, "");
  if ((path === "" && typed !== "/") || (isRepositoryPath(path) && !isAbsolute(path)))
    return asGitNames(repo, path);
  throw new ReviewError("invalid_input", `'${typed}' is outside the repository's files`, {
    hint: "give a path inside the work tree",
  });
}

/**
 * A path as git stores it. With `core.precomposeUnicode`, as on macOS, git composes the accents of the
 * names that the file system hands out decomposed. A name that exists only in its typed form stays.
 */
export function asGitNames({ config, cwd }: Repository, path: string): string {
  const composed = config.isTrue("core.precomposeunicode") ? path.normalize("NFC") : path;
  const isOnlyTyped =
    composed !== path && existsSync(join(cwd, path)) && !existsSync(join(cwd, composed));
  return isOnlyTyped ? path : composed;
}

/** `PATH`, `PATH:LINE` or `PATH:START-END`, as typed in the current directory. */
export function locationFromRoot(repo: Repository, typed: string): TypedLocation {
  const location = parseLocation(typed, (path) => existsSync(resolve(repo.cwd, repo.prefix, path)));
  return { ...location, path: fromRoot(repo, location.path) };
}

/** An absolute path with the links in its folder resolved, as they are in the work tree's own path. */
function throughLinks(path: string): string {
  return existsSync(dirname(path)) ? join(realpathSync(dirname(path)), basename(path)) : path;
}

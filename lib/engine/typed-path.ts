import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, posix, relative, resolve, sep } from "node:path";
import type { Side } from "../core/changeset/changeset.ts";
import { ReviewError } from "../core/error.ts";
import { isRepositoryPath } from "../core/path.ts";
import { MESSAGE_PATH } from "../core/series/commit.ts";
import { option, phrase } from "../core/text/phrase.ts";
import {
  type FileLink,
  parseFileLink,
  parseLocation,
  type TypedLocation,
} from "../formats/text/location.ts";
import { resolveCommit } from "../io/git/history.ts";
import type { Repository } from "../io/git/repository.ts";
import { Snapshot } from "../io/git/snapshot.ts";
import type { ReviewOnCode } from "./open/open-review.ts";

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

/** The path without the `a/` or `b/` that a diff puts before it. Such a path starts at the root. */
export function withoutDiffPrefix(typed: string): string | null {
  const path = /^[ab]\/(.+)$/s.exec(typed)?.[1];
  return path !== undefined && isRepositoryPath(path) ? path : null;
}

/**
 * A location as it was typed in the current directory, or pasted from elsewhere.
 * @param side the side that the user named, if any
 */
export async function locationFromRoot(
  open: ReviewOnCode,
  typed: string,
  side?: Side | null,
): Promise<TypedLocation> {
  const { repo, code } = open;
  const link = parseFileLink(typed);
  if (link) return linkedLocation(open, link);
  const isOnDisk = (path: string) => existsSync(resolve(repo.cwd, repo.prefix, path));
  const location = parseLocation(typed, isOnDisk);
  if (open.inCommit && location.path === MESSAGE_PATH) return location;
  const [path, bare] = [fromRoot(repo, location.path), withoutDiffPrefix(location.path)];
  if (bare === null || isOnDisk(location.path)) return { ...location, path };
  const sides = await Promise.all([code.old?.read([path, bare]), code.new?.read([path, bare])]);
  const has = (name: string) => sides.some((files) => files?.has(name));
  if (has(path) || !has(bare)) return { ...location, path };
  if (typed.startsWith("a/") && location.start && !side) {
    throw new ReviewError(
      "invalid_input",
      `'${typed}' could mean the base's line or the change's`,
      {
        hint: phrase`pass ${option("side", "old")} for the base's, or leave out the a/`,
      },
    );
  }
  return { ...location, path: bare };
}

/** A link counts the lines of the revision that it names, so they hold only if the file is the same here. */
async function linkedLocation(
  { repo, code }: ReviewOnCode,
  { readings, ...lines }: FileLink,
): Promise<TypedLocation> {
  const candidates = readings.filter(({ path }) => isRepositoryPath(path));
  const contents = await code.new?.read(candidates.map(({ path }) => path));
  const known = candidates.filter(({ path }) => contents?.has(path));
  const refuse = (message: string) =>
    new ReviewError("location_not_found", message, {
      hint: phrase`give PATH:LINE as it is here, or PATH with ${option("quote", "TEXT")}`,
    });
  for (const { revision, path } of known) {
    const names = [...repo.config.remotes.map((remote) => `${remote}/${revision}`), revision];
    const commits = await Promise.all(names.map((name) => resolveCommit(repo, name)));
    const commit = commits.find(Boolean);
    if (!commit) continue;
    const linked = await new Snapshot(repo, commit).entry(path);
    if (!lines.start || linked?.oid === contents?.get(path)?.id) return { path, ...lines };
    throw refuse(`the link counts lines in ${revision}, where ${path} is not as it is here`);
  }
  throw refuse(
    known[0]
      ? `the link is to ${known[0].revision}, which this clone does not have`
      : "the link names no file of the code under review",
  );
}

/** An absolute path with the links in its folder resolved, as they are in the work tree's own path. */
function throughLinks(path: string): string {
  return existsSync(dirname(path)) ? join(realpathSync(dirname(path)), basename(path)) : path;
}

import * as z from "zod/mini";

/** Matches an empty, `.`, `..` or `.git` part, in each spelling that some file system accepts. */
const UNSAFE_PART = /(^|[/\\])(\.\.|\.git[. ]*|git~1)([/\\]|$)|(^|\/)\.?(\/|$)/i;

/** Whether `path` stays inside a work tree, and out of `.git`, when joined to its root. */
export function isRepositoryPath(path: string): boolean {
  return !UNSAFE_PART.test(path) && !path.includes("\0");
}

export const RepositoryPath = z
  .string()
  .check(z.refine(isRepositoryPath, "must be a path inside the repository, relative to its root"));

/** Whether `path` is `prefix` or lies below it. The empty prefix is the root. */
export function isWithin(path: string, prefix: string): boolean {
  return prefix === "" || path === prefix || path.startsWith(`${prefix}/`);
}

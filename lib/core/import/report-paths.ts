import { isRepositoryPath } from "../path.ts";

/** The most parts of a path that are tried as a checkout's root. */
const MOST_PARTS = 64;

/** A path with forward slashes, and without `.` or any `..` that can be resolved. */
export function normalPath(path: string): string {
  const slashed = /^[a-z]:\\|^\\\\|^[^/]*\\[^/]*$/i.test(path) ? path.replaceAll("\\", "/") : path;
  const parts: string[] = [];
  for (const part of slashed.split("/")) {
    if (part === ".." && parts.length > 0 && parts.at(-1) !== "..") parts.pop();
    else if (part !== "." && part !== "") parts.push(part);
  }
  const isAbsolute = slashed.startsWith("/") || /^[a-z]:\//i.test(slashed);
  return (isAbsolute ? "/" : "") + parts.join("/");
}

/** Each way to part an absolute path into a checkout's root and a path in it, shortest root first. */
export function splits(path: string): { root: string; rest: string }[] {
  const parts = path.split("/");
  if (parts[0] !== "" || parts.length > MOST_PARTS) return [];
  return parts
    .slice(1)
    .map((_, at) => ({
      root: `${parts.slice(0, at + 1).join("/")}/`,
      rest: parts.slice(at + 1).join("/"),
    }))
    .filter(({ rest }) => isRepositoryPath(rest));
}

/**
 * Where the checkout was on the machine that made a report: the root under which the most of its
 * paths are files of this code. One root for all keeps `/usr/lib/index.js` off the project's `index.js`.
 */
export function likeliestRoot(
  paths: readonly string[],
  exists: (path: string) => boolean,
): string | null {
  const votes = new Map<string, number>();
  for (const { root, rest } of paths.flatMap(splits))
    if (exists(rest)) votes.set(root, (votes.get(root) ?? 0) + 1);
  const ranked = [...votes].sort(
    ([a, first], [b, second]) => second - first || a.length - b.length,
  );
  return ranked[0]?.[0] ?? null;
}

import { structuredPatch } from "diff";
import { quotePath } from "./quoted-path.ts";

/** A patch for `git apply` that turns one content of a text file into another, in any encoding. */
export function unifiedDiff(path: string, before: Buffer, after: Buffer): Buffer {
  const [old, now] = [before.toString("latin1"), after.toString("latin1")];
  const { hunks } = structuredPatch("", "", old, now, "", "", { context: 3 });
  if (hunks.length === 0) return Buffer.alloc(0);
  const range = (start: number, count: number) => `${count === 0 ? start - 1 : start},${count}`;
  const lines = hunks.flatMap((hunk) => [
    `@@ -${range(hunk.oldStart, hunk.oldLines)} +${range(hunk.newStart, hunk.newLines)} @@`,
    ...hunk.lines,
  ]);
  const [a, b] = [quotePath(`a/${path}`), quotePath(`b/${path}`)];
  // As in git, a tab ends a name that has a space in it.
  const end = path.includes(" ") ? "\t" : "";
  return Buffer.concat([
    Buffer.from(`diff --git ${a} ${b}\n--- ${a}${end}\n+++ ${b}${end}\n`),
    Buffer.from(`${lines.join("\n")}\n`, "latin1"),
  ]);
}

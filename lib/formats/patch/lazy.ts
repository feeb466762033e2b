import type { ChangedFile } from "../../core/changeset/changeset.ts";
import { once } from "../../core/collections.ts";
import { parsePatch } from "./parse.ts";

/** No line of a hunk can start like this, as each has a sign or a space in front. */
const [FILE, HUNK] = ["\ndiff --git ", "\n@@ "];

/** The files of a patch that git made. A file's hunks are parsed when they are first asked for. */
export function parseLazily(patch: Buffer): ChangedFile[] {
  const files: ChangedFile[] = [];
  const endOf = (start: number) => patch.indexOf(FILE, start) + 1 || patch.length;
  const firstLine = (start: number) => patch.toString("latin1", start, patch.indexOf("\n", start));
  for (let start = 0, end = 0; start < patch.length; start = end) {
    end = endOf(start);
    // A change of type is written as two files of one name, and only the parser joins them.
    const twice = end < patch.length && firstLine(end) === firstLine(start);
    if (twice) end = endOf(end);
    const part = patch.subarray(start, end);
    const headerEnd = twice ? part.length : part.indexOf(HUNK) + 1 || part.length;
    const hunks = once(() => parsePatch(part.toString()).files[0]?.hunks ?? []);
    for (const file of parsePatch(part.toString("utf8", 0, headerEnd)).files)
      files.push(Object.defineProperty(file, "hunks", { get: hunks }));
  }
  return files;
}

import type { ChangedFile } from "../changeset/changeset.ts";
import { compareText } from "../collections.ts";
import { digestOf } from "../digest.ts";

/** The same for two patches that make one change at the same lines, whatever their headers and context. */
export function patchKey(files: readonly ChangedFile[]): string {
  const changes = files.map(({ path, oldPath, hunks }) => {
    const lines = hunks.flatMap((hunk) => hunk.lines).filter(({ kind }) => kind !== "context");
    return digestOf(
      path,
      oldPath,
      lines.map((line) => [line.old, line.new, line.text.replace(/\r$/, "")]),
    );
  });
  return digestOf(changes.sort(compareText)).slice(0, 16);
}

/** The start of the keys of the notes that a file brings, by which a later file finds their review. */
export function keyPrefix(format: string, files: readonly ChangedFile[] | undefined): string {
  return files ? `${format}:${patchKey(files)}` : format;
}

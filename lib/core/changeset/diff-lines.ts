import type { ChangedFile, DiffLine, Hunk } from "./changeset.ts";

export const SIGNS: Record<DiffLine["kind"], string> = { context: " ", added: "+", removed: "-" };

/** "@@ -1,6 +1,7 @@" */
export function hunkRange({ oldStart, oldLines, newStart, newLines }: Hunk): string {
  return `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`;
}

export function countLines(files: readonly ChangedFile[]): Record<DiffLine["kind"], number> {
  const counts = { context: 0, added: 0, removed: 0 };
  for (const { hunks } of files)
    for (const { lines } of hunks) for (const { kind } of lines) counts[kind]++;
  return counts;
}

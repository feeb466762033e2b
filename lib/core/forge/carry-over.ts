import type { Place } from "../anchor/anchor.ts";
import type { ChangedFile } from "../changeset/changeset.ts";

/** Where a file, or one line of it, is after `changes`. Null if they remove or rewrite it. */
export function carryOver(place: Place, changes: readonly ChangedFile[]): Place | null {
  const file = changes.find(({ oldPath, status }) => oldPath === place.path && status !== "copied");
  if (!file) return place;
  if (file.status === "deleted") return null;
  const { path, hunks } = file;
  const { start, side } = place;
  if (start === null) return { ...place, path };
  const shown = hunks.flatMap(({ lines }) => lines).find(({ old }) => old === start);
  const above = hunks.filter(({ oldStart }) => oldStart < start);
  const line = shown ? shown.new : above.reduce((at, it) => at + it.newLines - it.oldLines, start);
  return line === null ? null : { path, side, start: line, end: line };
}

// A place as GitLab wants it, which takes a line's number on both sides of the diff.
import { createHash } from "node:crypto";
import type { Hunk, Side } from "../../../core/changeset/changeset.ts";
import type { ForgeDiff, ForgePlace } from "../../../core/forge/model.ts";
import type { WireVersion } from "./wire.ts";

type File = ForgeDiff["files"][number];

/** A line with the diff's running counters, by which an added line has an old number too. */
interface Row extends Record<Side, number> {
  kind: "context" | "added" | "removed";
}

export function positionFor({ side, start, end }: ForgePlace, file: File, version: WireVersion) {
  const common = {
    base_sha: version.base_commit_sha,
    start_sha: version.start_commit_sha,
    head_sha: version.head_commit_sha,
    old_path: file.oldPath,
    new_path: file.path,
  };
  if (start === null || end === null) return { position_type: "file", ...common };
  const [first, last] = [rowAt(file.hunks ?? [], side, start), rowAt(file.hunks ?? [], side, end)];
  const edge = (row: Row) => ({
    line_code: `${createHash("sha1").update(file.path).digest("hex")}_${row.old}_${row.new}`,
    type: row.kind === "added" ? "new" : "old",
    ...numbersOf(row),
  });
  return {
    position_type: "text",
    ...common,
    ...numbersOf(last),
    ...(start !== end && { line_range: { start: edge(first), end: edge(last) } }),
  };
}

function numbersOf(row: Row) {
  return {
    ...(row.kind !== "added" && { old_line: row.old }),
    ...(row.kind !== "removed" && { new_line: row.new }),
  };
}

function rowAt(hunks: readonly Hunk[], side: Side, line: number): Row {
  /** How far the new numbers are ahead of the old, below the hunks that were passed. */
  let shift = 0;
  for (const hunk of hunks) {
    if (line < hunk[`${side}Start`] + Number(hunk[`${side}Lines`] === 0)) break;
    const counters = { old: hunk.oldStart, new: hunk.newStart };
    for (const it of hunk.lines) {
      if (it[side] === line) return { kind: it.kind, ...counters };
      if (it.old !== null) counters.old++;
      if (it.new !== null) counters.new++;
    }
    shift += hunk.newLines - hunk.oldLines;
  }
  const old = side === "old" ? line : line - shift;
  return { kind: "context", old, new: old + shift };
}

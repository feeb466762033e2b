import { digestOf } from "../digest.ts";
import type { ChangedFile, Side } from "./changeset.ts";
import type { FileContent } from "./content.ts";

/** The part of a file that a patch shows. */
export function patchContent(file: ChangedFile, side: Side): FileContent {
  const runs = file.hunks.map((hunk) => ({
    start: side === "old" ? hunk.oldStart : hunk.newStart,
    lines: hunk.lines
      .filter((line) => line[side] !== null)
      .map(({ text }) => text.replace(/\r$/, "")),
  }));
  return { id: digestOf(runs), kind: file.binary ? "binary" : "partial", runs };
}

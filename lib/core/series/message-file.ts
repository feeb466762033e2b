import { diffArrays } from "diff";
import { hunkFingerprint } from "../changeset/change-id.ts";
import type { ChangedFile, DiffLine } from "../changeset/changeset.ts";
import { splitLines } from "../changeset/content.ts";
import { MESSAGE_PATH } from "./commit.ts";

/** A commit's message as a file of one hunk: all of it, with what differs from `earlier` marked. */
export function messageFile(message: string, earlier = message): ChangedFile {
  let [oldLines, newLines] = [0, 0];
  const lines = diffArrays(splitLines(earlier), splitLines(message)).flatMap(
    ({ added, removed, value }) =>
      value.map((text): DiffLine => ({
        kind: added ? "added" : removed ? "removed" : "context",
        old: added ? null : ++oldLines,
        new: removed ? null : ++newLines,
        text,
      })),
  );
  const hunk = { oldStart: 1, oldLines, newStart: 1, newLines, section: "", lines };
  return {
    path: MESSAGE_PATH,
    oldPath: MESSAGE_PATH,
    status: "modified",
    oldMode: null,
    newMode: null,
    oldBlob: null,
    newBlob: null,
    similarity: null,
    binary: false,
    hunks: lines.length > 0 ? [{ ...hunk, fingerprint: hunkFingerprint(MESSAGE_PATH, hunk) }] : [],
  };
}

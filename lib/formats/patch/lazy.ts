import { hunkFingerprint } from "../../core/changeset/change-id.ts";
import type { ChangedFile, DiffLine, Hunk } from "../../core/changeset/changeset.ts";
import { once } from "../../core/memoize.ts";
import { parsePatch } from "./parse.ts";
import { patchAsText } from "./text.ts";

/** No line of a hunk can start like this, as each has a sign or a space in front. */
const [FILE, HUNK] = ["\ndiff --git ", "\n@@ "];
const HUNK_HEADER = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@ ?(.*?)\r?$/s;

/**
 * What `parsePatch` gives, for a patch that git has just made and that needs no checking. A file's
 * hunks are read when they are first asked for, and so is a hunk's fingerprint.
 */
export function parseLazily(patch: Buffer): ChangedFile[] {
  const files: ChangedFile[] = [];
  const endOf = (start: number) => patch.indexOf(FILE, start) + 1 || patch.length;
  const firstLine = (start: number) => patch.toString("latin1", start, patch.indexOf("\n", start));
  for (let start = 0, end = 0; start < patch.length; start = end) {
    end = endOf(start);
    // A change of type is written as two files of one name, and only the parser joins them.
    if (end < patch.length && firstLine(end) === firstLine(start)) {
      end = endOf(end);
      files.push(...parsePatch(patchAsText(patch.subarray(start, end))).files);
      continue;
    }
    const part = patch.subarray(start, end);
    const headerEnd = part.indexOf(HUNK) + 1 || part.length;
    for (const file of parsePatch(part.toString("utf8", 0, headerEnd)).files) {
      const hunks = once(() => readHunks(file.path, patchAsText(part.subarray(headerEnd))));
      files.push(Object.defineProperty(file, "hunks", { get: hunks }));
    }
  }
  return files;
}

function readHunks(path: string, body: string): Hunk[] {
  const hunks: Hunk[] = [];
  let lines: DiffLine[] = [];
  let [old, now] = [0, 0];
  for (let start = 0, end; (end = body.indexOf("\n", start)) >= 0; start = end + 1) {
    const sign = body[start];
    const text = body.slice(start + 1, end);
    if (sign === " ") lines.push({ kind: "context", old: old++, new: now++, text });
    else if (sign === "+") lines.push({ kind: "added", old: null, new: now++, text });
    else if (sign === "-") lines.push({ kind: "removed", old: old++, new: null, text });
    else if (sign === "\\") Object.assign(lines.at(-1) ?? {}, { noNewline: true });
    else {
      const hunk = startHunk(path, body.slice(start, end));
      hunks.push(hunk);
      ({ lines, oldStart: old, newStart: now } = hunk);
    }
  }
  return hunks;
}

function startHunk(path: string, header: string): Hunk {
  const fields = HUNK_HEADER.exec(header) ?? [];
  const fingerprint = once(() => hunkFingerprint(path, hunk));
  const hunk: Hunk = {
    oldStart: Number(fields[1]),
    oldLines: Number(fields[2] ?? 1),
    newStart: Number(fields[3]),
    newLines: Number(fields[4] ?? 1),
    section: fields[5] ?? "",
    lines: [],
    get fingerprint() {
      return fingerprint();
    },
  };
  return hunk;
}

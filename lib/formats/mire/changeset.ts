import type { DiffLine, Hunk as OwnHunk } from "../../core/changeset/changeset.ts";
import { digest } from "../../core/digest.ts";
import { fieldFault, readPath } from "../foreign-values.ts";
import { parsePatch } from "../patch/parse.ts";
import { type WritableFile, type WritableHunk, writePatch } from "../patch/write.ts";
import type { File, Hunk, Line } from "./document.ts";
import { toBytes, toText } from "./fingerprint.ts";

export const DAMAGED_HINT = "Mire would refuse this file too; have it write the file again";

const OWN_KINDS = { context: "context", addition: "added", deletion: "removed" } as const;
const MIRE_KINDS = { context: "context", added: "addition", removed: "deletion" } as const;
const MISSING_ON = { context: "both", added: "new", removed: "old" } as const;

/** The patch that Mire's files stand for. */
export function changesetPatch(files: readonly File[]): string {
  return writePatch(files.map((file, index) => readFile(file, `changeset.files[${index}]`)));
}

function readFile(file: File, item: string): WritableFile {
  const { status, content } = file;
  const [oldPath, newPath] = (["old", "new"] as const).map((side) => {
    const path = file[side]?.path;
    return path ? readPath(toText(path), `${item}.${side}.path`) : null;
  });
  const path = newPath ?? oldPath;
  if (!path || !oldPath !== (status === "added") || !newPath !== (status === "deleted"))
    throw fieldFault(`${item}.status`, "does not agree with the file's sides", DAMAGED_HINT);
  const hunks = content.kind === "text" ? content.hunks : [];
  return {
    path,
    oldPath: oldPath ?? null,
    status,
    oldMode: file.old?.mode ?? null,
    newMode: file.new?.mode ?? null,
    oldBlob: null,
    newBlob: null,
    similarity: file.similarity ?? null,
    binary: content.kind === "binary",
    hunks: hunks.map((hunk, index) => readHunk(hunk, `${item}.content.hunks[${index}]`)),
  };
}

function readHunk(hunk: Hunk, item: string): WritableHunk {
  for (const [side, absent] of [
    ["old", "addition"],
    ["new", "deletion"],
  ] as const) {
    const numbers = hunk.lines
      .filter(({ kind }) => kind !== absent)
      .map((line) => line[`${side}_line`]);
    const first = hunk[`${side}_start`];
    if (
      numbers.length !== hunk[`${side}_line_count`] ||
      numbers.some((it, at) => it !== first + at)
    )
      throw fieldFault(
        `${item}.${side}_line_count`,
        "does not agree with the hunk's lines",
        DAMAGED_HINT,
      );
  }
  return {
    oldStart: hunk.old_start,
    oldLines: hunk.old_line_count,
    newStart: hunk.new_start,
    newLines: hunk.new_line_count,
    section: toText(hunk.section).trimStart(),
    lines: hunk.lines.map((line) => ({
      kind: OWN_KINDS[line.kind],
      old: line.old_line,
      new: line.new_line,
      text: toText(line.content),
      ...(line.missing_newline !== "none" && { noNewline: true as const }),
    })),
  };
}

/** A patch of git's as Mire's files, in Mire's order. Files and hunks are fingerprinted by their own text. */
export function changesetFiles(patch: string): File[] {
  const files = patch.split(/(?<=\n)(?=diff --git )/).flatMap((text) => {
    const hunkTexts = text.split(/(?<=\n)(?=@@ )/).slice(1);
    return parsePatch(text).files.map((file): File => {
      const { status, path, oldPath, oldMode, newMode, binary } = file;
      const side = (name: string, mode: string | null) => ({
        path: toBytes(name),
        mode: /^[0-7]{6}$/.test(mode ?? "") ? mode : null,
        fingerprint: null,
      });
      const hunks = file.hunks.map((hunk, index) => writeHunk(hunk, hunkTexts[index] ?? ""));
      return {
        status,
        old: oldPath === null ? null : side(oldPath, oldMode),
        new: status === "deleted" ? null : side(path, newMode),
        similarity: status === "renamed" || status === "copied" ? file.similarity : null,
        content: binary ? { kind: "binary" } : { kind: "text", hunks },
        fingerprint: digest(text),
      };
    });
  });
  const pathOf = (file: File) => Buffer.from((file.new ?? file.old)?.path ?? []);
  return files.sort((a, b) => Buffer.compare(pathOf(a), pathOf(b)));
}

function writeHunk(hunk: OwnHunk, text: string): Hunk {
  return {
    old_start: hunk.oldStart,
    old_line_count: hunk.oldLines,
    new_start: hunk.newStart,
    new_line_count: hunk.newLines,
    section: toBytes(hunk.section),
    lines: hunk.lines.map(writeLine),
    fingerprint: digest(text),
  };
}

function writeLine(line: DiffLine): Line {
  return {
    kind: MIRE_KINDS[line.kind],
    old_line: line.old,
    new_line: line.new,
    content: toBytes(line.text),
    missing_newline: line.noNewline ? MISSING_ON[line.kind] : "none",
  };
}

/** Looks up the hunks of a file by its path on one side. */
export function hunkFinder(files: readonly File[]) {
  const hunks = new Map<string, Hunk[]>();
  for (const file of files) {
    for (const side of ["old", "new"] as const) {
      const key = file[side] && `${side} ${toText(file[side].path)}`;
      if (key && file.content.kind === "text")
        hunks.set(key, [...(hunks.get(key) ?? []), ...file.content.hunks]);
    }
  }
  return (side: "old" | "new", path: string): Hunk[] => hunks.get(`${side} ${path}`) ?? [];
}

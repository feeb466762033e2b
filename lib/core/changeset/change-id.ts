import { compareText } from "../collections.ts";
import { digestOf } from "../digest.ts";
import type { ChangedFile, Hunk } from "./changeset.ts";

/**
 * A hash of a change's edits, which verdicts are tied to. It is the same after a clean rebase, and another
 * after any edit.
 */
export function changeId(files: readonly ChangedFile[]): string {
  return digestOf(files.map(fileChangeId).sort(compareText));
}

/** The same for one file, and what a viewed mark is tied to. Hunks need a line of context or more. */
export function fileChangeId(file: ChangedFile): string {
  const { path, oldPath, status, oldMode, newMode } = file;
  const mode = oldMode === newMode ? null : newMode;
  const content = file.binary ? file.newBlob : file.hunks.flatMap(editsIn);
  return digestOf(path, oldPath, status, mode, content);
}

/**
 * Each run of changed lines with the two lines that touch it, and no line numbers. Git merges cleanly
 * only where those two are left alone, so they outlive a rebase, yet tell when a line is put elsewhere.
 */
function editsIn({ lines }: Hunk): unknown[] {
  const isChanged = (at: number) => (lines[at]?.kind ?? "context") !== "context";
  return lines.flatMap(({ kind, text, noNewline }, at): unknown[] => {
    if (isChanged(at)) return [[kind, text, noNewline ?? false]];
    return [at - 1, at + 1].filter(isChanged).map(() => text);
  });
}

/** Names a hunk within its changeset. The section heading is left out, as user settings change it. */
export function hunkFingerprint(path: string, hunk: Omit<Hunk, "fingerprint">): string {
  const lines = hunk.lines.map(({ kind, text }) => [kind, text]);
  return digestOf(path, hunk.oldStart, hunk.newStart, lines);
}

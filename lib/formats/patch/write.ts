import type { ChangedFile, Hunk } from "../../core/changeset/changeset.ts";
import { SIGNS } from "../../core/changeset/diff-lines.ts";
import { parsePatch } from "./parse.ts";
import { quotePath } from "./quoted-path.ts";

export type WritableHunk = Omit<Hunk, "fingerprint">;
export type WritableFile = Omit<ChangedFile, "hunks"> & { hunks: WritableHunk[] };

/** Files as git would print them, short of any binary content. */
export function writePatch(files: readonly WritableFile[]): string {
  return files
    .map((file) => `${[...header(file), ...file.hunks.flatMap(hunkLines)].join("\n")}\n`)
    .join("");
}

/** The patch as strict readers want it: git's headers, right counts, and no mail around it. */
export function portablePatch(text: string): string {
  const { files, warnings } = parsePatch(text);
  const isGits = text.startsWith("diff --git ") && warnings.length === 0;
  return isGits ? text : writePatch(files);
}

function header(file: WritableFile): string[] {
  const { path, status, oldMode, newMode, oldBlob, newBlob, similarity } = file;
  const oldPath = file.oldPath ?? path;
  const [from, to] = [quotePath(`a/${oldPath}`), quotePath(`b/${path}`)];
  const [before, after] = [
    status === "added" ? "/dev/null" : from,
    status === "deleted" ? "/dev/null" : to,
  ];
  const lines = [`diff --git ${from} ${to}`];
  const changesMode = oldMode && newMode && oldMode !== newMode;
  if (status === "added") lines.push(`new file mode ${newMode ?? "100644"}`);
  else if (status === "deleted") lines.push(`deleted file mode ${oldMode ?? "100644"}`);
  else if (changesMode) lines.push(`old mode ${oldMode}`, `new mode ${newMode}`);
  if (status === "renamed" || status === "copied") {
    const verb = status === "renamed" ? "rename" : "copy";
    if (similarity !== null) lines.push(`similarity index ${similarity}%`);
    lines.push(`${verb} from ${quotePath(oldPath)}`, `${verb} to ${quotePath(path)}`);
  }
  const mode =
    oldMode && oldMode === newMode && (file.binary || file.hunks.length > 0) ? ` ${oldMode}` : "";
  if (oldBlob || newBlob || mode) {
    const none = "0".repeat((oldBlob ?? newBlob)?.length ?? 7);
    lines.push(`index ${oldBlob ?? none}..${newBlob ?? none}${mode}`);
  }
  if (file.binary) lines.push(`Binary files ${before} and ${after} differ`);
  else if (file.hunks.length > 0) lines.push(`--- ${before}`, `+++ ${after}`);
  return lines;
}

function hunkLines({
  oldStart,
  oldLines,
  newStart,
  newLines,
  section,
  lines,
}: WritableHunk): string[] {
  const range = (start: number, count: number) => (count === 1 ? `${start}` : `${start},${count}`);
  return [
    `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@${section && ` ${section}`}`,
    ...lines.flatMap(({ kind, text, noNewline }) => [
      SIGNS[kind] + text,
      ...(noNewline ? ["\\ No newline at end of file"] : []),
    ]),
  ];
}

import type { ChangedFile, Hunk } from "../../core/changeset/changeset.ts";
import { hunkRange } from "../../core/changeset/diff-lines.ts";
import { type Look, pathLabel } from "./look.ts";
import { safeLine } from "./text.ts";

const TYPES: Record<string, string> = { "120000": "symbolic link", "160000": "submodule" };

export function fileName(look: Look, { path, oldPath }: ChangedFile): string {
  const from = oldPath === null || oldPath === path ? "" : `${pathLabel(look, oldPath)} → `;
  return from + pathLabel(look, path);
}

/** What a file's lines do not tell: "renamed", "binary", "mode 100644 → 100755". */
export function fileFacts({ status, oldMode, newMode, binary }: ChangedFile): string[] {
  const modeChanged = oldMode !== null && newMode !== null && oldMode !== newMode;
  return [
    status === "modified" ? "" : status,
    TYPES[newMode ?? oldMode ?? ""] ?? "",
    binary ? "binary" : "",
    status === "added" && newMode === "100755" ? "executable" : "",
    modeChanged ? safeLine(`mode ${oldMode} → ${newMode}`) : "",
  ].filter(Boolean);
}

export function drawHunkHeading({ paint }: Look, hunk: Hunk): string {
  const { section } = hunk;
  const range = paint.type(hunkRange(hunk));
  return section === "" ? range : `${range} ${paint.faint(safeLine(section))}`;
}

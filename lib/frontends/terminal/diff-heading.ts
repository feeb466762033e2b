import type { ChangedFile, FileTraits, Hunk } from "../../core/changeset/changeset.ts";
import { hunkRange } from "../../core/changeset/diff-lines.ts";
import { type Look, pathLabel } from "./look.ts";
import { safeLine } from "./text.ts";

const TYPES: Record<string, string> = { "120000": "symbolic link", "160000": "submodule" };

export function fileName(look: Look, { path, oldPath }: ChangedFile): string {
  const from = oldPath === null || oldPath === path ? "" : `${pathLabel(look, oldPath)} → `;
  return from + pathLabel(look, path);
}

/** What a file's lines do not tell: "renamed", "binary", "mode 100644 → 100755". */
export function fileFacts(file: ChangedFile & FileTraits): string[] {
  const { status, oldMode, newMode, binary, filter, textconv, generated } = file;
  const modeChanged = oldMode !== null && newMode !== null && oldMode !== newMode;
  return [
    status === "modified" ? "" : status,
    TYPES[newMode ?? oldMode ?? ""] ?? "",
    binary ? "binary" : "",
    binary && textconv ? safeLine(`text only through textconv '${textconv}' (git diff)`) : "",
    filter
      ? safeLine(filter === "lfs" ? "Git LFS pointer" : `as stored by filter '${filter}'`)
      : "",
    generated ? "generated" : "",
    status === "added" && newMode === "100755" ? "executable" : "",
    modeChanged ? safeLine(`mode ${oldMode} → ${newMode}`) : "",
  ].filter(Boolean);
}

/** It starts with a space, as a pager such as delta takes what follows `@@` for a patch, and redraws it. */
export function drawHunkHeading({ paint }: Look, hunk: Hunk): string {
  const { section } = hunk;
  const range = ` ${paint.type(hunkRange(hunk))}`;
  return section === "" ? range : `${range} ${paint.faint(safeLine(section))}`;
}

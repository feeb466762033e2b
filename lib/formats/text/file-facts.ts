import type { ChangedFile, FileTraits } from "../../core/changeset/changeset.ts";
import { visibleLine } from "./visible.ts";

const TYPES: Record<string, string> = { "120000": "symbolic link", "160000": "submodule" };

/** What a file's lines do not tell: "renamed", "binary", "mode 100644 → 100755". */
export function fileFacts(file: ChangedFile & FileTraits): string[] {
  const { status, oldMode, newMode, binary, filter, textconv, generated } = file;
  const modeChanged = oldMode !== null && newMode !== null && oldMode !== newMode;
  return [
    status === "modified" ? "" : status,
    TYPES[newMode ?? oldMode ?? ""] ?? "",
    binary ? "binary" : "",
    binary && textconv ? visibleLine(`text only through textconv '${textconv}' (git diff)`) : "",
    filter
      ? visibleLine(filter === "lfs" ? "Git LFS pointer" : `as stored by filter '${filter}'`)
      : "",
    generated ? "generated" : "",
    status === "added" && newMode === "100755" ? "executable" : "",
    modeChanged ? visibleLine(`mode ${oldMode} → ${newMode}`) : "",
  ].filter(Boolean);
}

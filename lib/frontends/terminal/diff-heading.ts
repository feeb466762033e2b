import type { ChangedFile, Hunk } from "../../core/changeset/changeset.ts";
import { hunkRange } from "../../core/changeset/diff-lines.ts";
import { type Look, pathLabel } from "./look.ts";
import { safeLine } from "./text.ts";

export function fileName(look: Look, { path, oldPath }: ChangedFile): string {
  const from = oldPath === null || oldPath === path ? "" : `${pathLabel(look, oldPath)} → `;
  return from + pathLabel(look, path);
}

/** It starts with a space, as a pager such as delta takes what follows `@@` for a patch, and redraws it. */
export function drawHunkHeading({ paint }: Look, hunk: Hunk): string {
  const { section } = hunk;
  const range = ` ${paint.type(hunkRange(hunk))}`;
  return section === "" ? range : `${range} ${paint.faint(safeLine(section))}`;
}

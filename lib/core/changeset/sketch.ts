// What a change is recognised by after a rewrite, in a clone that never had its earlier commits.
import * as z from "zod/mini";
import { unique } from "../collections.ts";
import { digest } from "../digest.ts";
import type { ChangedFile } from "./changeset.ts";
import type { CommitIdentity } from "./commit-identity.ts";

/** How many hashes of each kind a version stores. */
const MOST_STORED = 24;
/** Without a file in common, this share of the lines must be the same, as when a file was renamed. */
const NEARLY_ALL = 0.9;

const Hashes = z.array(z.string());

/** Short hashes, which publish neither code nor messages. */
export const Sketch = z.object({
  /** Of each commit's id and change ids, the newest commit first. */
  commits: Hashes,
  /** Of each commit's author, author date and subject. */
  authorships: Hashes,
  /** Of the lines that the change adds, or of those that it removes if it adds none, in sorted order. */
  lines: Hashes,
  /** Of the ids of the commits that the branch was at before, the latest first. */
  earlier: Hashes,
});
export type Sketch = z.infer<typeof Sketch>;

export const shortHash = (text: string) => digest(text).slice(0, 10);

export function sketchOf(
  commits: ReadonlyMap<string, CommitIdentity>,
  files: readonly ChangedFile[],
  earlier: readonly string[] = [],
): Sketch {
  const names = [...commits].flatMap(([id, it]) => [id, it.header ?? [], it.trailer ?? []].flat());
  const added = files.flatMap((file) => changedLines(file, "added"));
  const lines = added.length > 0 ? added : files.flatMap((file) => changedLines(file, "removed"));
  return {
    commits: names.map(shortHash),
    authorships: [...commits.values()].map(({ authorship }) => shortHash(authorship)),
    lines: unique(lines.map(shortHash)).sort(),
    earlier: unique(earlier).map(shortHash),
  };
}

/** As much as a version stores. The lowest hashes of lines are a fair sample, and the same in every clone. */
export function sampleOf(sketch: Sketch): Sketch {
  const first = (kind: keyof Sketch) => sketch[kind].slice(0, MOST_STORED);
  return {
    commits: first("commits"),
    authorships: first("authorships"),
    lines: first("lines"),
    earlier: first("earlier"),
  };
}

/**
 * Whether a change goes on from an earlier one: they have a commit in common, or it still has most of the
 * earlier one's lines. A file in common only supports other evidence.
 */
export function continues(earlier: Sketch, later: Sketch, haveCommonFile: boolean): boolean {
  const common = (kind: keyof Sketch) => {
    const known = new Set(later[kind]);
    return earlier[kind].filter((hash) => known.has(hash)).length;
  };
  if (common("commits") > 0) return true;
  const share = common("lines") / Math.max(1, earlier.lines.length);
  if (common("authorships") > 0) return haveCommonFile || share > 0;
  return haveCommonFile ? share > 0.5 : share >= NEARLY_ALL;
}

/** Whether a line could tell one change from another. A blank line or a bracket cannot. */
export function isTelling(line: string): boolean {
  return /[a-z\d]/i.test(line) || /[\p{L}\p{N}]/u.test(line);
}

/** Without white space, so that a reformat changes none. A binary file counts as one line. */
function changedLines(file: ChangedFile, wanted: "added" | "removed"): string[] {
  if (file.binary) return [(wanted === "added" ? file.newBlob : file.oldBlob) ?? []].flat();
  const texts: string[] = [];
  for (const { lines } of file.hunks)
    for (const { kind, text } of lines)
      if (kind === wanted && isTelling(text)) texts.push(`${wanted} ${text.replace(/\s+/g, "")}`);
  return texts;
}

import * as z from "zod/mini";

export const Side = z.enum(["old", "new"]);
export type Side = z.infer<typeof Side>;

export const ObjectId = z.string().check(z.regex(/^[0-9a-f]{40}(?:[0-9a-f]{24})?$/));
export const Fingerprint = z.string().check(z.regex(/^[0-9a-f]{64}$/));

/** Which code a review is about. A revision is a branch's name, which is followed, or a commit id. */
export const Source = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("branch"), branch: z.string(), base: z.optional(z.string()) }),
  z.object({ kind: z.literal("range"), from: z.string(), to: z.string() }),
  z.object({ kind: z.literal("commit"), commit: ObjectId }),
  z.object({
    kind: z.literal("staged"),
    branch: z.nullable(z.string()),
    base: z.nullable(ObjectId),
  }),
  z.object({ kind: z.literal("patch"), blob: ObjectId, label: z.nullable(z.string()) }),
]);
export type Source = z.infer<typeof Source>;

export const DiffLine = z.object({
  kind: z.enum(["context", "added", "removed"]),
  old: z.nullable(z.int()),
  new: z.nullable(z.int()),
  /** Without its prefix and line feed. A carriage return stays. */
  text: z.string(),
  noNewline: z.optional(z.literal(true)),
});
export type DiffLine = z.infer<typeof DiffLine>;

export const Hunk = z.object({
  oldStart: z.int(),
  oldLines: z.int(),
  newStart: z.int(),
  newLines: z.int(),
  section: z.string(),
  lines: z.array(DiffLine),
  fingerprint: Fingerprint,
});
export type Hunk = z.infer<typeof Hunk>;

export const ChangedFile = z.object({
  /** The new path, or the old one of a deleted file. */
  path: z.string(),
  /** Null for an added file. */
  oldPath: z.nullable(z.string()),
  status: z.enum(["added", "deleted", "modified", "renamed", "copied"]),
  oldMode: z.nullable(z.string()),
  newMode: z.nullable(z.string()),
  /** Blob ids as the patch gives them: whole from git, perhaps shortened or absent in a file. */
  oldBlob: z.nullable(z.string()),
  newBlob: z.nullable(z.string()),
  similarity: z.nullable(z.int()),
  binary: z.boolean(),
  hunks: z.array(Hunk),
});
export type ChangedFile = z.infer<typeof ChangedFile>;

/** What this clone's attributes say of a changed file, beyond its patch. */
export const FileTraits = z.object({
  /** The filter that the file is stored through, such as `lfs`. The patch is of the stored text. */
  filter: z.optional(z.string()),
  /** The driver through which `git diff` shows it. That text is not the file's, and is not used here. */
  textconv: z.optional(z.string()),
  /** By `linguist-generated`. */
  generated: z.optional(z.literal(true)),
});
export type FileTraits = z.infer<typeof FileTraits>;

export const Changeset = z.object({
  source: Source,
  files: z.array(ChangedFile),
  fingerprint: Fingerprint,
});
export type Changeset = z.infer<typeof Changeset>;

/** The file's path on one side, or null if it does not exist there. */
export function pathOn(side: Side, file: ChangedFile): string | null {
  if (side === "old") return file.oldPath;
  return file.status === "deleted" ? null : file.path;
}

/** The first hunk that shows any of the lines `start` to `end`. */
export function hunkAt(
  file: ChangedFile,
  side: Side,
  start: number,
  end: number,
): Hunk | undefined {
  return file.hunks.find((hunk) => {
    const [first, count] =
      side === "old" ? [hunk.oldStart, hunk.oldLines] : [hunk.newStart, hunk.newLines];
    return count > 0 && start < first + count && end >= first;
  });
}

import * as z from "zod/mini";
import {
  ChangedFile,
  type DiffLine,
  Fingerprint,
  type Hunk,
} from "../../core/changeset/changeset.ts";
import { hunkRange, SIGNS } from "../../core/changeset/diff-lines.ts";
import { groupBy } from "../../core/collections.ts";
import { SCHEMA } from "../../core/review/view.ts";
import { option, phrase } from "../../core/text/phrase.ts";
import { printedBytes } from "../text/json-line.ts";
import { ANSWER, type Divisible, type Guards, type Part } from "./budget.ts";

/**
 * A changed file without its hunks. Fields that would say nothing are left out, as a change may have
 * thousands of files.
 */
export const FileHeading = z.object({
  path: z.string(),
  status: ChangedFile.shape.status,
  oldPath: z.optional(z.string()),
  binary: z.optional(z.literal(true)),
  mode: z.optional(z.string()).check(z.describe("The new mode, if it is new or unusual.")),
});

const NumberedHunk = z.object({
  fingerprint: Fingerprint,
  header: z.string(),
  text: z
    .string()
    .check(
      z.describe(
        "Each line is its old number, its new number, then +, - or a space, then its code.",
      ),
    ),
});

export const CodeContext = z.object({
  ...ANSWER,
  files: z.array(z.extend(FileHeading, { hunks: z.array(NumberedHunk) })),
});
export type CodeContext = z.infer<typeof CodeContext>;

const PLAIN_FILE = "100644";

export function fileHeading(file: ChangedFile): z.infer<typeof FileHeading> {
  const { path, status, oldPath, binary, oldMode, newMode } = file;
  return {
    path,
    status,
    ...(oldPath !== null && oldPath !== path && { oldPath }),
    ...(binary && { binary }),
    ...(newMode !== null && newMode !== (oldMode ?? PLAIN_FILE) && { mode: newMode }),
  };
}

/** Files' hunks with the line numbers of both sides. A page may end after any line. */
export function codeAnswer(review: Guards, files: readonly ChangedFile[]): Divisible<CodeContext> {
  type Row = { file: ChangedFile; hunk?: Hunk; line?: DiffLine };
  const rows = files.flatMap((file): Row[] =>
    file.hunks.length === 0
      ? [{ file }]
      : file.hunks.flatMap((hunk) => hunk.lines.map((line) => ({ file, hunk, line }))),
  );
  const hunksOf = (ofFile: Row[]) =>
    [...groupBy(ofFile, ({ hunk }) => hunk)].flatMap(([hunk, ofHunk]) =>
      hunk
        ? numbered(
            hunk,
            ofHunk.flatMap(({ line }) => line ?? []),
          )
        : [],
    );
  return {
    subject: "this code",
    rows: rows.length,
    slice: (from, to) => ({
      schema: SCHEMA,
      review,
      files: [...groupBy(rows.slice(from, to), ({ file }) => file)].map(([file, ofFile]) => ({
        ...fileHeading(file),
        hunks: hunksOf(ofFile),
      })),
    }),
    advice:
      files.length > 1
        ? phrase`ask for one ${option("paths")} or ${option("hunks")}`
        : (files[0]?.hunks.length ?? 0) > 1
          ? phrase`ask for one ${option("hunks")}`
          : phrase`raise ${option("maxBytes")}`,
    parts: () => smallerParts(review, files),
  };
}

/** The least budget that gets a file. */
export function codeBytes(review: Guards, file: ChangedFile): number {
  return printedBytes(codeAnswer(review, [file]).slice(0, Infinity));
}

function smallerParts(review: Guards, files: readonly ChangedFile[]): Part[] {
  if (files.length > 1)
    return files.map((file) => ({ file: file.path, bytes: codeBytes(review, file) }));
  const [file] = files;
  if (!file || file.hunks.length < 2) return [];
  return file.hunks.map((hunk) => ({
    hunk: hunk.fingerprint,
    bytes: codeBytes(review, { ...file, hunks: [hunk] }),
  }));
}

function numbered(hunk: Hunk, lines: DiffLine[]): z.infer<typeof NumberedHunk> {
  const { fingerprint, oldStart, oldLines, newStart, newLines, section } = hunk;
  const width = String(Math.max(oldStart + oldLines, newStart + newLines) - 1).length;
  const column = (number: number | null) => String(number ?? "").padStart(width);
  const text = lines.map(
    (line) =>
      `${column(line.old)} ${column(line.new)} ${SIGNS[line.kind]}${line.text}` +
      (line.noNewline ? "\n\\ No newline at end of file" : ""),
  );
  return {
    fingerprint,
    header: `${hunkRange(hunk)} ${section}`.trimEnd(),
    text: text.join("\n"),
  };
}

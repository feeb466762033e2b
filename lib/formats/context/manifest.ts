import * as z from "zod/mini";
import { type ChangedFile, Fingerprint, type Hunk } from "../../core/changeset/changeset.ts";
import { countLines } from "../../core/changeset/diff-lines.ts";
import { groupBy } from "../../core/collections.ts";
import { AnchorView, NoteView, ReviewView, SCHEMA } from "../../core/review/view.ts";
import { shorten } from "../../core/text/shorten.ts";
import { lineSpan } from "../../core/text/wording.ts";
import { ANSWER, type Divisible, Guards } from "./budget.ts";
import { codeBytes, FileHeading, fileHeading } from "./code.ts";

const LINE_LENGTH = 160;
const SUMMARY_LENGTH = 2000;

const Heading = z.extend(
  z.pick(ReviewView, {
    title: true,
    summary: true,
    state: true,
    source: true,
    base: true,
    head: true,
    uncommitted: true,
  }),
  Guards.shape,
);
type Heading = z.infer<typeof Heading>;

const ListedFile = z.extend(FileHeading, {
  bytes: z.int().check(z.describe("The budget that this file's code needs.")),
  hunks: z.array(
    z.object({
      fingerprint: Fingerprint,
      lines: z.string().check(z.describe("On the new side, or the old one if it has none there.")),
    }),
  ),
});

const ListedNote = z.extend(
  z.pick(NoteView, {
    id: true,
    key: true,
    revision: true,
    status: true,
    proposed: true,
    severity: true,
    kind: true,
    provenance: true,
  }),
  {
    body: z.string().check(z.describe("Its start, with … if there is more.")),
    replyCount: z.int(),
    anchor: z.nullable(z.pick(AnchorView, { state: true, edited: true, current: true })),
  },
);

export const Manifest = z.object({
  ...ANSWER,
  review: Heading,
  totals: z.object({
    files: z.int(),
    added: z.int(),
    removed: z.int(),
    notes: z.int(),
    open: z.int(),
  }),
  files: z.array(ListedFile),
  notes: z.array(ListedNote),
});
export type Manifest = z.infer<typeof Manifest>;

/** What there is to read, without any code. Pages run through the hunks, and then the notes. */
export function manifestAnswer(
  heading: Heading,
  files: readonly ChangedFile[],
  notes: readonly NoteView[],
): Divisible<Manifest> {
  const { id, revision, fingerprint, title, summary } = heading;
  const review = {
    ...heading,
    title: title && shorten(title, LINE_LENGTH),
    summary: summary && shorten(summary, SUMMARY_LENGTH),
  };
  const hunks = files.flatMap((file) => {
    const entry = { ...fileHeading(file), bytes: codeBytes({ id, revision, fingerprint }, file) };
    const listed = file.hunks.length === 0 ? [null] : file.hunks.map(listedHunk);
    return listed.map((hunk) => ({ entry, hunk }));
  });
  const { added, removed } = countLines(files);
  const open = notes.filter(({ status }) => status === "open").length;
  const amongNotes = (row: number) => Math.max(0, row - hunks.length);
  return {
    subject: "the manifest",
    rows: hunks.length + notes.length,
    slice: (from, to) => ({
      schema: SCHEMA,
      review,
      totals: { files: files.length, added, removed, notes: notes.length, open },
      files: [...groupBy(hunks.slice(from, to), ({ entry }) => entry)].map(([entry, rows]) => ({
        ...entry,
        hunks: rows.flatMap(({ hunk }) => hunk ?? []),
      })),
      notes: notes.slice(amongNotes(from), amongNotes(to)).map(listedNote),
    }),
    advice: "name a folder",
    parts: () => [],
  };
}

function listedHunk({ fingerprint, oldStart, oldLines, newStart, newLines }: Hunk) {
  const [start, count] = newLines > 0 ? [newStart, newLines] : [oldStart, oldLines];
  return { fingerprint, lines: lineSpan(start, start + count - 1) };
}

function listedNote(note: NoteView): z.infer<typeof ListedNote> {
  const { id, key, revision, status, proposed, severity, kind, provenance, anchor } = note;
  return {
    id,
    key,
    revision,
    status,
    proposed,
    severity,
    kind,
    provenance,
    body: shorten(note.body, LINE_LENGTH),
    replyCount: note.replies.length,
    anchor: anchor && { state: anchor.state, edited: anchor.edited, current: anchor.current },
  };
}

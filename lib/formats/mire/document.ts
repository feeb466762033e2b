import * as z from "zod/mini";
import { LineNumber } from "../../core/anchor/anchor.ts";
import { Side } from "../../core/changeset/changeset.ts";
import { Kind, Severity } from "../../core/review/event.ts";
import { Status } from "../../core/review/review.ts";
import { ORIGIN_FIELD } from "../export.ts";

const isByte = (value: unknown) => typeof value === "number" && value === (value & 0xff);

/** Mire writes paths and code as arrays of bytes. There are millions, so one check covers each array. */
const Bytes = z.custom<number[]>(
  (value) => Array.isArray(value) && value.every(isByte),
  "must be an array of bytes, from 0 to 255",
);

const LineBytes = Bytes.check(
  z.refine((bytes) => !bytes.includes(0x0a), "must not hold a line feed"),
);
const Count = z.int().check(z.minimum(0), z.maximum(2 ** 32));
const Digest = z.string().check(z.regex(/^[0-9a-f]{64}$/i));
const Name = z.string().check(z.minLength(1));

export const MISSING_NEWLINE = ["none", "old", "new", "both"] as const;

const Line = z.object({
  kind: z.enum(["context", "addition", "deletion"]),
  old_line: z.nullable(LineNumber),
  new_line: z.nullable(LineNumber),
  content: LineBytes,
  missing_newline: z.enum(MISSING_NEWLINE),
});
export type Line = z.infer<typeof Line>;

const Hunk = z.object({
  old_start: Count,
  old_line_count: Count,
  new_start: Count,
  new_line_count: Count,
  section: LineBytes,
  lines: z.array(Line),
  fingerprint: Digest,
});
export type Hunk = z.infer<typeof Hunk>;

const FileSide = z.object({
  path: Bytes,
  mode: z.nullish(z.string().check(z.regex(/^[0-7]{6}$/))),
  fingerprint: z.nullish(Digest),
});

const File = z.object({
  status: z.enum(["added", "deleted", "modified", "renamed", "copied"]),
  old: z.nullable(FileSide),
  new: z.nullable(FileSide),
  similarity: z.nullish(Count),
  content: z.discriminatedUnion("kind", [
    z.object({ kind: z.literal("text"), hunks: z.array(Hunk) }),
    z.object({ kind: z.literal("binary") }),
  ]),
  fingerprint: Digest,
});
export type File = z.infer<typeof File>;

export const Anchor = z.looseObject({
  path: Bytes,
  side: Side,
  range: z
    .object({ start: LineNumber, end: LineNumber })
    .check(z.refine(({ start, end }) => start <= end, "ends before it starts")),
  hunk_fingerprint: Digest,
  content_fingerprint: Digest,
});
export type Anchor = z.infer<typeof Anchor>;

export const Author = z.object({ id: Name, display_name: z.nullish(z.string()) });
export type Author = z.infer<typeof Author>;

export const Provenance = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("human") }),
  z.object({ kind: z.enum(["agent", "analyzer"]), producer: Name }),
  z.object({ kind: z.literal("interchange"), format: Name, producer: z.nullish(z.string()) }),
]);
export type Provenance = z.infer<typeof Provenance>;

const said = { author: Author, severity: Severity, body: z.string(), provenance: Provenance };

export const Note = z.looseObject({
  id: Name,
  anchor: Anchor,
  ...said,
  annotation_kind: z.nullish(Kind),
  status: Status,
  reanchor_outcome: z.nullish(
    z.discriminatedUnion("kind", [
      z.object({ kind: z.enum(["exact", "moved"]), candidate: z.object({ anchor: Anchor }) }),
      z.object({ kind: z.enum(["stale", "ambiguous"]) }),
    ]),
  ),
});
export type Note = z.infer<typeof Note>;

const Event = z.object({
  sequence: z.int(),
  note_id: z.string(),
  author: Author,
  event: z.discriminatedUnion("kind", [
    z.object({ kind: z.literal("created"), status: Status }),
    z.object({ kind: z.literal("status_changed"), from: Status, to: Status }),
  ]),
});
export type Event = z.infer<typeof Event>;

const ignored = z.optional(z.unknown());
const SchemaVersion = z.object({ major: z.literal(1), minor: z.int() });

/** A review file, or without its changeset, a list of notes that Mire printed. */
export const Document = z.looseObject({
  schema_version: SchemaVersion,
  changeset: z.optional(z.object({ files: z.array(File) })),
  notes: z.array(Note),
  events: z.optional(z.array(Event)),
  revision: ignored,
  review_revision: ignored,
  changeset_fingerprint: ignored,
  source_binding: ignored,
  [ORIGIN_FIELD]: ignored,
});

const line = z.nullish(LineNumber);
const Path = z.nullish(z.union([z.string(), Bytes], "must be a string or an array of bytes"));

export const LocatedNote = z.looseObject({
  file: Path,
  path: Path,
  new_line: line,
  old_line: line,
  side: z.nullish(Side),
  start: line,
  end: line,
  end_line: line,
  ...said,
  annotation_kind: z.nullish(Kind),
  kind: z.nullish(Kind),
});
export type LocatedNote = z.infer<typeof LocatedNote>;

export const Batch = z.object({
  review_revision: z.nullish(z.int()),
  schema_version: SchemaVersion,
  notes: z.array(LocatedNote),
});

import { groupBy, isRecord } from "../../core/collections.ts";
import { type Incoming, type IncomingThread, Origin } from "../../core/import/incoming.ts";
import type { Author as OwnAuthor, Provenance as OwnProvenance } from "../../core/review/event.ts";
import { splitSuggestion, throughSuggestionBlock } from "../../core/review/suggestion.ts";
import { ORIGIN_FIELD, otherFields } from "../export.ts";
import { fieldFault, readPath, unsupportedVersion } from "../foreign-values.ts";
import { parsePatch } from "../patch/parse.ts";
import { validate } from "../text/validate.ts";
import { changesetPatch, DAMAGED_HINT, hunkFinder } from "./changeset.ts";
import {
  Anchor,
  type Author,
  Batch,
  Document,
  type Event,
  LocatedNote,
  Note,
  type Provenance,
} from "./document.ts";
import { contentFingerprint, isFingerprintOf, linesIn, toText } from "./fingerprint.ts";

const FORMAT = "mire";
const BATCH_HINT =
  "a note has file, one of new_line, old_line or side with start, and annotation_kind";

/** Reads a review file, a list of notes or a location batch. */
export function readMire(json: unknown, subject: string): Incoming {
  const { schema_version: version, changeset, notes } = isRecord(json) ? json : {};
  if (isRecord(version) && typeof version.major === "number" && version.major !== 1)
    throw unsupportedVersion("Mire's format", version.major, "1");
  const isBatch =
    !changeset && Array.isArray(notes) && !notes.some((it) => isRecord(it) && "anchor" in it);
  if (!isBatch) return readDocument(json, subject);
  const batch = validate(Batch, json, subject);
  const [threads, revision] = [batch.notes.map(readLocated), batch.review_revision ?? undefined];
  return {
    format: FORMAT,
    threads,
    revision,
    strict: true,
    blur: throughSuggestionBlock,
    warnings: [],
  };
}

function readDocument(json: unknown, subject: string): Incoming {
  const document = validate(Document, json, subject);
  const { changeset, notes, events = [] } = document;
  const text = changeset && changesetPatch(changeset.files);
  checkNotes(notes, changeset && hunkFinder(changeset.files));
  const eventsOf = groupBy(
    events.toSorted((a, b) => a.sequence - b.sequence),
    (it) => it.note_id,
  );
  return {
    format: FORMAT,
    patch: text ? { text, files: parsePatch(text).files } : undefined,
    origin: Origin.safeParse(document[ORIGIN_FIELD]).data,
    fields: otherFields(document, Document.shape),
    threads: notes.map((note, index) => readNote(note, index, eventsOf.get(note.id) ?? [])),
    blur: throughSuggestionBlock,
    warnings: [],
  };
}

/** Where Mire last placed a note. Null if it could not place it again. */
function currentAnchor({ anchor, reanchor_outcome: outcome }: Note): Anchor | null {
  if (!outcome) return anchor;
  return "candidate" in outcome ? outcome.candidate.anchor : null;
}

function checkNotes(notes: Note[], hunksOf: ReturnType<typeof hunkFinder> | undefined): void {
  const ids = new Set<string>();
  notes.forEach((note, index) => {
    const fault = (field: string, message: string) =>
      fieldFault(`notes[${index}].${field}`, message, DAMAGED_HINT);
    if (ids.has(note.id)) throw fault("id", `'${note.id}' is the id of another note too`);
    ids.add(note.id);
    const anchor = currentAnchor(note);
    if (!anchor || !hunksOf) return;
    const {
      side,
      range: { start, end },
    } = anchor;
    const lines = hunksOf(side, toText(anchor.path))
      .map((hunk) => linesIn(hunk, side, start, end))
      .find(({ length }) => length === end - start + 1);
    if (!lines) throw fault("anchor.range", "lies in no hunk of that file");
    if (contentFingerprint(side, start, lines) !== anchor.content_fingerprint.toLowerCase())
      throw fault("anchor.content_fingerprint", "is not that of the anchored lines");
  });
}

function readNote(note: Note, index: number, events: Event[]): IncomingThread {
  const item = `notes[${index}]`;
  const current = currentAnchor(note);
  const { path, side, range, content_fingerprint: fingerprint } = current ?? note.anchor;
  const decisions = events.flatMap(({ author, event }) => {
    if (event.kind === "created" && event.status === "open") return [];
    return {
      author: readAuthor(author),
      status: event.kind === "created" ? event.status : event.to,
    };
  });
  const anchor = otherFields(note.anchor, Anchor.shape);
  return {
    item,
    id: note.id,
    ...readSaid(note, side),
    kind: note.annotation_kind ?? "comment",
    status: note.status,
    decisions: (decisions.at(-1)?.status ?? "open") === note.status ? decisions : undefined,
    place: { path: readPath(toText(path), `${item}.anchor.path`), side, ...range },
    unplaced: !current,
    fits: (lines) => isFingerprintOf(fingerprint, side, range.start, lines),
    fields: { ...otherFields(note, Note.shape), ...(Object.keys(anchor).length > 0 && { anchor }) },
  };
}

function readLocated(note: LocatedNote, index: number): IncomingThread {
  const item = `notes[${index}]`;
  const fault = (field: string, message: string) =>
    fieldFault(`${item}.${field}`, message, BATCH_HINT);
  const [path, kind] = [note.file ?? note.path, note.annotation_kind ?? note.kind];
  const [start, ...others] = [note.new_line, note.old_line, note.start].flatMap((it) => it ?? []);
  const side = note.new_line ? "new" : note.old_line ? "old" : note.side;
  if (!path) throw fault("file", "is required");
  if (!kind) throw fault("annotation_kind", "is required");
  if (!start || !side || others.length > 0)
    throw fault("new_line", "give exactly one of new_line, old_line, or side with start");
  const end = note.end ?? note.end_line ?? start;
  if (end < start) throw fault("end", "is before the first line");
  if (note.provenance.kind === "human")
    throw fault("provenance", "a batch cannot speak for a person");
  return {
    item,
    id: null,
    ...readSaid(note, side),
    kind,
    place: {
      path: readPath(typeof path === "string" ? path : toText(path), `${item}.file`),
      side,
      start,
      end,
    },
    fields: otherFields(note, LocatedNote.shape),
  };
}

function readSaid({ author, provenance, severity, body }: Note | LocatedNote, side: "old" | "new") {
  return {
    author: readAuthor(author),
    provenance: readProvenance(provenance),
    severity,
    ...splitSuggestion(body, { place: { side } }),
    kept: { author, provenance },
    replies: [],
  };
}

function readAuthor({ id, display_name: name }: Author): OwnAuthor {
  return { name: name || id, email: id.includes("@") ? id : "" };
}

function readProvenance(provenance: Provenance): OwnProvenance {
  if (provenance.kind === "human") return { kind: "human", producer: null };
  if (provenance.kind !== "interchange") return provenance;
  return { kind: "import", producer: provenance.producer ?? provenance.format };
}

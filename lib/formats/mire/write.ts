import type { Place } from "../../core/anchor/anchor.ts";
import { compareText, isRecord } from "../../core/collections.ts";
import { digest } from "../../core/digest.ts";
import { foreignIds } from "../../core/import/match.ts";
import { LIMITS } from "../../core/limits.ts";
import type { Author as OwnAuthor } from "../../core/review/event.ts";
import type { Status } from "../../core/review/review.ts";
import { STATUS_AFTER } from "../../core/review/status.ts";
import { joinSuggestion } from "../../core/review/suggestion.ts";
import { lastPlace, type NoteView } from "../../core/review/view.ts";
import { clipBytes } from "../../core/text/shorten.ts";
import {
  fieldsFrom,
  type Losses,
  ORIGIN_FIELD,
  otherFields,
  type Outgoing,
  reportLostReasons,
} from "../export.ts";
import { notedLines } from "../report/describe.ts";
import { visibleJson } from "../text/visible.ts";
import { changesetFiles, hunkFinder } from "./changeset.ts";
import { Anchor, Author, Document, type Event, Note, Provenance } from "./document.ts";
import { contentFingerprint, linesIn, plainLines, toBytes } from "./fingerprint.ts";

type HunksOf = ReturnType<typeof hunkFinder>;

const FORMAT = "mire";
/** Mire's own limits, in notes and in bytes. */
const MOST = { notes: 10_000, id: 128, name: 256, format: 64 };
const NO_EVIDENCE = {
  path_match: false,
  content_match: false,
  context_before: 0,
  context_after: 0,
};

export function writeMire({ review, notes, origin, losses }: Outgoing, patch: string): string {
  const files = changesetFiles(patch);
  const hunksOf = hunkFinder(files);
  const written: Note[] = [];
  const events: Omit<Event, "sequence">[] = [];
  for (const [note, foreignId] of foreignIds(notes, FORMAT)) {
    const anchor = anchorOf(note, hunksOf, losses);
    if (!anchor) continue;
    if (written.length === MOST.notes) {
      losses.of(note, "left out % beyond the 10,000 that Mire takes");
      continue;
    }
    const id = Buffer.byteLength(foreignId) > MOST.id ? note.id : foreignId;
    const theirs = writeNote(note, id, anchor, losses);
    if (!note.anchor?.current) theirs.reanchor_outcome = outcomeOf(note, anchor, hunksOf, losses);
    written.push(theirs);
    events.push(...history(note, theirs));
  }
  if (review.title || review.summary) losses.add("left out the review's title and summary");
  if (written.length > 0) losses.add("left out the times of notes and decisions");
  const document = {
    schema_version: { major: 1, minor: 3 },
    revision: Math.max(1, review.revision),
    changeset: {
      schema_version: { major: 1, minor: 0 },
      source: { kind: "patch", label: toBytes(review.title || review.id) },
      files,
      fingerprint: digest(patch),
    },
    notes: written.sort((a, b) => compareText(a.id, b.id)),
    events: events.map((event, index) => ({ sequence: index + 1, ...event })),
    ...otherFields(fieldsFrom(FORMAT, review), Document.shape),
    [ORIGIN_FIELD]: origin,
  };
  return `${visibleJson(document)}\n`;
}

/**
 * A note's anchor in Mire's form, which must lie within one hunk. A note without a place keeps the one
 * that it had.
 */
function anchorOf(note: NoteView, hunksOf: HunksOf, losses: Losses): Anchor | null {
  const leaveOut = (where: string) => (losses.of(note, `left out % ${where}`), null);
  const place = lastPlace(note);
  if (!place?.start || !place.end)
    return leaveOut(place ? "on a whole file" : "on the whole review");
  const { path, side, start, end } = place;
  if (path[1] === ":") return leaveOut("on a path that Mire refuses");
  const own = fieldsFrom(FORMAT, note).anchor;
  const named = { ...(isRecord(own) && otherFields(own, Anchor.shape)), path: toBytes(path), side };
  if (!note.anchor?.current) {
    const fingerprint = contentFingerprint(side, start, plainLines(notedLines(note)?.lines ?? []));
    return {
      ...named,
      range: { start, end },
      hunk_fingerprint: fingerprint,
      content_fingerprint: fingerprint,
    };
  }
  const shown = inHunks(place, hunksOf);
  const isCut = ({ range }: Anchor) => range.end - range.start < end - start;
  if (!shown || (isCut(shown) && note.suggestion !== null)) return leaveOut("outside the diff");
  if (isCut(shown)) losses.of(note, "cut the range of % to one hunk");
  return { ...named, ...shown };
}

/** The anchor of as much of a place as its first hunk shows. */
function inHunks({ path, side, start, end }: Place, hunksOf: HunksOf): Anchor | null {
  if (!start || !end) return null;
  for (const hunk of hunksOf(side, path)) {
    const lines = linesIn(hunk, side, start, end);
    const first = lines[0]?.[`${side}_line`];
    if (!first) continue;
    return {
      path: toBytes(path),
      side,
      range: { start: first, end: first + lines.length - 1 },
      hunk_fingerprint: hunk.fingerprint,
      content_fingerprint: contentFingerprint(side, first, lines),
    };
  }
  return null;
}

/** Why a note has no place. Mire calls it ambiguous only with two candidates in the diff. */
function outcomeOf(note: NoteView, original: Anchor, hunksOf: HunksOf, losses: Losses) {
  const places = note.anchor?.candidates ?? [];
  const candidates = places.flatMap((place) => {
    const anchor = inHunks(place, hunksOf);
    const isSamePath = place.path === note.anchor?.origin.path;
    const evidence = { ...NO_EVIDENCE, path_match: isSamePath, content_match: true };
    return anchor ? { anchor, evidence } : [];
  });
  const isAmbiguous = note.anchor?.state === "ambiguous";
  if (isAmbiguous && candidates.length < places.length)
    losses.of(note, "left out the candidates of % outside the diff");
  return isAmbiguous && candidates.length > 1
    ? ({ kind: "ambiguous", original_anchor: original, candidates } as const)
    : ({ kind: "stale", original_anchor: original, evidence: NO_EVIDENCE } as const);
}

function writeNote(note: NoteView, id: string, anchor: Anchor, losses: Losses): Note {
  const fields = fieldsFrom(FORMAT, note);
  const joined = joinSuggestion(note);
  const fits = Buffer.byteLength(joined) <= LIMITS.bodyBytes.most;
  if (!fits) losses.of(note, "left out the suggestion of %, for its size");
  if (note.replies.length > 0) losses.of(note, "left out the replies to %");
  reportLostReasons(note, losses);
  return {
    id,
    anchor,
    author: Author.safeParse(fields.author).data ?? writeAuthor(note.author),
    severity: note.severity,
    annotation_kind: note.kind,
    status: note.status,
    body: fits ? joined : note.body,
    provenance: Provenance.safeParse(fields.provenance).data ?? writeProvenance(note),
    ...otherFields(fields, Note.shape),
  };
}

/** A note's changes of status, each starting from the one before, as Mire requires. */
function history({ events }: NoteView, { id, author }: Note): Omit<Event, "sequence">[] {
  const all: Omit<Event, "sequence">[] = [
    { note_id: id, author, event: { kind: "created", status: "open" } },
  ];
  let from: Status = "open";
  for (const { type, proposal, author: permissions } of events) {
    const to: Status = type === "edit" || type === "move" || proposal ? from : STATUS_AFTER[type];
    if (to !== from)
      all.push({
        note_id: id,
        author: writeAuthor(permissions),
        event: { kind: "status_changed", from, to },
      });
    from = to;
  }
  return all;
}

function writeAuthor({ name, email }: OwnAuthor): Author {
  return {
    id: clipBytes(email || name || "unknown", MOST.name),
    display_name: clipBytes(name, MOST.name) || null,
  };
}

function writeProvenance({ provenance: { kind, producer }, foreign }: NoteView): Provenance {
  if (kind === "human") return { kind };
  if (kind !== "import") return { kind, producer: clipBytes(producer || kind, MOST.name) };
  const format = clipBytes(foreign?.format || "git-review", MOST.format);
  return { kind: "interchange", format, producer: clipBytes(producer ?? "", MOST.name) || null };
}

import {
  type Anchor,
  CONTEXT_LINES,
  placed,
  type Placement,
  shifted,
  unplaced,
} from "../../core/anchor/anchor.ts";
import { clipContext } from "../../core/anchor/create-anchor.ts";
import { Side } from "../../core/changeset/changeset.ts";
import { type Excerpt, excerptOf, type FileContent } from "../../core/changeset/content.ts";
import { type Followed, type KnownPlacement, recordedFor } from "../../core/review/placements.ts";
import type { Note } from "../../core/review/review.ts";
import { suggestionsOf } from "../../core/review/suggestion.ts";
import { type AnchorView, currentText, type NoteView } from "../../core/review/view.ts";
import type { ReviewOnCode } from "../open/open-review.ts";

/** Where an anchor is now, with the file that it is in, if this clone has it. */
export interface PlacementInFile extends KnownPlacement {
  content: FileContent | undefined;
}

/**
 * The placements worked out so far. A write needs them for its version and often again for its plan, and a
 * live review for each read.
 */
const foundSoFar = new WeakMap<ReviewOnCode, Map<Followed, PlacementInFile>>();

/** Finds each note's followed anchor in today's code: as recorded if it can, else by working it out. */
export async function findAnchors(
  open: ReviewOnCode,
  notes: readonly Note[],
): Promise<ReadonlyMap<Followed, PlacementInFile>> {
  const found = foundSoFar.get(open) ?? new Map<Followed, PlacementInFile>();
  foundSoFar.set(open, found);
  const wanted: Record<Side, Followed[]> = { old: [], new: [] };
  for (const { followed } of notes)
    if (followed && !found.has(followed)) wanted[followed.anchor.side].push(followed);
  await Promise.all(Side.options.map((side) => findOnSide(open, side, wanted[side], found)));
  return found;
}

/** The notes as every front end shows them. On one commit, only those that are about it. */
export async function placeNotes(
  open: ReviewOnCode,
  notes: readonly Note[] = open.review?.notes ?? [],
): Promise<NoteView[]> {
  if (!open.inCommit && !notes.some(({ commit }) => commit)) return placeInCode(open, notes);
  const { placeWithCommits } = await import("../series/place-in-commits.ts");
  return placeWithCommits(open, notes, placeInCode);
}

async function placeInCode(open: ReviewOnCode, notes: readonly Note[]): Promise<NoteView[]> {
  const found = await findAnchors(open, notes);
  return notes.map((note) => {
    const { origin, followed } = note;
    const known = followed && found.get(followed);
    return noteView(note, origin && known ? anchorView(origin, followed.anchor, known) : null);
  });
}

/**
 * What an event that brings a suggestion records as `replaces`: the note's lines as they read now.
 * Undefined if the words suggest nothing, or the lines are still those that the note was put on.
 */
export async function editedLines(
  open: ReviewOnCode,
  note: Note,
  words: Parameters<typeof suggestionsOf>[0],
): Promise<string | undefined> {
  if (suggestionsOf(words).length === 0) return undefined;
  const [view] = await placeNotes(open, [note]);
  const lines = view?.anchor && currentText(view.anchor);
  return lines === note.followed?.anchor.text ? undefined : (lines ?? undefined);
}

/**
 * A note with its placement. Copied field by field, which for thousands of notes is several times faster
 * than a rest pattern.
 */
function noteView(note: Note, anchor: AnchorView | null): NoteView {
  const { id, key, author, provenance, body, createdAt, foreign, suggestedFor } = note;
  const { revision, suggestion, status, proposed, severity, kind, replies, events } = note;
  const view = {
    id,
    key,
    author,
    provenance,
    body,
    createdAt,
    revision,
    suggestion,
    status,
    proposed,
    severity,
    kind,
    replies,
    events,
    anchor,
    commit: null,
  };
  if (!foreign && suggestedFor === undefined && !note.withdrawn && !note.editedBy) return view;
  return {
    ...view,
    ...(foreign && { foreign }),
    ...(suggestedFor !== undefined && { suggestedFor }),
    ...(note.withdrawn && { withdrawn: true }),
    ...(note.editedBy && { editedBy: note.editedBy }),
  };
}

async function findOnSide(
  open: ReviewOnCode,
  side: Side,
  all: Followed[],
  found: Map<Followed, PlacementInFile>,
): Promise<void> {
  const { review, code } = open;
  if (!review || all.length === 0) return;
  const records = all.map(recordedFor(review, code.fingerprint));
  const files = code[side];
  const contents =
    (await files?.read([...all.map(({ anchor }) => anchor.path), ...placedIn(records)])) ??
    new Map<string, FileContent>();
  const settle = (it: Followed, { placement, partial }: KnownPlacement) =>
    found.set(it, { placement, partial, content: contents.get(placement.current?.path ?? "") });
  const pending: Followed[] = [];
  all.forEach((it, at) => {
    const known = files
      ? (evident(it.anchor, contents) ?? trusted(records[at], contents))
      : (records[at] ?? withoutCode(open, it.anchor));
    if (known) settle(it, known);
    else pending.push(it);
  });
  if (!files || pending.length === 0) return;
  const { followAnchors } = await import("./follow.ts");
  const worked = await followAnchors(open, files, contents, pending);
  const further = placedIn([...worked.values()]).filter((path) => !contents.has(path));
  for (const [path, content] of await files.read(further)) contents.set(path, content);
  for (const it of pending) settle(it, worked.get(it) as KnownPlacement);
}

function placedIn(placements: readonly (KnownPlacement | undefined)[]): string[] {
  return placements.map((it) => it?.placement.current?.path).filter((path) => path !== undefined);
}

/**
 * The placement where it needs no search: the file is as it was, or the note is on a whole file that is
 * still there.
 */
function evident(anchor: Anchor, contents: Map<string, FileContent>): KnownPlacement | undefined {
  if (anchor.detached) return { placement: unplaced("detached"), partial: false };
  const content = contents.get(anchor.path);
  if (!content || (anchor.start !== null && content.id !== anchor.blob)) return undefined;
  return trusted({ placement: shifted(anchor), partial: false }, contents);
}

/** A recorded placement, if it fits the code. It may come from another clone, so it is checked. */
function trusted(
  known: KnownPlacement | undefined,
  contents: Map<string, FileContent>,
): KnownPlacement | undefined {
  if (!known || known.partial) return undefined;
  const { current } = known.placement;
  if (!current) return known;
  const content = contents.get(current.path);
  const fits =
    content &&
    (current.start === null || excerptOf(content, current.start, current.end ?? current.start));
  return fits ? known : undefined;
}

function withoutCode({ code, review }: ReviewOnCode, anchor: Anchor): KnownPlacement {
  const commit = anchor.side === "old" ? code.base : code.head;
  const writtenOnIt =
    anchor.commit === null ? review?.versions.length === 1 : anchor.commit === commit;
  return {
    placement: writtenOnIt && !anchor.detached ? shifted(anchor) : unplaced("code-unavailable"),
    partial: true,
  };
}

function anchorView(
  origin: Anchor,
  followed: Anchor,
  { placement, content }: PlacementInFile,
): AnchorView {
  const { state, edited, current, candidates, evidence } =
    followed === origin ? placement : afterMove(origin, followed, placement);
  return { state, edited, origin, current, candidates, evidence, code: codeAt(current, content) };
}

/** The placement of a note that was moved by hand. Its state still compares with the original anchor. */
function afterMove(origin: Anchor, followed: Anchor, placement: Placement): Placement {
  if (!placement.current) return placement;
  const edited = placement.edited || followed.text !== origin.text;
  return placed(origin, placement.current, edited, { ...placement.evidence, method: "by-hand" });
}

function codeAt(current: Placement["current"], content: FileContent | undefined): Excerpt | null {
  if (!content || !current?.start || !current.end) return null;
  const { start, end } = current;
  const excerpt = excerptOf(content, start, end, CONTEXT_LINES);
  if (!excerpt) return null;
  const { lines } = excerpt;
  for (let at = 0, number = excerpt.start; at < lines.length; at++, number++)
    if (number < start || number > end) lines[at] = clipContext(lines[at] ?? "");
  return excerpt;
}

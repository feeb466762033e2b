import type { Excerpt } from "../../core/changeset/content.ts";
import { compareText, countBy } from "../../core/collections.ts";
import { editorsLabel } from "../../core/review/editors.ts";
import { type Note, type Reply, STATUSES } from "../../core/review/review.ts";
import { STATUS_AFTER } from "../../core/review/status.ts";
import type { VerdictView } from "../../core/review/verdicts.ts";
import {
  currentText,
  interleave,
  lastPlace,
  type NoteView,
  type ReviewView,
} from "../../core/review/view.ts";
import { doneLabel, LABELS } from "../../core/text/labels.ts";
import { placeName, plural, shortId } from "../../core/text/wording.ts";

/** Notes on the whole review, then by path and line. */
export function inReadingOrder(notes: readonly NoteView[]): NoteView[] {
  return notes.toSorted((one, other) => {
    const [a, b] = [lastPlace(one), lastPlace(other)];
    return compareText(a?.path ?? "", b?.path ?? "") || (a?.start ?? 0) - (b?.start ?? 0);
  });
}

export function reviewTitle({ title, id }: ReviewView): string {
  return title || `Review ${id}`;
}

/** "branch login, 1a2b3c4d..5e6f7a8b" */
export function describeSource({ source, base, head, uncommitted }: ReviewView): string {
  if (source.kind === "patch") return source.label === null ? "patch" : `patch ${source.label}`;
  const name = source.kind === "branch" ? `branch ${source.branch}` : source.kind;
  const commits = [base, head].flatMap((oid) => (oid ? shortId(oid) : [])).join("..");
  return [name, commits, uncommitted && "with uncommitted changes"].filter(Boolean).join(", ");
}

/** "3 notes: 2 open, 1 resolved" */
export function tally(notes: readonly Pick<Note, "status">[]): string {
  if (notes.length === 0) return "no notes";
  const counts = countBy(
    STATUSES,
    notes.map(({ status }) => status),
  );
  const parts = STATUSES.flatMap((status) => (counts[status] ? `${counts[status]} ${status}` : []));
  return `${plural(notes.length, "note")}: ${parts.join(", ")}`;
}

/** A program's words are marked as such, though it may write under a person's name. */
export function speakerName({ author, provenance }: Pick<Reply, "author" | "provenance">): string {
  const name = author.name || author.email;
  const { kind, producer } = provenance;
  if (kind === "human") return name;
  return `${name} (${producer && producer !== name ? `${kind}: ${producer}` : kind})`;
}

/** Whose words a comment has: "Author", or "Author (edited by Reviewer)". */
export function writerName(comment: Pick<Reply, "author" | "provenance" | "editedBy">): string {
  const editors = editorsLabel(comment, speakerName);
  return speakerName(comment) + (editors ? ` (${editors})` : "");
}

/** What sets a note apart from a plain comment that is where it was written. */
export function traits({ severity, kind, proposed, anchor }: NoteView): string[] {
  const candidates = anchor?.candidates.map(placeName).join(" or ");
  return [
    severity !== "note" && severity,
    kind !== "comment" && kind,
    proposed && `proposed: ${proposed}`,
    anchor?.origin.side === "old" && "old side",
    anchor?.state === "stale" && "unplaced (stale)",
    anchor?.state === "ambiguous" && `unplaced (ambiguous): ${candidates}`,
    anchor?.edited && "code edited since",
  ].filter((trait) => typeof trait === "string");
}

/** The noted lines as they are now, else as they were quoted. */
export function notedLines({ anchor }: NoteView): Excerpt | null {
  if (!anchor) return null;
  const { current, origin } = anchor;
  const text = currentText(anchor);
  if (current?.start && text !== null) return { start: current.start, lines: text.split("\n") };
  if (origin.start === null || origin.text === null) return null;
  return { start: current?.start ?? origin.start, lines: origin.text.split("\n") };
}

export interface ThreadEntry {
  speakerName: string;
  what: string;
  at: string;
  body: string | null;
}

/** A thread's replies and decisions. */
export function threadEntries({ replies, events }: NoteView): ThreadEntry[] {
  const decisions = events.filter(({ type }) => type in STATUS_AFTER);
  return interleave(replies, decisions).map((it) => {
    const [what, at] = "type" in it ? [doneLabel(it), it.at] : ["replied", it.createdAt];
    return { speakerName: writerName(it), what, at, body: it.body };
  });
}

export function verdictEntry(verdict: VerdictView): ThreadEntry {
  const { state, at, body } = verdict;
  const what = LABELS[verdict.verdict].done;
  return {
    speakerName: speakerName(verdict),
    what: state === "lapsed" ? `${what} (lapsed)` : what,
    at,
    body,
  };
}

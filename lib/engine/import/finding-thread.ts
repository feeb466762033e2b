import { type Anchor, samePlace } from "../../core/anchor/anchor.ts";
import { decide, type Importer, stamp } from "../../core/import/add-thread.ts";
import type { IncomingThread, NamedSpeaker } from "../../core/import/incoming.ts";
import { type KeptFinding, keptFinding } from "../../core/import/match-findings.ts";
import { updateThread } from "../../core/import/update-thread.ts";
import type { NewEvent } from "../../core/review/event.ts";
import { checkTextSize } from "../../core/review/note-input.ts";
import type { Note } from "../../core/review/review.ts";
import { isPerson } from "../../core/review/speaker.ts";
import { standingDecision } from "../../core/review/status.ts";
import type { NoteView } from "../../core/review/view.ts";
import type { LocatedFinding } from "./locate-findings.ts";

export function speakerOf(tool: string): NamedSpeaker {
  return { author: { name: tool, email: "" }, provenance: { kind: "analyzer", producer: tool } };
}

export function threadOf({
  run: { tool, category },
  finding,
  sighting,
  pointsAt,
  restsOn,
  target,
  margins,
  anchor,
  suggestion,
}: LocatedFinding): IncomingThread {
  const { item, rule, url, message, detail, severity, fingerprints, fields } = finding;
  const kept: KeptFinding = { tool, category, rule, url, message, fingerprints, sighting };
  const more: Partial<KeptFinding> = { pointsAt, restsOn, target, margins };
  const body =
    [message, detail, rule && `Rule ${rule}${url ? `: ${url}` : ""}`]
      .filter(Boolean)
      .join("\n\n") || "A finding";
  checkTextSize(body, `the message of ${item}`);
  checkTextSize(suggestion ?? "", `the fix of ${item}`);
  const kind = severity === "note" ? "comment" : "defect";
  return {
    item,
    id: null,
    ...speakerOf(tool),
    body,
    severity,
    kind,
    suggestion,
    place: anchor,
    kept: { ...fields, ...kept, ...more },
    replies: [],
  };
}

/** The events that bring a note up to date with its finding. */
export function followFinding(
  importer: Importer,
  it: LocatedFinding,
  view: NoteView,
  note: Note,
  known: Note,
): NewEvent[] {
  const kept = keptFinding(note);
  // A note of this review's own, back from an export.
  if (kept?.tool.toLowerCase() !== it.run.tool.toLowerCase()) return [];
  const speaker = speakerOf(it.run.tool);
  // The same report on other text knows less of today's lines than the review does.
  const isOld =
    kept.sighting === it.sighting &&
    (kept.restsOn ? kept.restsOn !== it.restsOn : note.origin?.text !== it.anchor?.text);
  const anchor = isOld || it.anchor?.detached ? null : it.anchor;
  const isHere = samePlace(view.anchor?.current ?? null, anchor);
  const wasMoved = note.events.some(
    ({ type, provenance }) => type === "move" && provenance.kind !== "analyzer",
  );
  const moves = anchor && !isHere && !wasMoved;
  const { suggestion: _, ...thread } = threadOf(it);
  const [reworded] = updateThread(importer, thread, note, known);
  const returns = note.status !== "open" && !staysSettled(importer, note);
  // A fix that only adds lines still fits after it was applied, so an old report must not offer it again.
  const spent = isOld && returns && note.suggestion !== null ? { suggestion: null } : null;
  const fix = anchor && (isHere || moves) ? newFix(it, anchor, note, known) : spent;
  const foreign = isOld
    ? note.foreign
    : { format: note.foreign?.format ?? importer.format, id: null, fields: thread.kept };
  const about = { note: note.id, ...stamp(importer, speaker) };
  const again = { ...speaker, status: "open", body: `Reported again by ${it.run.tool}` } as const;
  const events: (NewEvent | false | null | undefined)[] = [
    moves && { type: "move", anchor, ...about },
    (reworded ?? fix) && { ...reworded, type: "edit", ...about, ...fix, foreign },
    returns && decide(importer, note.id, null, again),
  ];
  return events.filter((event) => !!event);
}

/** The finding's fix for today's lines, unless the note has it, or has one that someone put in its place. */
function newFix({ suggestion }: LocatedFinding, { text }: Anchor, note: Note, known: Note) {
  const isForOtherLines = suggestion !== null && (note.suggestedFor ?? note.origin?.text) !== text;
  const wasRewritten = note.suggestion !== known.suggestion;
  const isNew = suggestion !== known.suggestion || (!wasRewritten && isForOtherLines);
  return isNew
    ? { suggestion, replaces: suggestion === null ? undefined : (text ?? undefined) }
    : null;
}

/** Whether the note stays as it was decided though its finding is reported. "Resolved" is then simply untrue. */
function staysSettled({ permissions }: Importer, note: Note): boolean {
  const decided = standingDecision(note);
  if (!decided || note.status === "resolved") return false;
  return isPerson(decided) || (decided.provenance.kind === "agent" && permissions.agentsDecide);
}

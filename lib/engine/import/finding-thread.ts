import { samePlace } from "../../core/anchor/anchor.ts";
import { decide, type Importer, stamp } from "../../core/import/add-thread.ts";
import type { IncomingThread, NamedSpeaker } from "../../core/import/incoming.ts";
import { type KeptFinding, keptFinding } from "../../core/import/match-findings.ts";
import { updateThread } from "../../core/import/update-thread.ts";
import type { NewEvent } from "../../core/review/event.ts";
import { checkTextSize } from "../../core/review/note-input.ts";
import type { Note } from "../../core/review/review.ts";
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
  anchor,
  suggestion,
}: LocatedFinding): IncomingThread {
  const { item, rule, url, message, severity, fingerprints, fields } = finding;
  const kept: KeptFinding = { tool, category, rule, url, message, fingerprints, sighting };
  const body =
    [message, rule && `Rule ${rule}${url ? `: ${url}` : ""}`].filter(Boolean).join("\n\n") ||
    "A finding";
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
    kept: { ...fields, ...kept },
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
  // A note of this review's own, back from an export.
  if (keptFinding(note)?.tool.toLowerCase() !== it.run.tool.toLowerCase()) return [];
  const { anchor } = it;
  const speaker = speakerOf(it.run.tool);
  const isHere = samePlace(view.anchor?.current ?? null, anchor);
  // The first report again knows less of today's lines than the review does, and a person's move stands.
  const isOld = keptFinding(note)?.sighting === it.sighting && note.origin?.text !== anchor?.text;
  const wasMoved = note.events.some(
    ({ type, provenance }) => type === "move" && provenance.kind !== "analyzer",
  );
  const moves = anchor && !anchor.detached && !isHere && !isOld && !wasMoved;
  const { suggestion, ...thread } = threadOf(it);
  const decided = standingDecision(note);
  const returns = note.status === "resolved" && decided?.provenance.kind === "analyzer";
  const again = { ...speaker, status: "open", body: `Reported again by ${it.run.tool}` } as const;
  return [
    ...(moves
      ? [{ type: "move" as const, note: note.id, anchor, ...stamp(importer, speaker) }]
      : []),
    ...updateThread(importer, isHere || moves ? { ...thread, suggestion } : thread, note, known),
    ...(returns ? [decide(importer, note.id, null, again)] : []),
  ];
}

import type { Location, Log, Result } from "sarif";
import { isRecord } from "../../core/collections.ts";
import type { Place } from "../../core/anchor/anchor.ts";
import { splitLines } from "../../core/changeset/content.ts";
import { NOTE_FINGERPRINT } from "../../core/import/finding.ts";
import { keptFinding } from "../../core/import/match-findings.ts";
import type { Severity } from "../../core/review/event.ts";
import { standingDecision } from "../../core/review/status.ts";
import { fitsElsewhere } from "../../core/review/suggestion.ts";
import { lastPlace, type NoteView } from "../../core/review/view.ts";
import { fieldsFrom, type Losses, type Outgoing } from "../export.ts";
import { visibleJson } from "../text/visible.ts";

const LEVELS: Record<Severity, Result.level> = {
  critical: "error",
  high: "error",
  medium: "warning",
  low: "note",
  note: "note",
};

/** One run, with a result for each note. A settled note is a suppressed result. */
export function writeSarif({ review, notes, changedPaths, losses }: Outgoing): string {
  // GitHub refuses a whole upload for one result without a file, so a note on the review borrows one.
  const standIn = changedPaths?.[0] ?? ".";
  const rules = new Map(notes.map((note) => [ruleOf(note), keptFinding(note)?.url]));
  const log: Log = {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [
      {
        tool: {
          driver: {
            name: "git review",
            rules: [...rules].map(([id, url]) => ({
              id,
              ...(url && URL.canParse(url) && { helpUri: new URL(url).href }),
            })),
          },
        },
        columnKind: "utf16CodeUnits",
        results: notes.map((note) => resultOf(note, standIn, losses)),
        properties: {
          review: review.id,
          title: review.title,
          summary: review.summary,
          head: review.head,
        },
      },
    ],
  };
  return `${visibleJson(log, 2)}\n`;
}

function ruleOf(note: NoteView): string {
  return keptFinding(note)?.rule || note.kind;
}

function resultOf(note: NoteView, standIn: string, losses: Losses): Result {
  const { id, status, severity, kind, author, provenance, createdAt, anchor } = note;
  const place = lastPlace(note);
  const current = anchor?.current?.side === "new" ? anchor.current : null;
  if (place?.start && !current) losses.of(note, "left out the lines of % not on today's new side");
  const fix = current && fitsElsewhere(anchor, note) && fixOf(note, current);
  if (note.suggestion !== null && !fix) losses.of(note, "left out the outdated suggestion of %");
  const reason = standingDecision(note)?.body;
  const { properties } = fieldsFrom("sarif", note);
  const replies = note.replies.map((it) => ({
    author: it.author,
    body: it.body,
    createdAt: it.createdAt,
  }));
  return {
    ruleId: ruleOf(note),
    level: LEVELS[severity],
    message: { text: note.body.trim() || `A ${kind}` },
    locations: [locationOf(place?.path ?? standIn, current)],
    partialFingerprints: { ...keptFinding(note)?.fingerprints, [NOTE_FINGERPRINT]: id },
    ...(fix && { fixes: [fix] }),
    ...(status !== "open" && {
      suppressions: [{ kind: "external", status: "accepted", justification: reason ?? status }],
    }),
    properties: {
      ...(isRecord(properties) && properties),
      gitReview: {
        status,
        severity,
        kind,
        author,
        provenance,
        createdAt,
        replies,
        ...(!place && { general: true }),
      },
    },
  };
}

function artifact(path: string) {
  // A lone surrogate would make `encodeURIComponent` throw, and the trip through bytes replaces it.
  const parts = Buffer.from(path).toString().split("/");
  return { uri: parts.map(encodeURIComponent).join("/"), uriBaseId: "%SRCROOT%" };
}

function locationOf(path: string, current: Place | null): Location {
  const region = current?.start &&
    current.end && { startLine: current.start, endLine: current.end };
  return { physicalLocation: { artifactLocation: artifact(path), ...(region && { region }) } };
}

function fixOf({ suggestion }: NoteView, { path, start, end }: Place) {
  if (suggestion === null || !start || !end) return null;
  const deletedRegion = { startLine: start, startColumn: 1, endLine: end + 1, endColumn: 1 };
  const text = splitLines(suggestion)
    .map((line) => `${line}\n`)
    .join("");
  const replacements = [{ deletedRegion, insertedContent: { text } }];
  return { artifactChanges: [{ artifactLocation: artifact(path), replacements }] };
}

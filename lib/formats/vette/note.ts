import { ReviewError } from "../../core/error.ts";
import type { Severity } from "../../core/review/event.ts";
import type { Note } from "../../core/review/review.ts";
import { checkVette, type VetteComment, type VetteSeverity } from "./payload.ts";
import { renderVetteNote, SECTIONS } from "./render.ts";

export const VETTE_SEVERITY: Record<Severity, VetteSeverity> = {
  critical: "blocker",
  high: "blocker",
  medium: "recommended",
  low: "note",
  note: "note",
};

/**
 * The structured fields of a note that came from vette, as it stands today and without its place.
 * Null for any other note, and for one whose sections were edited away.
 */
export function vetteCommentOf(
  note: Pick<Note, "body" | "severity" | "foreign">,
): VetteComment | null {
  if (note.foreign?.format !== "vette") return null;
  const severity = VETTE_SEVERITY[note.severity];
  const kept = asComment({ ...note.foreign.fields, severity });
  return kept && renderVetteNote(kept) === note.body
    ? kept
    : asComment({ ...readSections(note.body), severity });
}

/** The stored fields as a vette comment, if they are one. Another clone may have stored anything. */
function asComment(fields: Record<string, unknown>): VetteComment | null {
  try {
    return checkVette([{ ...fields, file: undefined, line: undefined }])[0] ?? null;
  } catch (error) {
    if (error instanceof ReviewError) return null;
    throw error;
  }
}

function readSections(body: string): Record<string, string> {
  const fields: Record<string, string> = {};
  let [open, rest] = ["title", body];
  for (const [field, heading] of SECTIONS) {
    const mark = `\n## ${heading}\n`;
    const at = rest.indexOf(mark);
    if (at < 0) continue;
    fields[open] = rest.slice(0, at).trim();
    [open, rest] = [field, rest.slice(at + mark.length)];
  }
  fields[open] = rest.trim();
  if (fields.testCode) fields.testCode = fields.testCode.replace(/^(`{3,})\n(.*)\n\1$/s, "$2");
  return fields;
}

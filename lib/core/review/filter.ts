import { SEVERITIES, type Severity } from "./event.ts";
import type { Note, Status } from "./review.ts";

export interface NoteFilter {
  /** Only notes with these statuses. */
  status?: readonly Status[] | undefined;
  /** The least severity. */
  severity?: Severity | undefined;
}

export function passes(
  note: Pick<Note, "status" | "severity">,
  { status, severity = "note" }: NoteFilter,
): boolean {
  return (
    (status?.includes(note.status) ?? true) &&
    SEVERITIES.indexOf(note.severity) >= SEVERITIES.indexOf(severity)
  );
}

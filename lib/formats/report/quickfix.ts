import type { Severity } from "../../core/review/event.ts";
import { plural, shortId } from "../../core/text/wording.ts";
import type { Outgoing } from "../export.ts";
import { visibleLine } from "../text/visible.ts";
import { inReadingOrder, writerName } from "./describe.ts";

/** The words that editors know from compilers. */
const LEVELS: Record<Severity, string> = {
  critical: "error",
  high: "error",
  medium: "warning",
  low: "note",
  note: "note",
};

/** One `PATH:LINE:COLUMN: LEVEL: TEXT` line for each note, with paths from `prefix`, the reader's directory. */
export function quickfixReport({ notes, losses }: Outgoing, prefix: string): string {
  const lines = inReadingOrder(notes).flatMap((note) => {
    const place = note.anchor?.current;
    if (place?.side !== "new") {
      losses.of(
        note,
        `left out % ${!note.anchor ? "on the whole review" : place ? "on the old side" : "unplaced today"}`,
      );
      return [];
    }
    const replies = note.replies.length > 0 && plural(note.replies.length, "reply", "replies");
    const about = [
      shortId(note.id),
      writerName(note),
      note.status !== "open" && note.status,
      replies,
    ];
    const text = note.body.replace(/\s+/g, " ").trim() || `A ${note.kind}`;
    const where = `${relativeTo(prefix, place.path)}:${place.start ?? 1}:1`;
    return `${visibleLine(`${where}: ${LEVELS[note.severity]}: ${text} [${about.filter(Boolean).join(", ")}]`)}\n`;
  });
  return lines.join("");
}

function relativeTo(prefix: string, path: string): string {
  if (path.startsWith(prefix)) return path.slice(prefix.length);
  return `../${relativeTo(prefix.slice(0, prefix.lastIndexOf("/", prefix.length - 2) + 1), path)}`;
}

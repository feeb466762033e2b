import type { Incoming } from "../../core/import/incoming.ts";
import type { Severity } from "../../core/review/event.ts";
import { joinSuggestion } from "../../core/review/suggestion.ts";
import { lastPlace, type NoteView } from "../../core/review/view.ts";
import { placeName } from "../../core/text/wording.ts";
import type { Outgoing } from "../export.ts";
import { readPath } from "../foreign-values.ts";
import { speakerName } from "../report/describe.ts";
import { visibleJson } from "../text/visible.ts";
import { VETTE_SEVERITY, vetteCommentOf } from "./note.ts";
import type { VetteComment, VetteSeverity } from "./payload.ts";
import { renderVetteNote } from "./render.ts";

const SEVERITY: Record<VetteSeverity, Severity> = {
  blocker: "high",
  recommended: "medium",
  note: "note",
};
const TITLE_LENGTH = 120;

export function vetteThreads(comments: readonly VetteComment[]): Incoming {
  return {
    format: "vette",
    threads: comments.map(({ file, line = null, ...comment }, index) => ({
      item: `[${index}]`,
      id: null,
      body: renderVetteNote(comment),
      severity: SEVERITY[comment.severity],
      place: file
        ? { path: readPath(file, `[${index}].file`), side: "new", start: line, end: line }
        : null,
      kept: comment,
      replies: [],
    })),
    blur: ({ severity }) => ({ severity: SEVERITY[VETTE_SEVERITY[severity]] }),
    reword: (note) => renderVetteNote(vetteCommentOf(note) ?? standIn(note)),
    warnings: [],
  };
}

/** The open notes at today's lines. A payload is for posting, so a settled note has no part in it. */
export function writeVette({ notes, changedPaths, losses }: Outgoing): string {
  const changed = changedPaths && new Set(changedPaths);
  const comments = notes.flatMap((note) => {
    if (note.status !== "open") {
      losses.of(note, "left out % no longer open");
      return [];
    }
    const own = vetteCommentOf(note);
    const place = lastPlace(note);
    // A line that came with the payload and was never found here is given back as it came.
    const asGiven = own && note.anchor?.origin.detached ? note.anchor.origin : null;
    const at = note.anchor?.current ?? asGiven;
    const line = at?.side === "new" ? at.start : null;
    if (!own)
      losses.of(note, "left out the author of %, and filled in vette's sections from the text");
    if (note.replies.length > 0) losses.of(note, "left out the replies to %");
    if (place && !asGiven && changed?.has(place.path) === false) {
      losses.of(note, "made a general comment of % on files outside the change");
      return { ...(own ?? standIn(note)), file: undefined, line: undefined };
    }
    if (place?.start && !line) losses.of(note, "left out the line of % not on today's new side");
    if (line && at?.end !== line) losses.of(note, "cut the range of % to the first line");
    return { ...(own ?? standIn(note)), file: place?.path, line: line ?? undefined };
  });
  return `${visibleJson(comments, 2)}\n`;
}

/** A vette comment for a note that did not come from one. vette requires four texts, where a note has one. */
function standIn(note: NoteView): VetteComment {
  const what = joinSuggestion(note).trim() || "No text.";
  const [first = ""] = (note.body.trim() || `A ${note.kind}`).split("\n", 1);
  const title = Array.from(first.slice(0, 2 * TITLE_LENGTH))
    .slice(0, TITLE_LENGTH)
    .join("")
    .trim();
  const origin = note.anchor?.origin;
  return {
    title,
    severity: VETTE_SEVERITY[note.severity],
    codeSummary: origin ? `Written on ${placeName(origin)}.` : "The change as a whole.",
    what,
    why: `Raised as a ${note.kind} by ${speakerName(note)}.`,
  };
}

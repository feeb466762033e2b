import { splitLines } from "../../core/changeset/content.ts";
import type { Replacement } from "../../core/changeset/replace-lines.ts";
import { ReviewError } from "../../core/error.ts";
import { keptFinding } from "../../core/import/match-findings.ts";
import type { Suggested } from "../../core/review/combine-suggestions.ts";
import { findComment, type FoundComment } from "../../core/review/find-note.ts";
import { checkSuggestion } from "../../core/review/note-input.ts";
import type { Reply, Status } from "../../core/review/review.ts";
import { suggestionFit, suggestionsOf } from "../../core/review/suggestion.ts";
import type { NoteView } from "../../core/review/view.ts";
import { action, option, phrase } from "../../core/text/phrase.ts";
import { shortId } from "../../core/text/wording.ts";
import { requireReview } from "../open/open.ts";
import type { OpenReview } from "../open/open-review.ts";
import { placeNotes } from "../place/place.ts";

export interface PlacedSuggestion extends Suggested {
  /** The note's id. */
  id: string;
  /** That of the note or the reply which suggests it. */
  comment: string;
  path: string;
  /** The lines that it was made for. */
  replaces: string;
  /** Whether its note is resolved, or proposed to be. */
  done: boolean;
  status: Status;
}

/** What the named notes or replies suggest, and where. Any that does not fit today's code is refused. */
export async function placeSuggestions(
  open: OpenReview,
  names: readonly string[],
): Promise<PlacedSuggestion[]> {
  const review = requireReview(open);
  const named = names.map((name) => findComment(review, name));
  const comments = [...new Map(named.map((it) => [it.reply ?? it.note, it])).values()];
  const texts = comments.map(suggestedText);
  const views = await placeNotes(
    open,
    comments.map(({ note }) => note),
  );
  return views.map((view, at) =>
    placeSuggestion(view, comments[at]?.reply ?? view, texts[at] ?? ""),
  );
}

export function suggestedText({ note, reply }: FoundComment): string {
  const { id } = reply ?? note;
  const texts = suggestionsOf(reply ?? note);
  const [text] = texts;
  if (text === undefined) {
    const answer = note.replies.findLast((it) => suggestionsOf(it).length > 0);
    throw new ReviewError("invalid_input", `${shortId(id)} holds no suggestion`, {
      hint: answer
        ? phrase`a reply does: ${action("apply", shortId(answer.id))}`
        : phrase`give it one with ${action("edit", shortId(note.id), option("suggestion"))}`,
    });
  }
  if (texts.length > 1) {
    throw new ReviewError("invalid_input", `${shortId(id)} holds ${texts.length} suggestions`, {
      hint: phrase`keep one with ${action("edit", shortId(id))}, or make the change by hand`,
    });
  }
  checkSuggestion(text, note.followed?.anchor ?? null);
  return text;
}

export function placeSuggestion(note: NoteView, comment: Reply, text: string): PlacedSuggestion {
  const { id, anchor, status, proposed } = note;
  const fit = suggestionFit(anchor, comment);
  if (!fit.fits) {
    const error = outdated(comment.id, fit.reason);
    const fitting = note.replies.findLast(
      (it) => suggestionsOf(it).length > 0 && suggestionFit(anchor, it).fits,
    );
    throw fitting
      ? error.alsoHint(phrase`a reply's suggestion fits: ${action("apply", shortId(fitting.id))}`)
      : error;
  }
  const { path, start, end, lines: replaces } = fit;
  return {
    id,
    comment: comment.id,
    path,
    start,
    end,
    text,
    replaces,
    status,
    margins: comment.id === id ? keptFinding(note)?.margins : undefined,
    done: (proposed ?? status) === "resolved",
  };
}

/**
 * Whether the suggested lines are in the file already. One that only adds lines would otherwise fit again
 * and again.
 */
export function isThere(lines: readonly string[], { start, end, text }: Replacement): boolean {
  const suggested = splitLines(text);
  for (let first = end - suggested.length; first < start; first++)
    if (suggested.every((line, at) => lines[first + at] === line)) return true;
  return false;
}

export function outdated(id: string, reason: string): ReviewError {
  return new ReviewError(
    "suggestion_outdated",
    `suggestion ${shortId(id)} is outdated: ${reason}`,
    {
      hint: phrase`nothing was written; ${action("show", shortId(id))} shows it, to make the change by hand`,
    },
  );
}

import type { Review } from "../../core/review/review.ts";
import { type NotesWritten, type ReviewView, SCHEMA } from "../../core/review/view.ts";
import { phrase, type Sentence } from "../../core/text/phrase.ts";
import { type RepositoryOptions, warn } from "../options.ts";
import type { Written } from "../write/write.ts";
import type { OpenReview } from "./open-review.ts";

export function reviewView(
  { code: shown, inCommit, source }: OpenReview,
  review: Review,
): ReviewView {
  const { id, title, summary, state, revision, versions, foreign } = review;
  const code = inCommit?.whole ?? shown;
  const { base, head, uncommitted, fingerprint } = code;
  return {
    id,
    title,
    summary,
    state,
    revision,
    source,
    base,
    head,
    uncommitted,
    fingerprint,
    versions,
    ...(foreign && { foreign }),
    ...(code.newer !== undefined && { newer: code.newer }),
  };
}

/** The result of a write that puts notes somewhere. */
export function notesPlaced({
  review,
  result: { notes, places, commit },
}: Written<Pick<NotesWritten, "notes" | "places" | "commit">>): NotesWritten {
  return { schema: SCHEMA, review, notes, places, ...(commit && { commit }) };
}

/** Says why this clone lacks the review's code, if it does. */
export function missingCodeWarning({ code: { missing } }: OpenReview): Sentence | null {
  return missing && phrase`${missing.sentences.message}; ${missing.sentences.hint ?? ""}`;
}

export function warnOfMissingCode(open: OpenReview, options: RepositoryOptions): void {
  const warning = missingCodeWarning(open);
  if (warning) warn(options, warning);
}

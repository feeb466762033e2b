import type { Review } from "../../core/review/review.ts";
import { type NotesWritten, type ReviewView, SCHEMA } from "../../core/review/view.ts";
import type { RepositoryOptions } from "../options.ts";
import type { Written } from "../write/write.ts";
import type { OpenReview } from "./open.ts";

export function reviewView({ code, source }: OpenReview, review: Review): ReviewView {
  const { id, title, summary, state, revision, versions, foreign } = review;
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
  };
}

export function notesWritten({ review, result }: Written<NotesWritten["notes"]>): NotesWritten {
  return { schema: SCHEMA, review, notes: result };
}

/** A reader who sees less than the whole should know why. */
export function missingCodeWarning({ code: { missing } }: OpenReview): string | null {
  return missing && `${missing.message}; ${missing.hint}`;
}

export function warnOfMissingCode(open: OpenReview, { onWarning }: RepositoryOptions): void {
  const warning = missingCodeWarning(open);
  if (warning) onWarning?.(warning);
}

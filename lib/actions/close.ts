import * as z from "zod/mini";
import { ObjectId } from "../core/changeset/changeset.ts";
import { ReviewError } from "../core/error.ts";
import type { Author } from "../core/review/event.ts";
import { checkBody } from "../core/review/note-input.ts";
import { ReviewRevision, SCHEMA } from "../core/review/view.ts";
import { findLandings } from "../engine/catalog/landings.ts";
import { summarise } from "../engine/catalog/summaries.ts";
import { readVerdicts } from "../engine/gate/verdicts.ts";
import { requireReview } from "../engine/open/open.ts";
import type { OpenReview } from "../engine/open/open-review.ts";
import { writeReview } from "../engine/write/write.ts";
import { closingNote } from "../formats/store/closing-note.ts";
import { appendNote, NOTES_REF } from "../io/git/append-note.ts";
import { hasCommit } from "../io/git/history.ts";
import { withRepository } from "../io/git/repository.ts";
import { queueWrite } from "../io/store/lock.ts";
import { checkOptions } from "./arguments.ts";
import { DECIDE_OPTIONS, type DecideOptions } from "./decide.ts";

export const Closed = z.object({
  schema: z.literal(SCHEMA),
  review: ReviewRevision,
  changed: z.boolean(),
  /** How many notes were left open. */
  openNotes: z.int(),
  /** Where this call put the summary. Null if no commit of this clone was reviewed. */
  gitNote: z.nullable(z.object({ ref: z.string(), commit: ObjectId })),
});
export type Closed = z.infer<typeof Closed>;

interface Summary {
  commit: string;
  lines: string[];
  author: Author;
}

/** Ends a review, and sums it up in a git note on the commit that landed, else on its head. The branch's next note starts a new one. */
export async function closeReview(options: DecideOptions = {}): Promise<Closed> {
  options = checkOptions(DECIDE_OPTIONS, options);
  const { body } = options;
  if (body !== undefined) checkBody(body);
  const { result, review, changed } = await writeReview(options, {}, async (transaction) => {
    const { open, stamp } = transaction;
    const review = requireReview(open);
    const openNotes = review.notes.filter(({ status }) => status === "open").length;
    if (review.state !== "open") return { openNotes };
    const landed = (await findLandings(open.repo, [summarise(review)])).get(review.id);
    transaction.append({ type: "close", body, landed });
    const commit = landed ?? (await reviewedHead(open));
    if (commit === null) return { openNotes };
    const lines = closingNote(review, await readVerdicts(open), stamp);
    return { openNotes, summary: { commit, lines, author: stamp.author } };
  });
  const gitNote = result.summary ? await attach(result.summary, options) : null;
  return { schema: SCHEMA, review, changed, openNotes: result.openNotes, gitNote };
}

/**
 * The commit that was reviewed, or null. With only uncommitted work the head is the base, which nobody
 * reviewed.
 */
async function reviewedHead({ repo, code: { base, head } }: OpenReview): Promise<string | null> {
  return head !== null && head !== base && (await hasCommit(repo, head)) ? head : null;
}

/** Writes the summary as a git note. The review is closed by now, so a failure is only a warning. */
async function attach({ commit, lines, author }: Summary, options: DecideOptions) {
  try {
    // `git notes` overwrites a ref that moved meanwhile, so writers of this clone take turns.
    await withRepository(options, (opened) =>
      queueWrite(opened, async (repo) => ({
        result: await appendNote(repo, commit, lines, author),
      })),
    );
    return { ref: NOTES_REF, commit };
  } catch (error) {
    if (!(error instanceof ReviewError)) throw error;
    options.onWarning?.(`the review is closed, but has no git note: ${error.message}`);
    return null;
  }
}

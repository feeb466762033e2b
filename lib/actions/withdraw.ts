import * as z from "zod/mini";
import { ReviewError } from "../core/error.ts";
import { Id } from "../core/review/event.ts";
import { findComment, type FoundComment } from "../core/review/find-note.ts";
import { mayWithdraw } from "../core/review/permissions.ts";
import { speakerKey } from "../core/review/speaker.ts";
import { ReviewRevision, SCHEMA } from "../core/review/view.ts";
import { action, phrase } from "../core/text/phrase.ts";
import { shortId } from "../core/text/wording.ts";
import { inReviewOf } from "../engine/memory/by-note.ts";
import { readReview, requireReview } from "../engine/open/open.ts";
import type { OpenReview } from "../engine/open/open-review.ts";
import type { WriteOptions } from "../engine/options.ts";
import { askRemotes, isOnForge, linesOf, withoutLines } from "../engine/sync/erase.ts";
import { type SentTip, unsentEvents } from "../engine/sync/unsent.ts";
import type { Transaction } from "../engine/write/transaction.ts";
import { writeReview } from "../engine/write/write.ts";
import { checkArgument, checkOptions, Texts, WRITE_OPTIONS } from "./arguments.ts";

export const Withdrawn = z.object({
  schema: z.literal(SCHEMA),
  review: ReviewRevision,
  /** Whether every one of the comments was erased. */
  erased: z.boolean(),
  notes: z.array(
    z.object({
      /** The note's, or the reply's. */
      id: Id,
      changed: z.boolean(),
      /** This clone has no trace of it left to share. If not, it is hidden, and its text is still in the history. */
      erased: z.boolean(),
      /** It is on a pull request too, where it must be deleted by hand. */
      posted: z.boolean(),
    }),
  ),
});
export type Withdrawn = z.infer<typeof Withdrawn>;

/** Takes back one's own notes and replies, by the starts of their ids. What has not left this clone is erased. */
export async function withdrawComments(
  comments: readonly string[],
  options: WriteOptions = {},
): Promise<Withdrawn> {
  checkArgument("comments", Texts.check(z.minLength(1)), comments);
  options = checkOptions(WRITE_OPTIONS, options);
  return inReviewOf(comments, options, (chosen) => withdrawIn(chosen, comments));
}

async function withdrawIn(options: WriteOptions, comments: readonly string[]): Promise<Withdrawn> {
  // The remotes are asked first, so that no other writer waits for the network.
  const elsewhere = await readReview(options, async (open) => {
    const found = findAll(open, comments);
    const unsent = await unsentEvents(open.repo, open.stored);
    const mayErase = found.some((comment) => linesOf(open.id, unsent, comment).length > 0);
    return mayErase ? askRemotes(open.repo, open.id, options) : [];
  });
  const { review, result: notes } = await writeReview(options, {}, (transaction) =>
    withdraw(transaction, findAll(transaction.open, comments), elsewhere),
  );
  return { schema: SCHEMA, review, erased: notes.every(({ erased }) => erased), notes };
}

function findAll(open: OpenReview, prefixes: readonly string[]): FoundComment[] {
  const found = prefixes.map((prefix) => findComment(requireReview(open), prefix));
  return [...new Map(found.map((it) => [(it.reply ?? it.note).id, it])).values()];
}

async function withdraw(
  transaction: Transaction,
  comments: FoundComment[],
  elsewhere: SentTip[],
): Promise<Withdrawn["notes"]> {
  const { repo, id: review, stored } = transaction.open;
  for (const comment of comments) checkOwn(transaction, comment);
  const unsent = await unsentEvents(repo, stored, elsewhere);
  const plans = comments.map((comment) => {
    const { note, reply } = comment;
    const posted = isOnForge(repo, comment);
    const changed = reply !== undefined || !note.withdrawn;
    const lines = changed && !posted ? linesOf(review, unsent, comment) : [];
    const erased = lines.length === linesOf(review, stored.entries, comment).length;
    return { note, reply, lines, result: { id: (reply ?? note).id, changed, erased, posted } };
  });
  const allLines = plans.flatMap(({ lines }) => lines);
  if (allLines.length > 0) transaction.erase(await withoutLines(repo, stored, allLines));
  for (const { note, reply, lines } of plans.filter(({ result }) => result.changed)) {
    const erased = lines.map(({ id, parents }) => ({ id, parents: [...parents] }));
    transaction.append({
      type: "withdraw",
      note: note.id,
      reply: reply?.id,
      erased: erased.length > 0 ? erased : undefined,
    });
  }
  return plans.map(({ result }) => result);
}

function checkOwn({ permissions, stamp }: Transaction, { note, reply }: FoundComment): void {
  if (mayWithdraw({ ...permissions, ...stamp }, note, reply)) return;
  const id = shortId((reply ?? note).id);
  const why =
    speakerKey(stamp) === speakerKey(reply ?? note)
      ? `a person has decided on ${id}, so a program cannot withdraw it`
      : `${id} is not yours to withdraw: only its author can`;
  throw new ReviewError("invalid_input", why, {
    hint: phrase`answer it with ${action("reply", id)}, or settle its thread with ${action("dismiss", id)}`,
  });
}

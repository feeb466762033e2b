import * as z from "zod/mini";
import { ANCHOR_STATES, AnchorState } from "../core/anchor/anchor.ts";
import { countBy } from "../core/collections.ts";
import { Reason } from "../core/review/gate.ts";
import { Status, STATUSES } from "../core/review/review.ts";
import { isPending } from "../core/review/status.ts";
import { newsFor, turnOn, TurnReason } from "../core/review/turn.ts";
import { VerdictView } from "../core/review/verdicts.ts";
import { NoteView, ReviewView, SCHEMA } from "../core/review/view.ts";
import { Requested, requestedView, requestsOf } from "../core/team/requests.ts";
import { spell } from "../core/text/phrase.ts";
import { findLandings } from "../engine/catalog/landings.ts";
import { asShown } from "../core/review/withdrawal.ts";
import { howToGetReviews } from "../engine/catalog/load.ts";
import { countOpenReviews, summarise } from "../engine/catalog/summaries.ts";
import { broughtPolicyFault, stillMissing } from "../engine/gate/check.ts";
import { usualPolicyFault } from "../engine/gate/gate.ts";
import { readVerdicts } from "../engine/gate/verdicts.ts";
import { findReader } from "../engine/identity.ts";
import { readReview } from "../engine/open/open.ts";
import { siblingReviews } from "../engine/open/siblings.ts";
import { reviewView, warnOfMissingCode } from "../engine/open/view.ts";
import { type ReaderOptions, warn } from "../engine/options.ts";
import { placeNotes } from "../engine/place/place.ts";
import { findLandedBelow, withRebase } from "../engine/series/landed-below.ts";
import {
  describeStack,
  readStack,
  StackedReview,
  stackHint,
  warnOfFaults,
} from "../engine/series/stack.ts";
import { countTypes } from "../engine/sync/traffic.ts";
import { unsentEvents } from "../engine/sync/unsent.ts";
import { filesByState, wroteTheChange } from "../engine/team/reading.ts";
import { checkOptions, READER_OPTIONS } from "./arguments.ts";
import { LoggedEvent, loggedEvent } from "./log.ts";

const Paths = z.array(z.string());

export const ReviewStatus = z.object({
  schema: z.literal(SCHEMA),
  review: z.nullable(ReviewView),
  branch: z.nullable(z.string()),
  /** Whether the change was merged, squashed or rebased into its target. */
  landed: z.boolean(),
  /** Whether this reader is the author of the change. */
  own: z.boolean(),
  notes: z.record(Status, z.int()),
  /** Of the open notes. */
  placements: z.record(AnchorState, z.int()),
  verdicts: z.array(VerdictView),
  /** Who was asked for a review. */
  requested: z.array(Requested),
  /** What the target's policy still asks for, and from whom. Null without a policy. */
  missing: z.nullable(z.array(Reason)),
  /** The changed files, by this reader's marks. Null without a review, or without its code. */
  files: z.nullable(z.object({ viewed: Paths, changed: Paths, unread: Paths })),
  /** What others did that this reader had not seen when they last wrote. */
  news: z.array(LoggedEvent),
  /** The threads where it is this reader's turn, agents' proposals first. */
  awaiting: z.array(z.object({ reason: TurnReason, note: NoteView })),
  /** How many of this clone's events no remote is known to have. */
  unsent: z.int(),
  /** The same by type, as in `sync`. Empty in a clone that has no remote to send them to. */
  toSend: z.record(z.string(), z.int()),
  /** Where there is no review: how many are open elsewhere in this clone. */
  openReviews: z.optional(z.int()),
  /** The stack that it is in, if any: the lowest review first. */
  stack: z.optional(z.array(StackedReview)),
  hint: z.optional(z.string()),
});
export type ReviewStatus = z.infer<typeof ReviewStatus>;

/** A review at a glance, for one reader. */
export async function reviewStatus(options: ReaderOptions = {}): Promise<ReviewStatus> {
  options = checkOptions(READER_OPTIONS, options);
  return readReview(options, async (open) => {
    const { repo, review, branch, stored } = open;
    const notes = review?.notes ?? [];
    if (review) warnOfMissingCode(open, options);
    await siblingReviews(open, options);
    const reader = review && (await findReader(repo, options));
    const stacked = readStack(open);
    const [stack, placed, verdicts, files, own, landed] = await Promise.all([
      stacked,
      placeNotes(open, notes.filter(isPending)),
      readVerdicts(open),
      review && !open.code.missing ? filesByState(open, reader) : null,
      reader !== null && wroteTheChange(open, reader),
      review !== null &&
        stacked
          .then(({ all }) => findLandings(repo, [summarise(review)], all))
          .then(({ size }) => size > 0),
    ]);
    const turns = new Map(notes.map((note) => [note.id, reader && turnOn(note, reader, own)]));
    const awaiting = placed.flatMap((note) => {
      const reason = turns.get(note.id);
      return reason ? { reason, note } : [];
    });
    const below = landed ? undefined : await findLandedBelow(open, stack);
    if (!landed) warnOfFaults(stack.faults, options);
    const hint = below ? `${below.fault}; ${below.cure}` : await stackHint(open, stack);
    const missing = review && !landed ? await stillMissing(open) : null;
    for (const fault of [
      !missing && (await usualPolicyFault(repo)),
      await broughtPolicyFault(open),
    ])
      if (fault) warn(options, fault);
    const unsent = await unsentEvents(repo, stored);
    return {
      schema: SCHEMA,
      review: review && reviewView(open, review),
      branch: branch?.local ?? branch?.name ?? null,
      landed,
      own,
      notes: countBy(
        STATUSES,
        notes.map(({ status }) => status),
      ),
      placements: countBy(
        ANCHOR_STATES,
        placed.map(({ status, anchor }) => (status === "open" ? anchor?.state : undefined)),
      ),
      verdicts,
      requested: requestsOf(review?.events ?? [], stored.entries).map(requestedView),
      missing: missing && below ? withRebase(missing, below) : missing,
      files,
      news: reader
        ? newsFor(asShown(open.own ?? stored.entries, review), reader).map((it) =>
            loggedEvent(open.id, it),
          )
        : [],
      awaiting: TurnReason.options.flatMap((turn) =>
        awaiting.filter(({ reason }) => reason === turn),
      ),
      unsent: unsent.length,
      toSend: countTypes(repo.config.remotes.length > 0 ? unsent : []),
      ...(!review && { openReviews: await countOpenReviews(repo) }),
      ...(stack.members.length > 0 && { stack: await describeStack(open, stack) }),
      ...(hint && { hint: spell(hint, options.spelling) }),
      ...howToGetReviews(repo),
    };
  });
}

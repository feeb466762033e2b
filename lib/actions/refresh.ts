import * as z from "zod/mini";
import { ANCHOR_STATES, AnchorState, samePlace } from "../core/anchor/anchor.ts";
import { countBy } from "../core/collections.ts";
import { recordedFor } from "../core/review/placements.ts";
import { ReviewRevision, SCHEMA } from "../core/review/view.ts";
import type { OpenReview } from "../engine/open/open-review.ts";
import { warnOfMissingCode } from "../engine/open/view.ts";
import type { WriteOptions } from "../engine/options.ts";
import { placeNotes } from "../engine/place/place.ts";
import { type WriteIntent, writeReview } from "../engine/write/write.ts";
import { checkOptions, Flag, WRITE_OPTIONS } from "./arguments.ts";

export interface RefreshOptions extends WriteOptions {
  /** Takes this history as the review's own, after a rewrite that changed even the root commits. */
  adopt?: boolean | undefined;
}

export const Refreshed = z.object({
  schema: z.literal(SCHEMA),
  /** Whether a version was recorded. */
  changed: z.boolean(),
  /** Whether the latest version's content was recorded with new commits, as after a rewording. */
  commitsChanged: z.boolean(),
  /** Null if the branch has no review. */
  review: z.nullable(ReviewRevision),
  counts: z.record(AnchorState, z.int()),
  /** Open notes whose place differs from that in the version before. */
  sinceLastVersion: z.object({ moved: z.int(), lost: z.int() }),
});
export type Refreshed = z.infer<typeof Refreshed>;

/** Records the current version and where the notes are in it. Writes nothing if the commits and files are as they were. */
export async function refreshReview(options: RefreshOptions = {}): Promise<Refreshed> {
  options = checkOptions({ ...WRITE_OPTIONS, adopt: Flag }, options);
  return refreshWith(options, { adopt: options.adopt });
}

export async function refreshWith(options: WriteOptions, intent: WriteIntent): Promise<Refreshed> {
  const { result, review, changed } = await writeReview(options, intent, async (transaction) => {
    const { open } = transaction;
    if (open.review) warnOfMissingCode(open, options);
    if (open.review && (open.review.state === "open" || options.review !== undefined))
      transaction.begin();
    const latest = open.review?.versions.at(-1)?.fingerprint;
    const commitsChanged =
      !intent.adopt &&
      transaction.entries.length > 0 &&
      transaction.entries.every(
        ({ event }) => event?.type === "version" && event.fingerprint === latest,
      );
    return { commitsChanged, ...(await tally(open)) };
  });
  return {
    schema: SCHEMA,
    changed: changed && !result.commitsChanged,
    review: review.revision > 0 ? review : null,
    ...result,
  };
}

async function tally(open: OpenReview): Promise<Pick<Refreshed, "counts" | "sinceLastVersion">> {
  const { review } = open;
  const notes = await placeNotes(open);
  const recorded = review && recordedFor(review, review.versions.at(-1)?.fingerprint ?? null);
  const changes = review?.notes.map(({ followed, status }, index) => {
    if (!followed || status !== "open") return undefined;
    const known = recorded?.(followed);
    const [before, now = null] = [
      known ? known.placement.current : followed.anchor,
      notes[index]?.anchor?.current,
    ];
    return samePlace(before, now) ? undefined : now ? "moved" : "lost";
  });
  return {
    counts: countBy(
      ANCHOR_STATES,
      notes.map(({ anchor }) => anchor?.state),
    ),
    sinceLastVersion: countBy(["moved", "lost"], changes ?? []),
  };
}

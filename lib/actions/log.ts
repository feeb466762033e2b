import * as z from "zod/mini";
import { ObjectId } from "../core/changeset/changeset.ts";
import { unique } from "../core/collections.ts";
import { eventsByVersion } from "../core/review/by-version.ts";
import { type Event, EventData, Id } from "../core/review/event.ts";
import { eventsOf } from "../core/review/fold.ts";
import { commentId } from "../core/review/ids.ts";
import { type Review, Version } from "../core/review/review.ts";
import { Proof } from "../core/review/speaker.ts";
import { ReviewView, SCHEMA } from "../core/review/view.ts";
import { usualGate } from "../engine/gate/gate.ts";
import { withProofs } from "../engine/gate/proofs.ts";
import { readReview } from "../engine/open/open.ts";
import type { OpenReview } from "../engine/open/open-review.ts";
import { reviewView } from "../engine/open/view.ts";
import type { ReadOptions } from "../engine/options.ts";
import { reachable, readRecentCommits } from "../io/git/recent-commits.ts";
import { checkOptions, READ_OPTIONS } from "./arguments.ts";

/** The most commits that are read, for all versions together. */
const MOST_COMMITS = 5000;

/** An event as stored, less a version's placements. One that adds a note names it in `note`, as others do. */
export const LoggedEvent = z.intersection(
  EventData,
  z.object({ id: Id, note: z.optional(Id), proof: z.optional(Proof) }),
);
export type LoggedEvent = z.infer<typeof LoggedEvent>;

export const LoggedVersion = z.extend(Version, {
  /** The newest first. Null if this clone does not have them. */
  commits: z.nullable(z.array(z.object({ id: ObjectId, subject: z.string() }))),
  /** The ids of the event that recorded it, and of those that were written on its code. */
  events: z.array(Id),
});
export type LoggedVersion = z.infer<typeof LoggedVersion>;

export const ReviewLog = z.object({
  schema: z.literal(SCHEMA),
  review: z.nullable(ReviewView),
  versions: z.array(LoggedVersion),
  /** In fold order. */
  events: z.array(LoggedEvent),
});
export type ReviewLog = z.infer<typeof ReviewLog>;

export async function reviewLog(options: ReadOptions = {}): Promise<ReviewLog> {
  options = checkOptions(READ_OPTIONS, options);
  return readReview(options, async (open) => {
    const { review } = open;
    const events = review?.events.map((event) => loggedEvent(open.id, event)) ?? [];
    return {
      schema: SCHEMA,
      review: review && reviewView(open, review),
      versions: review ? await loggedVersions(open, review) : [],
      events: await withProofs(await usualGate(open.repo), [open], events),
    };
  });
}

export function loggedEvent(review: string, event: Event): LoggedEvent {
  if (event.type === "version")
    return { ...event, placements: {}, pathHashes: [], sketch: undefined };
  return event.type === "note" ? { ...event, note: commentId(review, event) } : event;
}

async function loggedVersions(
  { repo, code }: OpenReview,
  review: Review,
): Promise<LoggedVersion[]> {
  const { events } = review;
  const groups = eventsByVersion(events);
  // Committing or rewording leaves the fingerprint as it is, so a version shows the commits that it last had.
  const versions = review.versions.map((version, at) => {
    const recorded = eventsOf(groups[at] ?? [], "version").findLast((it) => !it.uncommitted);
    const isNow = version.fingerprint === code.fingerprint && code.current && !code.uncommitted;
    const { base, head, uncommitted } = isNow ? code : (recorded ?? version);
    return { ...version, base, head, uncommitted };
  });
  const ends = (end: "base" | "head") => unique(versions.flatMap((it) => it[end] ?? []));
  // One version's base may hold another's commits, so history is cut at the first base alone.
  const graph = await readRecentCommits(
    repo,
    [...ends("head"), ...ends("base")],
    ends("base").slice(0, 1),
    MOST_COMMITS,
  );
  return versions.map((version, at) => {
    const { base, head } = version;
    const own = reachable(graph, head ? [head] : [], reachable(graph, base ? [base] : []));
    const commits = [...own].map((id) => ({ id, subject: graph.get(id)?.subject ?? "" }));
    return {
      ...version,
      commits: commits.length > 0 || head === base ? commits : null,
      events: (groups[at] ?? []).map(({ id }) => id),
    };
  });
}

import * as z from "zod/mini";
import { countBy, unique } from "../../core/collections.ts";
import type { Event } from "../../core/review/event.ts";
import { Review, Status, STATUSES } from "../../core/review/review.ts";
import type { Sentence } from "../../core/text/phrase.ts";
import type { Repository } from "../../io/git/repository.ts";
import { readSummaries, saveSummaries } from "../../io/local/summary-cache.ts";
import { catalogOf } from "../../io/store/tips.ts";
import { mapReviews, skippedWarning } from "./load.ts";

/** From this many reviews on, their summaries are kept in a file. Fewer are read about as fast. */
const CACHED_FROM = 100;

export const ReviewOutline = z.extend(
  z.pick(Review, { id: true, state: true, source: true, title: true, revision: true }),
  { notes: z.record(Status, z.int()), updatedAt: z.string() },
);

export interface Summary extends z.infer<typeof ReviewOutline> {
  /** The commits that versions and verdicts were about, the latest last. */
  reviewed: string[];
}

/** Every readable review in short. A review follows from its tips, so it is read again only when they move. */
export async function summariseReviews(
  repo: Repository,
  warn: (warning: Sentence) => void,
): Promise<Summary[]> {
  const { tips } = catalogOf(repo.refs);
  const isCached = tips.size >= CACHED_FROM;
  const saved = isCached ? readSummaries<Summary>(repo) : new Map<string, Summary>();
  const keyOf = (id: string) =>
    [id, ...unique((tips.get(id) ?? []).map(({ oid }) => oid))].join(" ");
  const sound = new Map<string, Summary>();
  const unread = new Map<string, string>();
  for (const [id, own] of tips) {
    const key = keyOf(id);
    const summary = saved.get(key);
    if (summary) sound.set(key, summary);
    else for (const { ref, oid } of own) unread.set(ref, oid);
  }
  const known = [...sound.values()];
  const fresh = await mapReviews(
    { ...repo, refs: { ...repo.refs, oids: unread } },
    ({ review, stored }) => {
      const warning = skippedWarning(stored);
      const summary = review ? summarise(review) : undefined;
      if (warning) warn(warning);
      else if (summary) sound.set(keyOf(summary.id), summary);
      return summary;
    },
    (error) => warn(error.message),
  );
  if (isCached && (sound.size !== known.length || sound.size !== saved.size))
    saveSummaries(repo, sound);
  return [...known, ...fresh];
}

export function summarise({
  id,
  state,
  source,
  title,
  revision,
  notes,
  events,
  versions,
}: Review): Summary {
  const bases = new Set(versions.map(({ base }) => base));
  return {
    id,
    state,
    source,
    title,
    revision,
    notes: countBy(
      STATUSES,
      notes.map(({ status }) => status),
    ),
    updatedAt: latestTime(events),
    reviewed: events.flatMap((it) => ("head" in it && !bases.has(it.head) && it.head) || []),
  };
}

/** The last event in fold order is the deepest, which need not be the one that was written last. */
function latestTime(events: readonly Event[]): string {
  let [latest, time] = ["", -Infinity];
  for (const { at } of events) if (Date.parse(at) >= time) [latest, time] = [at, Date.parse(at)];
  return latest;
}

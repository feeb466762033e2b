import * as z from "zod/mini";
import { countBy } from "../../core/collections.ts";
import type { Event } from "../../core/review/event.ts";
import { eventsOf } from "../../core/review/fold.ts";
import { Review, Status, STATUSES, type Version } from "../../core/review/review.ts";
import { type Parts, partsOf } from "../../core/team/parts.ts";
import type { Repository } from "../../io/git/repository.ts";
import { type Index, indexExtracts, type IndexOptions, indexReviews } from "./index-reviews.ts";
import { type Loaded, mapReviews } from "./load.ts";
import { type RecordedWork, recordedWork } from "./rewritten.ts";

export const ReviewOutline = z.extend(
  z.pick(Review, { id: true, state: true, source: true, title: true, revision: true }),
  { notes: z.record(Status, z.int()), updatedAt: z.string() },
);

export interface Summary extends z.infer<typeof ReviewOutline> {
  /** The commits that versions and verdicts were about, the latest last. */
  reviewed: string[];
  /** The latest of those, else the commit that uncommitted work was on. */
  work?: RecordedWork | undefined;
  /** The commit that it landed in, if it is closed and its `close` recorded one. */
  landedIn?: string | undefined;
  /** What its last version is known by in a clone that lacks the code. */
  last?: LastVersion | undefined;
}

export interface LastVersion extends Pick<
  Version,
  "base" | "head" | "uncommitted" | "fingerprint"
> {
  /** The hash of the first changed path. */
  firstPath: string | undefined;
}

export type TeamSummary = Summary & { parts: Parts };

const INDEX: Index<TeamSummary> = {
  cache: "summaries",
  digest: (review, { entries }) => ({ ...summarise(review), parts: partsOf(review, entries) }),
};

/** Every readable review in short, with who has a part in it. */
export function summariseReviews(repo: Repository, options: IndexOptions): Promise<TeamSummary[]> {
  return indexReviews(repo, INDEX.cache, INDEX.digest, options);
}

/** The same without the closed reviews that only archives hold, which are most of a long history. */
export function summariseCurrent(repo: Repository, options: IndexOptions): Promise<TeamSummary[]> {
  // A review that has landed may be archived without being closed.
  const extract = (summary: TeamSummary): TeamSummary | [] =>
    summary.state === "open" ? summary : [];
  return indexExtracts(repo, INDEX, { file: "open-archived", extract }, options);
}

/** Those of the reviews that can be read, in short. No cache is used. */
export function summariseSome(repo: Repository, ids: Iterable<string>): Promise<TeamSummary[]> {
  const digest = ({ review, stored }: Loaded) =>
    review ? INDEX.digest(review, stored) : undefined;
  return mapReviews(repo, digest, () => {}, ids);
}

export async function summariseOpen(repo: Repository, options: IndexOptions) {
  return (await summariseCurrent(repo, options)).filter(({ state }) => state === "open");
}

export async function countOpenReviews(repo: Repository): Promise<number> {
  return (await summariseOpen(repo, {})).length;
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
  const last = eventsOf(events, "version").at(-1);
  const reviewed = events.flatMap((it) => ("head" in it && !bases.has(it.head) && it.head) || []);
  const head = reviewed.at(-1) ?? last?.head;
  const closes = state === "closed" ? eventsOf(events, "close") : [];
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
    reviewed,
    work: head ? recordedWork(events, head) : undefined,
    landedIn: closes.findLast(({ landed }) => landed)?.landed,
    last: last && {
      base: last.base,
      head: last.head,
      uncommitted: last.uncommitted,
      fingerprint: last.fingerprint,
      firstPath: last.pathHashes[0],
    },
  };
}

/** The last event in fold order is the deepest, which need not be the one that was written last. */
function latestTime(events: readonly Event[]): string {
  let [latest, time] = ["", -Infinity];
  for (const { at } of events) if (Date.parse(at) >= time) [latest, time] = [at, Date.parse(at)];
  return latest;
}

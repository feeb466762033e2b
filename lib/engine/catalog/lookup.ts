// Among many reviews, finds those that are worth reading for a question about commits. An entry is made from
// all stored events, hidden ones too, so it may name a review in vain but never leaves one out.
import { unique } from "../../core/collections.ts";
import { hasObjections } from "../../core/gate/blockers.ts";
import { SEVERITIES, type Severity } from "../../core/review/event.ts";
import { eventsOf } from "../../core/review/fold.ts";
import type { Review } from "../../core/review/review.ts";
import { eventsIn } from "../../core/review/works.ts";
import { ObjectReader } from "../../io/git/object-reader.ts";
import { promisorRemote } from "../../io/git/promisor.ts";
import type { Refs } from "../../io/git/refs.ts";
import type { Repository } from "../../io/git/repository.ts";
import type { StoredReview } from "../../io/store/read.ts";
import { catalogOf } from "../../io/store/tips.ts";
import { CACHED_FROM, indexReviews } from "./index-reviews.ts";

/** What a review can be looked up by. */
export interface LookupEntry {
  id: string;
  /** Null if its source is no branch. */
  branch: string | null;
  /** The commits that its versions and verdicts were about. */
  heads: string[];
  /** The short hashes of the other commits that its branch has had, joined by spaces. */
  earlier: string;
  /** The base, and the hashes of the paths and the files, of each change that has had a verdict. */
  judged: string[];
  /** The thresholds at which it has ever had something that could block. */
  objectsAt: Severity[];
  /** Whether it may lift another review's objection. */
  lifts: boolean;
}

const known = new WeakMap<Refs, Promise<LookupEntry[]>>();

/** The entries of the readable reviews. None if there are so few that all may as well be read. */
export function lookupEntries(repo: Repository): Promise<LookupEntry[]> {
  let entries = known.get(repo.refs);
  if (!entries) known.set(repo.refs, (entries = readEntries(repo)));
  return entries;
}

/** The ids of all reviews but those whose entry fails the test. */
export async function lookUp(
  repo: Repository,
  test: (entry: LookupEntry) => boolean,
): Promise<string[]> {
  const ruledOut = new Set((await lookupEntries(repo)).flatMap((it) => (test(it) ? [] : it.id)));
  return [...catalogOf(repo.refs).tips.keys()].filter((id) => !ruledOut.has(id));
}

async function readEntries(repo: Repository): Promise<LookupEntry[]> {
  if (catalogOf(repo.refs).tips.size < CACHED_FROM) return [];
  // The gate relies on what is saved, so no `refs/replace` may have a say in it.
  const asStored = { cwd: repo.cwd, env: { ...repo.env, GIT_NO_REPLACE_OBJECTS: "1" } };
  const objects = new ObjectReader(asStored, promisorRemote(repo.config));
  try {
    return await indexReviews({ ...repo, objects }, "lookup", entryOf, {});
  } finally {
    objects.close();
  }
}

function entryOf(review: Review, stored: StoredReview): LookupEntry {
  const { id, source } = review;
  const events = eventsIn(stored.entries);
  const sketches = eventsOf(events, "version").flatMap(({ sketch }) => sketch ?? []);
  const changes = eventsOf(events, "verdict").flatMap(({ change }) => change ?? []);
  const unhidden = { stored, review: { ...review, events } };
  return {
    id,
    branch: source.kind === "branch" ? source.branch : null,
    heads: unique(events.flatMap((it) => ("head" in it && it.head) || [])),
    earlier: unique(sketches.flatMap(({ commits, earlier }) => [...commits, ...earlier])).join(" "),
    judged: unique(changes.flatMap(({ base, paths, files }) => [base ?? [], paths, files].flat())),
    objectsAt: SEVERITIES.filter((least) => hasObjections(unhidden, least)),
    lifts: events.some((it) => it.type === "overrule" || "lifts" in it),
  };
}

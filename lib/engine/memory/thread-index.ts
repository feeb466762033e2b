// Enough of every review to tell which are worth reading for a text, a file or an id.
import { compareText, unique } from "../../core/collections.ts";
import { lastRecorded } from "../../core/review/placements.ts";
import type { Note, Review } from "../../core/review/review.ts";
import { sayingsOf } from "../../core/team/past.ts";
import { trigramFilter } from "../../core/text/trigrams.ts";
import type { Repository } from "../../io/git/repository.ts";
import {
  type Index,
  indexExtracts,
  type IndexOptions,
  indexReviews,
} from "../catalog/index-reviews.ts";
import { loadReview } from "../catalog/load.ts";
import { summarise } from "../catalog/summaries.ts";

export interface NotedPaths {
  id: string;
  time: number;
  /** The files that its notes were on. */
  paths: string[];
}

interface IndexedReview extends NotedPaths {
  /** Of its notes and replies. */
  ids: string[];
  /** A filter of what was said. The cache holds no text, so that what is erased leaves none behind. */
  said: string;
}

const INDEX: Index<IndexedReview> = {
  cache: "threads",
  digest: (review) => ({
    id: review.id,
    time: Date.parse(summarise(review).updatedAt),
    ids: review.notes.flatMap((note) => [note, ...note.replies]).map(({ id }) => id),
    paths: unique(review.notes.flatMap(pathsOf(review))),
    said: trigramFilter(
      review.notes
        .flatMap(sayingsOf)
        .map(({ text }) => text)
        .join("\n"),
    ),
  }),
};

export const byLatestActivity = (a: NotedPaths, b: NotedPaths) =>
  b.time - a.time || compareText(a.id, b.id);

/** The most recently active first. */
export async function indexThreads(repo: Repository, options: IndexOptions) {
  return (await indexReviews(repo, INDEX.cache, INDEX.digest, options)).sort(byLatestActivity);
}

/** Only the files of each review, in no order. They are a small part of the index. */
export function indexPaths(repo: Repository, options: IndexOptions): Promise<NotedPaths[]> {
  const extract = ({ id, time, paths }: IndexedReview) => ({ id, time, paths });
  return indexExtracts(repo, INDEX, { file: "paths-archived", extract }, options);
}

/** Gives the files where a note was written, was put, and was last recorded. */
export function pathsOf({ events }: Review): (note: Note) => string[] {
  const lastRecord = lastRecorded(events, null);
  return ({ origin, followed }) => {
    const last = followed && lastRecord(followed)?.known?.placement.current;
    return unique([origin, followed?.anchor, last].flatMap((place) => place?.path ?? []));
  };
}

export async function loadAll(
  repo: Repository,
  some: readonly { id: string }[],
): Promise<Review[]> {
  const loaded = await Promise.all(
    some.map(({ id }) => loadReview({ ...repo, held: undefined }, id)),
  );
  return loaded.flatMap(({ review }) => review ?? []);
}

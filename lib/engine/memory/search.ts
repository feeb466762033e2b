// Finds threads in all reviews.
import { groupBy } from "../../core/collections.ts";
import { isWithin } from "../../core/path.ts";
import { type NoteFilter, passes } from "../../core/review/filter.ts";
import type { Note, Review } from "../../core/review/review.ts";
import { type PastThread, sayingsOf, searchable } from "../../core/team/past.ts";
import { isCalled } from "../../core/team/people.ts";
import { mayContain } from "../../core/text/trigrams.ts";
import type { Repository } from "../../io/git/repository.ts";
import type { Snapshot } from "../../io/git/snapshot.ts";
import type { IndexOptions } from "../catalog/index-reviews.ts";
import { findLandings, outcomeOf } from "../catalog/landings.ts";
import { summarise } from "../catalog/summaries.ts";
import { placeNotes } from "../place/place.ts";
import { mapFew, tryNewest } from "../team/newest.ts";
import { traceFile } from "./blame.ts";
import { indexThreads, loadAll, pathsOf } from "./thread-index.ts";
import { placeToday, reviewsBehind, unlessSure } from "./today.ts";

export interface Query extends NoteFilter {
  text: string;
  /** Who said it: an address, or a part of a name. */
  by?: string | undefined;
  /** A file or a folder, from the root. A file is also found under its former names. */
  path?: string | undefined;
}

export interface Match {
  review: Review;
  note: Note;
}

/** The matching threads, those of the most recently active review first. */
export async function findMatches(
  repo: Repository,
  today: Snapshot,
  query: Query,
  options: IndexOptions,
): Promise<Match[]> {
  const { by, path } = query;
  const text = searchable(query.text);
  const isFile = path !== undefined && (await today.read([path])).has(path);
  const names = isFile ? (await traceFile(repo, today, path)).names : [path ?? ""];
  const isOnPath = (paths: string[]) =>
    path === undefined || paths.some((it) => names.some((name) => isWithin(it, name)));
  const mayMatch = mayContain(text);
  const index = await indexThreads(repo, options);
  const likely = index.filter(({ said, paths }) => mayMatch(said) && isOnPath(paths));
  const saysIt = (note: Note) =>
    sayingsOf(note).some((it) => it.text.includes(text) && (!by || isCalled(it.author, by)));
  return (await loadAll(repo, likely)).flatMap((review) => {
    const notedPaths = pathsOf(review);
    return review.notes
      .filter((note) => passes(note, query) && isOnPath(notedPaths(note)) && saysIt(note))
      .map((note) => ({ review, note }));
  });
}

/** The threads of a review that is under way on its own code, and all others on today's. */
export async function placeMatches(
  repo: Repository,
  today: Snapshot,
  matches: readonly Match[],
): Promise<PastThread[]> {
  const byReview = [...groupBy(matches, ({ review }) => review)];
  const reviews = byReview.map(([review]) => review);
  const landings = await findLandings(repo, reviews.map(summarise));
  const behind = await reviewsBehind(repo, today.commit, reviews, landings);
  const placed = await mapFew(byReview, async ([review, found]) => {
    const [notes, outcome] = [found.map(({ note }) => note), outcomeOf(review, landings)];
    const isBehind = behind.has(review.id);
    const open = outcome.outcome === "open" && !isBehind ? await tryNewest(repo, review.id) : null;
    const views = open
      ? await placeNotes(open, notes)
      : (await placeToday(repo, review, notes, today)).map((it) => unlessSure(it, isBehind));
    return views.map((view) => ({ ...view, ...outcome }));
  });
  return placed.flat();
}

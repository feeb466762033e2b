// The threads of all reviews that are about one of today's files.
import type { Place } from "../../core/anchor/anchor.ts";
import type { ChangedFile } from "../../core/changeset/changeset.ts";
import { unique } from "../../core/collections.ts";
import type { Note, Review } from "../../core/review/review.ts";
import type { NoteView } from "../../core/review/view.ts";
import type { PastThread } from "../../core/team/past.ts";
import { fileHistory, type LoggedChange } from "../../io/git/file-history.ts";
import { askOnce, type Repository } from "../../io/git/repository.ts";
import { type Files, Snapshot } from "../../io/git/snapshot.ts";
import type { IndexOptions } from "../catalog/index-reviews.ts";
import { findLandings, outcomeOf } from "../catalog/landings.ts";
import { summarise } from "../catalog/summaries.ts";
import type { OpenReview } from "../open/open-review.ts";
import { mapFew } from "../team/newest.ts";
import { byLatestActivity, indexPaths, loadAll, type NotedPaths, pathsOf } from "./thread-index.ts";
import { isSure, placeToday, reviewsBehind } from "./today.ts";

/** A file of today's code, with how it came to be. */
export interface TracedFile {
  path: string;
  names: string[];
  history(): Promise<readonly LoggedChange[]>;
}

export async function traceFile(
  repo: Repository,
  today: Snapshot,
  path: string,
): Promise<TracedFile> {
  const { commit } = today;
  const history =
    commit === null
      ? []
      : await askOnce(repo, `history ${commit} ${path}`, () => fileHistory(repo, commit, path));
  const former = history.flatMap(({ status, oldPath }) => (status === "R" ? oldPath : []));
  return { path, names: unique([path, ...former]), history: () => Promise.resolve(history) };
}

/** `threadsOn` for one file. A long history is slow to read, so the work begins as if the file was never renamed. */
export async function threadsOnFile(
  repo: Repository,
  today: Snapshot,
  path: string,
  options: IndexOptions,
) {
  const [traced, indexed] = [traceFile(repo, today, path), indexPaths(repo, options)];
  const unrenamed = { path, names: [path], history: async () => (await traced).history() };
  const [file, found] = await Promise.all([
    traced,
    indexed.then((index) => threadsOn(repo, index, today, [unrenamed])),
  ]);
  return file.names.length === 1 ? found : threadsOn(repo, await indexed, today, [file]);
}

/** The threads that have a sure place in the files, and how many others were once on them. */
async function threadsOn(
  repo: Repository,
  index: readonly NotedPaths[],
  today: Snapshot,
  files: readonly TracedFile[],
): Promise<{ notes: PastThread[]; unplaced: number }> {
  const names = new Set(files.flatMap((file) => file.names));
  const reviews = await loadAll(
    repo,
    index.filter(({ paths }) => paths.some((path) => names.has(path))).sort(byLatestActivity),
  );
  const threadsIn = async (review: Review, file: TracedFile) => {
    const notedPaths = pathsOf(review);
    const notes = review.notes.filter((it) => notedPaths(it).some((at) => file.names.includes(at)));
    const views = await placeIn(repo, review, notes, today, file);
    const hasFileNote = views.some(({ anchor }) => anchor?.current?.start === null);
    return { review, count: notes.length, views, history: hasFileNote ? await file.history() : [] };
  };
  const pairs = reviews.flatMap((review) => files.map((file) => [review, file] as const));
  // Git walks the history while the notes are placed.
  const landed = findLandings(repo, reviews.map(summarise));
  const [landings, behind, found] = await Promise.all([
    landed,
    landed.then((known) => reviewsBehind(repo, today.commit, reviews, known)),
    mapFew(pairs, (pair) => threadsIn(...pair)),
  ]);
  const notes = found.flatMap(({ review, views, history }) => {
    const outcome = outcomeOf(review, landings);
    return views
      .filter(
        (note) =>
          isSure(note, behind.has(review.id)) && isAboutFile(note, history, outcome.landedCommit),
      )
      .map((note) => ({ ...note, ...outcome }));
  });
  return { notes, unplaced: found.reduce((sum, { count }) => sum + count, 0) - notes.length };
}

/**
 * Those of the notes that are in the file now. Comparing an old version's whole tree with today's is dear, so
 * that is done only for a note that the file alone does not settle.
 */
async function placeIn(
  repo: Repository,
  review: Review,
  notes: readonly Note[],
  today: Snapshot,
  { path, names }: TracedFile,
): Promise<NoteView[]> {
  if (notes.length === 0) return [];
  const contents = await today.read(names);
  const content = contents.get(path);
  const fileAlone: Files = {
    read: (paths) => Promise.resolve(new Map(content ? [...paths].map((it) => [it, content]) : [])),
  };
  const guesses = await placeToday(repo, review, notes, today, fileAlone);
  const settled: NoteView[] = [];
  const doubtful = notes.filter((note, at) => {
    const [guess, then] = [guesses[at], note.followed?.anchor.path ?? path];
    const anchor = guess?.anchor;
    if (!guess || !anchor?.current) return false;
    // A former name that another file has taken may mean either.
    const isPlainName = then === path || (names.includes(then) && !contents.has(then));
    if (anchor.edited || anchor.evidence.method !== "diff" || !isPlainName) return true;
    const state = anchor.origin.path === path ? anchor.state : "moved";
    settled.push({ ...guess, anchor: { ...anchor, state, current: { ...anchor.current, path } } });
    return false;
  });
  const searched = await placeToday(repo, review, doubtful, today);
  return [...settled, ...searched.filter(({ anchor }) => anchor?.current?.path === path)];
}

/** A note on a whole file quotes no code, so the file must be known to descend from the noted one. */
function isAboutFile(
  { anchor }: NoteView,
  history: readonly LoggedChange[],
  landed: string | null,
) {
  if (anchor?.current?.start !== null) return true;
  return history.some(
    ({ commit, entry }) => commit === landed || entry?.oid === anchor.origin.blob,
  );
}

export function overlaps(place: Place | null | undefined, start: number, end: number): boolean {
  return (place?.start ?? Infinity) <= end && (place?.end ?? 0) >= start;
}

/** The most files of a change whose former names are looked up, as each takes a walk through history. */
const MOST_TRACED = 20;

/** By path in the base: how many threads of other reviews are on the lines that a change replaces or removes. */
export async function countPastThreads(open: OpenReview): Promise<Map<string, number>> {
  const { repo, code } = open;
  const base = code.old;
  const counts = new Map<string, number>();
  if (!(base instanceof Snapshot) || code.missing) return counts;
  const index = (await indexPaths(repo, {})).filter(({ id }) => id !== open.id);
  const noted = new Set(index.flatMap(({ paths }) => paths));
  if (noted.size === 0) return counts;
  const changed = (await code.files()).filter((file) => removedLines(file).length > 0);
  const hasRenames = (await Promise.all([...noted].map((it) => base.entry(it)))).includes(null);
  const files = await mapFew([...changed.entries()], async ([at, { oldPath, path: name }]) => {
    const path = oldPath ?? name;
    const isTraced = hasRenames && at < MOST_TRACED;
    return isTraced
      ? traceFile(repo, base, path)
      : { path, names: [path], history: () => Promise.resolve([]) };
  });
  const removed = new Map(changed.map((file) => [file.oldPath, removedLines(file)]));
  const wanted = files.filter(({ names }) => names.some((name) => noted.has(name)));
  for (const { anchor } of (await threadsOn(repo, index, base, wanted)).notes) {
    const place = anchor?.current;
    if (place && removed.get(place.path)?.some((line) => overlaps(place, line, line)))
      counts.set(place.path, (counts.get(place.path) ?? 0) + 1);
  }
  return counts;
}

function removedLines({ hunks }: ChangedFile): number[] {
  return hunks.flatMap(({ lines }) =>
    lines.flatMap((it) => (it.kind === "removed" && it.old) || []),
  );
}

// Lays the notes of any review over today's files.
import type { Note, Review } from "../../core/review/review.ts";
import type { NoteView } from "../../core/review/view.ts";
import { THROUGH_COMMIT } from "../../core/series/commit.ts";
import { hasCommit } from "../../io/git/history.ts";
import { commitsAhead } from "../../io/git/recent-commits.ts";
import type { Repository } from "../../io/git/repository.ts";
import type { Files, Snapshot } from "../../io/git/snapshot.ts";
import { codeBetween } from "../code/code.ts";
import type { ReviewOnCode } from "../open/open-review.ts";
import { placeNotes } from "../place/place.ts";
import { isInDoubt } from "../series/through-commit.ts";
import { placeByPastCommits } from "./past-commits.ts";

/**
 * The notes with their places in `today`, from whichever side of their change.
 * @param files read in place of `today`, so that no other file is searched
 */
export async function placeToday(
  repo: Repository,
  review: Review,
  notes: readonly Note[],
  today: Snapshot,
  files: Files = today,
): Promise<NoteView[]> {
  if (notes.length === 0) return [];
  // No recorded placement is about this pair of sides, so it has no fingerprint.
  const code = {
    ...(await codeBetween(repo, today, today)),
    old: files,
    new: files,
    fingerprint: null,
  };
  const open = { repo, id: review.id, review, source: review.source, code };
  const direct = await placeWithoutCommits(open, notes);
  const doubtful = notes.filter(({ commit }, at) => commit && isInDoubt(direct[at]?.anchor));
  const views =
    doubtful.length > 0
      ? await placeByPastCommits(open, doubtful, direct, placeWithoutCommits)
      : direct;
  return views.map((view) => {
    const { anchor } = view;
    if (!anchor?.current) return view;
    return { ...view, anchor: { ...anchor, current: { ...anchor.current, side: "new" } } };
  });
}

/** Today's files have no series of commits, in which a note's own would be taken for dropped. */
function placeWithoutCommits(open: ReviewOnCode, notes: readonly Note[]): Promise<NoteView[]> {
  return placeNotes(
    open,
    notes.map((note) => {
      const { commit: _, ...rest } = note;
      return rest;
    }),
  );
}

/** The ids of the reviews whose change is in the history of `commit`, as it was or as it landed. */
export async function reviewsBehind(
  repo: Repository,
  commit: string | null,
  reviews: readonly Review[],
  landings: ReadonlyMap<string, string>,
): Promise<Set<string>> {
  if (commit === null) return new Set();
  const ends = reviews.flatMap(({ id, versions }) => {
    const { base, head } = versions.at(-1) ?? {};
    return [landings.get(id), head === base ? null : head].flatMap((oid) =>
      oid ? { id, oid } : [],
    );
  });
  const oids = ends.map(({ oid }) => oid);
  const [present, ahead] = await Promise.all([
    Promise.all(oids.map((oid) => hasCommit(repo, oid))),
    commitsAhead(repo, oids, [commit]),
  ]);
  return new Set(ends.filter(({ oid }, at) => present[at] && !ahead.has(oid)).map(({ id }) => id));
}

/**
 * Whether a place is more than a likeness. Today's line may be an edit of the noted one only if the noted one
 * came first: not if its change never went in, and not if that change removed it.
 */
export function isSure({ anchor }: NoteView, isBehind: boolean): boolean {
  if (!anchor?.current) return false;
  if (!anchor.edited || anchor.evidence.method === THROUGH_COMMIT) return true;
  return isBehind && anchor.origin.side === "new";
}

/** The note without a place that is only a likeness. */
export function unlessSure(note: NoteView, isBehind: boolean): NoteView {
  const { anchor } = note;
  if (!anchor?.current || isSure(note, isBehind)) return note;
  return {
    ...note,
    anchor: { ...anchor, state: "stale", edited: false, current: null, code: null },
  };
}

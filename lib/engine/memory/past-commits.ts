// Notes of any review whose lines were edited in their own commit, on today's files.
import { groupBy, unique } from "../../core/collections.ts";
import type { Note } from "../../core/review/review.ts";
import type { NoteView } from "../../core/review/view.ts";
import { authorship } from "../../core/series/mark-commit.ts";
import { followNote } from "../../core/series/pair-commits.ts";
import { hasCommit } from "../../io/git/history.ts";
import { readCommitsLike } from "../../io/git/series.ts";
import type { ReviewOnCode } from "../open/open-review.ts";
import { codeOfCommit, rewritesIn, withDiffs } from "../series/series.ts";
import { better, type Place, placeThroughCommit } from "../series/through-commit.ts";

/**
 * Betters the places in `views` by way of the notes' commits: as they are in today's history, or else as the
 * review last recorded them, which is all that a squash leaves.
 */
export async function placeByPastCommits(
  open: ReviewOnCode,
  notes: readonly Note[],
  views: readonly NoteView[],
  place: Place,
): Promise<NoteView[]> {
  const { repo, review, code } = open;
  const { base = null, head = null } = review?.versions.at(-1) ?? {};
  const anchors = new Map(views.map(({ id, anchor }) => [id, anchor]));
  const paths = unique(notes.flatMap(({ followed }) => followed?.anchor.path ?? []));
  const from = base !== null && (await hasCommit(repo, base)) ? base : null;
  let left = notes;
  for (const tip of unique([code.head, head])) {
    if (tip === null || left.length === 0 || !(await hasCommit(repo, tip))) continue;
    // History is long, and in it a subject or a few lines in common say too little.
    const authored = new Set(left.map(({ commit }) => commit?.authored));
    const commits = await readCommitsLike(repo, { base: from, head: tip, paths }, (view) =>
      authored.has(authorship(view)),
    );
    const diffed = await withDiffs(repo, commits);
    const marks = diffed.map(({ mark }) => mark);
    const byMark = groupBy(
      left,
      ({ commit }) => commit && followNote(commit, marks, rewritesIn(review)),
    );
    for (const home of diffed) {
      const own = byMark.get(home.mark);
      if (!own || own.every(({ commit }) => commit?.id === home.view.id)) continue;
      const { carried } = await placeThroughCommit(
        open,
        await codeOfCommit(repo, home),
        own,
        place,
      );
      for (const [id, anchor] of carried)
        anchors.set(id, better(anchors.get(id) ?? anchor, anchor));
      left = left.filter(({ id }) => !carried.has(id));
    }
  }
  return views.map((view) => ({ ...view, anchor: anchors.get(view.id) ?? null }));
}

// A note whose lines were edited in its own commit. That commit's new version differs least from what was noted,
// so the note is found there first, and carried on from there.
import { CONTEXT_LINES, placed } from "../../core/anchor/anchor.ts";
import { createAnchor } from "../../core/anchor/create-anchor.ts";
import { excerptOf, wholeText } from "../../core/changeset/content.ts";
import type { Note } from "../../core/review/review.ts";
import { type AnchorView, currentText, type NoteView } from "../../core/review/view.ts";
import { THROUGH_COMMIT } from "../../core/series/commit.ts";
import { findApplied } from "../../core/series/applied-suggestion.ts";
import type { Code } from "../code/code.ts";
import type { ReviewOnCode } from "../open/open-review.ts";

/** Finds notes in any code. */
export type Place = (open: ReviewOnCode, notes: readonly Note[]) => Promise<NoteView[]>;

/** Whether a note's commit may know better: its lines were not found as they were written. */
export function isInDoubt(anchor: AnchorView | null | undefined): boolean {
  return Boolean(anchor && (anchor.edited || !anchor.current));
}

/** Places notes in their commit. One whose lines are gone is on its suggestion, if that has taken their place. */
export async function placeInOwnCommit(open: ReviewOnCode, notes: readonly Note[], place: Place) {
  const views = await place(open, notes);
  for (const [at, view] of views.entries()) {
    const noted = notes[at]?.followed?.anchor;
    if (view.anchor?.state !== "stale" || !noted || noted.detached) continue;
    const content = (await open.code.new?.read([noted.path]))?.get(noted.path);
    const range = findApplied(noted, view, wholeText(content) ?? []);
    if (!content || !range) continue;
    const { origin } = view.anchor;
    const evidence = { method: "suggestion", score: 1 };
    const code = excerptOf(content, range.start, range.end, CONTEXT_LINES);
    view.anchor = { ...placed(origin, { ...noted, ...range }, true, evidence), origin, code };
  }
  return views;
}

/**
 * Where the notes are in their commit's `code`, and by way of that in the code of `open`. Both are by the
 * note's id, and have only those that were found.
 */
export async function placeThroughCommit(
  open: ReviewOnCode,
  code: Code,
  notes: readonly Note[],
  place: Place,
) {
  const inCommit = found(await placeInOwnCommit({ ...open, code }, notes, place));
  const steps: Note[] = [];
  for (const note of notes) {
    const there = inCommit.get(note.id)?.current;
    const content = there?.side === "new" && (await code.new?.read([there.path]))?.get(there.path);
    if (!there || !content || content.id === note.followed?.anchor.blob) continue;
    const anchor = createAnchor(there, content, { commit: code.head, hunkFingerprint: null });
    // No event has this id, so no recorded placement is taken for the step's.
    if (anchor) steps.push({ ...note, origin: anchor, followed: { id: "", anchor } });
  }
  const carried = found(await place(open, steps));
  for (const [id, last] of carried) {
    const first = inCommit.get(id);
    if (!first || !last.current) continue;
    const { origin } = first;
    const evidence = {
      method: last.edited ? last.evidence.method : THROUGH_COMMIT,
      score: Math.min(first.evidence.score, last.evidence.score),
    };
    const edited = currentText(last) !== origin.text;
    carried.set(id, { ...last, ...placed(origin, last.current, edited, evidence), origin });
  }
  return { inCommit, carried };
}

/** The place that was found by way of the commit, unless it is one more guess beside the direct one. */
export function better(direct: AnchorView, carried: AnchorView | undefined): AnchorView {
  const isBetter = carried && (!direct.current || carried.evidence.method === THROUGH_COMMIT);
  return isBetter ? carried : direct;
}

function found(views: readonly NoteView[]): Map<string, AnchorView> {
  return new Map(views.flatMap(({ id, anchor }) => (anchor?.current ? [[id, anchor]] : [])));
}

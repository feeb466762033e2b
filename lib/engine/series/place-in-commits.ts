// Where the notes that were written on a commit are now.
import {
  type Anchor,
  type Placement,
  placed,
  shifted,
  unplaced,
} from "../../core/anchor/anchor.ts";
import { excerptOf, splitLines, textContent } from "../../core/changeset/content.ts";
import { groupBy } from "../../core/collections.ts";
import type { Note } from "../../core/review/review.ts";
import type { AnchorView, NoteView } from "../../core/review/view.ts";
import { commitName, type LostCommit, ONLY_IN_COMMIT } from "../../core/series/commit.ts";
import { authorship } from "../../core/series/mark-commit.ts";
import { followNote } from "../../core/series/pair-commits.ts";
import { hasCommit } from "../../io/git/history.ts";
import { readCommitsLike, type SeriesCommit } from "../../io/git/series.ts";
import type { ReviewOnCode } from "../open/open-review.ts";
import { codeOfCommit, rewritesIn, seriesOf, withDiffs } from "./series.ts";
import {
  better,
  isInDoubt,
  type Place,
  placeInOwnCommit,
  placeThroughCommit,
} from "./through-commit.ts";

type Home = SeriesCommit | LostCommit["reason"];

/**
 * Places notes, and says of each which commit it is about. On one commit, only that commit's are given.
 * @param place finds notes in any code
 */
export async function placeWithCommits(
  open: ReviewOnCode,
  all: readonly Note[],
  place: Place,
): Promise<NoteView[]> {
  const homes = await homesOf(open, all);
  const { inCommit, repo } = open;
  const notes = inCommit ? all.filter((note) => homes.get(note) === inCommit.commit) : all;
  const views = await (inCommit ? placeInOwnCommit(open, notes, place) : place(open, notes));
  const byId = new Map(views.map((view) => [view.id, view]));
  for (const [home, own] of groupBy(notes, (note) => homes.get(note))) {
    for (const note of own) {
      const view = byId.get(note.id);
      if (view && home) Object.assign(view, commitFields(note, home, inCommit !== undefined));
    }
    const doubtful = own.filter(({ id }) => isInDoubt(byId.get(id)?.anchor));
    if (inCommit || typeof home !== "object" || doubtful.length === 0) continue;
    const found = await placeThroughCommit(open, await codeOfCommit(repo, home), doubtful, place);
    for (const [id, anchor] of found.inCommit) {
      const view = byId.get(id);
      if (!view?.anchor) continue;
      view.anchor = better(view.anchor, found.carried.get(id));
      if (view.anchor.state !== "stale") continue;
      const evidence = { ...anchor.evidence, method: ONLY_IN_COMMIT };
      view.anchor = { ...anchor, current: null, code: null, evidence };
    }
  }
  const dropped = notes.filter((note) => homes.get(note) === "dropped");
  for (const { id } of await notesInBase(open, dropped)) {
    const view = byId.get(id);
    if (view?.lostCommit) view.lostCommit.inBase = true;
  }
  return views;
}

/** Those of the notes whose commit is in the base. Only commits with its author and date are tried. */
async function notesInBase({ repo, code, review }: ReviewOnCode, notes: readonly Note[]) {
  const first = review?.versions[0]?.base;
  if (notes.length === 0 || !code.base || !first || first === code.base) return [];
  if (!(await hasCommit(repo, first))) return [];
  const authored = new Set(notes.map(({ commit }) => commit?.authored));
  const commits = await readCommitsLike(repo, { base: first, head: code.base }, (view) =>
    authored.has(authorship(view)),
  );
  const marks = (await withDiffs(repo, commits)).map(({ mark }) => mark);
  return notes.filter(({ commit }) => commit && typeof followNote(commit, marks) === "object");
}

async function homesOf(open: ReviewOnCode, notes: readonly Note[]): Promise<Map<Note, Home>> {
  const series = await seriesOf(open);
  const byId = new Map<string, Home>(series.commits.map((commit) => [commit.view.id, commit]));
  const rewrites = rewritesIn(open.review);
  const homes = new Map<Note, Home>();
  for (const note of notes) {
    const { commit } = note;
    if (!commit) continue;
    const same = open.code.missing ? "unavailable" : byId.get(commit.id);
    const marks = same ? [] : (await series.diffed()).map(({ mark }) => mark);
    const next = same ?? followNote(commit, marks, rewrites);
    homes.set(
      note,
      typeof next === "object" && "id" in next ? (byId.get(next.id) ?? "dropped") : next,
    );
  }
  return homes;
}

function commitFields({ commit }: Note, home: Home, isShown: boolean): Partial<NoteView> {
  if (!commit) return {};
  const { id, subject, anchor } = commit;
  const message = anchor && inMessage(anchor, typeof home === "object" ? home.view.message : null);
  return {
    ...(typeof home === "object"
      ? { commit: commitName(home.view) }
      : { lostCommit: { id, subject, reason: home } }),
    ...(message && { message }),
    ...(message && isShown && { anchor: message }),
  };
}

/** A note's place in its commit's message: where its lines still stand, once. */
function inMessage(origin: Anchor, message: string | null): AnchorView {
  const placement = message === null ? unplaced("commit-gone") : findLines(origin, message);
  const { start, end } = placement.current ?? {};
  const code = start && end ? excerptOf(textContent("", message ?? ""), start, end, 2) : null;
  return { ...placement, origin, code };
}

function findLines(origin: Anchor, message: string): Placement {
  if (origin.start === null || origin.text === null) return shifted(origin);
  const [lines, count] = [splitLines(message), origin.text.split("\n").length];
  const starts = lines.flatMap((_, at) =>
    lines.slice(at, at + count).join("\n") === origin.text ? at + 1 : [],
  );
  const [start, other] = starts.includes(origin.start) ? [origin.start] : starts;
  if (start && !other) return shifted(origin, start - origin.start);
  // The subject is the first line, whatever it says.
  const isSubject = origin.end === 1 && lines.length > 0;
  return isSubject
    ? placed(origin, origin, true, { method: "subject", score: 1 })
    : unplaced("reworded");
}

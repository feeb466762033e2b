// The commit at which a rebase has stopped, and the review that it belongs to.
import { followNote, pairCommits } from "../../core/series/pair-commits.ts";
import { conflictedPick, rebasedBranches } from "../../io/git/head.ts";
import { resolveCommit } from "../../io/git/history.ts";
import { readCommit, type SeriesCommit } from "../../io/git/series.ts";
import { type Intent, openReview } from "../open/open.ts";
import type { OpenReview } from "../open/open-review.ts";
import type { Workspace } from "../open/workspace.ts";
import { baseOf } from "./parents.ts";
import { seriesOf, withDiffs } from "./series.ts";
import { readStack } from "./stack.ts";

export interface Stop {
  open: OpenReview;
  /** It has the number of the review's commit that it is, or is a rewrite or a part of. */
  commit: SeriesCommit;
  /** Where HEAD is. In a conflict that is below `commit`, which is on disk alone. */
  head: string;
}

/** Looks in the opened review and, unless that was named, in those below it in its stack. */
export async function findStop(
  workspace: Workspace,
  top: OpenReview,
  intent: Intent,
): Promise<Stop | undefined> {
  const { repo, options } = workspace;
  const head = await resolveCommit(repo, "HEAD");
  const pick = conflictedPick(repo);
  const id = pick === undefined ? head : await resolveCommit(repo, pick);
  const commit = id === null ? undefined : await readCommit(repo, id);
  const [stopped] = commit ? await withDiffs(repo, [commit]) : [];
  if (!commit || !stopped || head === null) return undefined;

  const reviews = [top];
  for (const review of options.review === undefined ? await namesBelow(top) : [])
    reviews.push(await openReview({ ...workspace, options: { ...options, review } }, intent));
  const series = await Promise.all(reviews.map(async (it) => (await seriesOf(it)).diffed()));
  // All are weighed at once, so that a likeness in one review does not beat the commit itself in another.
  const marks = series.flat().map(({ mark }) => mark);
  const [before = followNote(stopped.mark, marks)] = pairCommits(marks, [stopped.mark]).keys();
  for (const [at, open] of reviews.entries()) {
    const number = series[at]?.find(({ mark }) => mark === before)?.view.number;
    if (number) return { open, head, commit: { ...commit, view: { ...commit.view, number } } };
  }
  return undefined;
}

/** The open reviews below one, and the branch below those if the rebase moves it too. */
async function namesBelow(open: OpenReview): Promise<string[]> {
  const { below } = await readStack(open);
  const reviewed = below.filter(({ state }) => state === "open");
  const base = baseOf(reviewed[0] ?? open);
  return [
    ...reviewed.map(({ id }) => id),
    ...rebasedBranches(open.repo).filter((name) => name === base),
  ];
}

// Branches such as `develop`, which work is cut from though they are not the default branch.
import { reachable, readRecentCommits } from "../../io/git/recent-commits.ts";
import { readReflog } from "../../io/git/reflog.ts";
import type { Repository } from "../../io/git/repository.ts";
import {
  allTips,
  type Branch,
  createdFrom,
  defaultBranch,
  isOwnCommit,
  longLivedNames,
  remoteTips,
  tipOf,
  usualBases,
} from "./branches.ts";

/** How many commits that the default branch lacks are read. */
const MOST_COMMITS = 5000;

/** A long-lived branch that a branch has commits of, which the default branch lacks. */
export interface HeldBranch {
  name: string;
  /** False if it has all of the branch, which may as well have been merged into it as cut from it. */
  isParent: boolean;
}

/**
 * The base for a branch's new review, if not the usual one. `push -u` replaces the upstream, but not the
 * reflog. A reviewer has neither, and goes by the history.
 */
export async function baseOfNewReview(
  repo: Repository,
  branch: Branch,
): Promise<string | undefined> {
  const { name, local, cutFrom } = branch;
  if (name === defaultBranch(repo)?.name) return undefined;
  const base = local === null ? null : (cutFrom ?? (await createdFrom(repo, local)));
  if (base !== null && usualBases(repo).includes(base)) return undefined;
  if (base !== null && base !== name && allTips(repo, base).length > 0) return base;
  const held = await heldBranch(repo, branch);
  return held?.isParent ? held.name : undefined;
}

/** The long-lived branch that has most of a branch's commits on its own line. None if `review.base` is set. */
export async function heldBranch(repo: Repository, branch: Branch): Promise<HeldBranch | null> {
  const [usual, tip, names] = [defaultBranch(repo), tipOf(repo, branch), longLivedNames(repo)];
  if (!usual || tip === null || repo.config.get("review.base") !== undefined) return null;
  if ([usual.name, ...names].includes(branch.name)) return null;
  const others = names.filter((it) => it !== usual.name && allTips(repo, it).length > 0);
  if (others.length === 0) return null;
  const [graph, moves] = await Promise.all([
    readRecentCommits(
      repo,
      [tip, ...others.flatMap((it) => allTips(repo, it))],
      usual.declared ? remoteTips(repo, usual.name) : allTips(repo, usual.name),
      MOST_COMMITS,
    ),
    branch.local === null ? [] : readReflog(repo, `refs/heads/${branch.local}`),
  ]);
  const made = new Set(moves.filter(isOwnCommit).map(({ commit }) => commit));
  const ours = reachable(graph, [tip]);
  // Commits that were made on this branch, or merged from it, are its own whoever has them too.
  const sharedWith = (name: string) => {
    const line = new Set(allTips(repo, name));
    for (const oid of line)
      for (const first of graph.get(oid)?.parents.slice(0, 1) ?? []) line.add(first);
    return [...line].filter((oid) => ours.has(oid) && !made.has(oid));
  };
  const [nearest] = others
    .map((name) => ({ name, shared: sharedWith(name) }))
    .sort((a, b) => b.shared.length - a.shared.length);
  if (!nearest?.shared.length) return null;
  const isJustCut = made.size === 0 && remoteTips(repo, branch.name).length === 0;
  return { name: nearest.name, isParent: isJustCut || !nearest.shared.includes(tip) };
}

// A stack is reviews whose base is another review's branch.
import { groupBy, unique } from "../../core/collections.ts";
import { isAncestor, hasCommit } from "../../io/git/history.ts";
import { branchTip } from "../../io/git/head.ts";
import type { Repository } from "../../io/git/repository.ts";
import { findLandings } from "../catalog/landings.ts";
import type { IndexOptions } from "../catalog/index-reviews.ts";
import {
  summariseCurrent,
  summariseSome,
  type Summary,
  type TeamSummary,
} from "../catalog/summaries.ts";
import { archivedBranches } from "../catalog/tip-message.ts";
import { branchOfBase, defaultBranch, remoteTips } from "../code/branches.ts";

export function branchOfReview({ source }: Pick<Summary, "source">): string | null {
  return source.kind === "branch" ? source.branch : null;
}

/** What a review of a branch names as its base. */
export function baseOf({ source }: Pick<Summary, "source">): string | undefined {
  return source.kind === "branch" ? source.base : undefined;
}

/** Where a review's branch is, here or on a remote. Null if it is gone. */
export function tipOfReview(repo: Repository, review: Pick<Summary, "source">): string | null {
  const branch = branchOfReview(review);
  return branch === null ? null : (branchTip(repo, branch) ?? remoteTips(repo, branch)[0] ?? null);
}

function baseBranchOf(repo: Repository, { source }: Summary): string | undefined {
  return branchOfBase(repo, source.kind === "branch" ? source.base : undefined);
}

/** The current reviews and those in `also`, with the archived ones that any of them may be stacked on. */
export async function summariseStacks(
  repo: Repository,
  options: IndexOptions,
  also: readonly string[] = [],
): Promise<TeamSummary[]> {
  const all = new Map((await summariseCurrent(repo, options)).map((it) => [it.id, it]));
  const add = async (ids: readonly string[]) => {
    const missing = unique(ids).filter((id) => !all.has(id));
    for (const summary of await summariseSome(repo, missing)) all.set(summary.id, summary);
  };
  await add(also);
  const asked = new Set([undefined, defaultBranch(repo)?.name]);
  for (const summary of all.values()) {
    const name = baseBranchOf(repo, summary);
    if (name && !asked.has(name))
      await add((await archivedBranches(repo, name)).map(({ id }) => id));
    asked.add(name);
  }
  return [...all.values()];
}

/** Gives the review that a review's base names, then that one's and so on, whether or not they have landed. */
export function reviewsNamedBelow(repo: Repository, all: readonly Summary[]) {
  const byBranch = groupBy(all, branchOfReview);
  const trunk = defaultBranch(repo)?.name;
  const below = (review: Summary) => {
    const name = baseBranchOf(repo, review);
    const reviews = (name !== trunk && name && byBranch.get(name)) || [];
    const latest = reviews.toSorted((a, b) => Date.parse(b.updatedAt) - Date.parse(a.updatedAt));
    return latest.find(({ state }) => state === "open") ?? latest[0];
  };
  return (review: Summary): Summary[] => {
    const line = new Set([review]);
    for (const it of line) line.add(below(it) ?? it);
    return [...line].slice(1);
  };
}

/**
 * The review that each is stacked on, by id. One that has landed is passed over, and so is one whose branch
 * is gone, unless its commits are still below.
 */
export async function findParents(
  repo: Repository,
  all: readonly Summary[],
): Promise<Map<string, Summary>> {
  const namedBelow = reviewsNamedBelow(repo, all);
  const named = new Set(all.flatMap((review) => namedBelow(review)));
  const parents = new Map<string, Summary>();
  const landed = named.size > 0 ? await findLandings(repo, [...named], all) : new Set();
  const isUnder = async (parent: Summary, child: Summary) => {
    if (landed.has(parent.id)) return false;
    if (tipOfReview(repo, parent)) return true;
    const [head, tip] = [parent.reviewed.at(-1), tipOfReview(repo, child)];
    return head && tip && (await hasCommit(repo, head)) && isAncestor(repo, head, tip);
  };
  for (const review of all) {
    for (const next of namedBelow(review)) {
      if (!(await isUnder(next, review))) continue;
      // Bases that name each other make no stack.
      if (!lineBelow(parents, next.id).includes(review)) parents.set(review.id, next);
      break;
    }
  }
  return parents;
}

/** The reviews below one, the lowest first. */
export function lineBelow(parents: ReadonlyMap<string, Summary>, id: string): Summary[] {
  const parent = parents.get(id);
  return parent ? [...lineBelow(parents, parent.id), parent] : [];
}

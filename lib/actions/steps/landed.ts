import { groupBy, unique } from "../../core/collections.ts";
import type { Review } from "../../core/review/review.ts";
import { reachable, readRecentCommits } from "../../io/git/recent-commits.ts";
import { branchTip } from "../../io/git/head.ts";
import type { Repository } from "../../io/git/repository.ts";
import { defaultBranch, remoteTips, withoutRemote } from "./branches.ts";
import { findCopied, type Search } from "./copied-work.ts";

/** How far back history is read, besides a share for each review's own commits. */
const MOST_COMMITS = 3000;
const COMMITS_PER_REVIEW = 10;

/** Committed work under review, and the branch that it is meant for. */
export interface Proposal {
  id: string;
  target: string;
  /** The branch's tip here and on remotes, and the last head that was reviewed: the first that this clone has. */
  heads: string[];
  /** False if only uncommitted work was recorded. Then a tip in the target's history proves nothing. */
  committed: boolean;
}

/** Tells what each review proposes. One of a patch, or of its base branch itself, proposes nothing. */
export function proposals(repo: Repository): (review: Review) => Proposal | null {
  const usual = repo.config.get("review.base") ?? defaultBranch(repo)?.name;
  return ({ id, source, versions, events }) => {
    const bases = new Set(versions.map(({ base }) => base));
    const head = events
      .flatMap((it) => ("head" in it && !bases.has(it.head) && it.head) || [])
      .at(-1);
    const branch = source.kind === "branch" ? source.branch : null;
    const named = (source.kind === "branch" ? source.base : undefined) ?? usual;
    const target = named && (withoutRemote(repo, named) ?? named);
    if (!target || target === branch) return null;
    const heads = [branch === null ? [] : tipsOf(repo, branch), head ?? []].flat();
    return heads.length === 0 ? null : { id, target, heads, committed: head !== undefined };
  };
}

/** The ids of those that were merged, squashed or rebased into their target. It takes three git processes. */
export async function findLanded(repo: Repository, all: readonly Proposal[]): Promise<Set<string>> {
  const byTarget = groupBy(all, ({ target }) => target);
  const tips = [...byTarget.keys()].flatMap((target) => tipsOf(repo, target));
  const graph = await readRecentCommits(
    repo,
    tips.length === 0 ? [] : unique([...tips, ...all.flatMap(({ heads }) => heads)]),
    [],
    MOST_COMMITS + COMMITS_PER_REVIEW * all.length,
  );
  const merged: string[] = [];
  const searches: Search[] = [];
  for (const [target, group] of byTarget) {
    const history = reachable(graph, tipsOf(repo, target));
    const unmerged = group.flatMap(({ id, heads, committed }) => {
      const head = heads.find((oid) => graph.has(oid));
      if (head === undefined) return [];
      if (!history.has(head)) return { id, head, commits: reachable(graph, [head], history) };
      if (committed) merged.push(id);
      return [];
    });
    for (const tip of unique(tipsOf(repo, target))) searches.push({ tip, works: unmerged });
  }
  return new Set([...merged, ...(await findCopied(repo, graph, searches))]);
}

function tipsOf(repo: Repository, branch: string): string[] {
  return [branchTip(repo, branch) ?? [], remoteTips(repo, branch)].flat();
}

import { groupBy, unique } from "../../core/collections.ts";
import { hasCommit } from "../../io/git/history.ts";
import {
  commitsAhead,
  reachable,
  readRecentCommits,
  type RecentCommits,
} from "../../io/git/recent-commits.ts";
import type { Repository } from "../../io/git/repository.ts";
import { defaultBranch, withoutRemote } from "../code/branches.ts";
import { findSquashed, type SquashSearch } from "./squashed.ts";
import type { Summary } from "./summaries.ts";

/** How far back history is read, besides a share for each review's own commits. */
const MOST_COMMITS = 3000;
const COMMITS_PER_REVIEW = 10;
/** This many are read first, as most work under way forked lately. */
const NEAR_COMMITS = 200;

/** Work under review, and the branch that it is meant for. */
interface ChangeForTarget {
  id: string;
  target: string;
  /** The branch's tip here and on remotes, and the last head that was reviewed: the first that this clone has. */
  heads: string[];
  /** False if only uncommitted work was recorded. Then a tip in the target's history proves nothing. */
  committed: boolean;
  /** The commits that the review recorded, the latest last. */
  reviewed: readonly string[];
}

/**
 * Gives a review's change and the branch that it is for. A review of a patch, or of its base branch
 * itself, has none.
 */
function changeForTarget(
  repo: Repository,
  tips: Map<string, string[]>,
): (review: Summary) => ChangeForTarget | null {
  const targetOf = (named?: string) => named && (withoutRemote(repo, named) ?? named);
  const usual = targetOf(repo.config.get("review.base") ?? defaultBranch(repo)?.name);
  return ({ id, state, source, reviewed }) => {
    const [branch, base] = source.kind === "branch" ? [source.branch, source.base] : [];
    const named = targetOf(base);
    // A parent branch that is gone has landed, and work that was based on it follows it.
    const target = named && (tips.has(named) || /^[0-9a-f]{40,}$/.test(named)) ? named : usual;
    if (!target || target === branch) return null;
    // A closed review's branch may have gone on to other work, and an open one's may lag behind.
    const live = state === "open" && branch !== undefined ? (tips.get(branch) ?? []) : [];
    const isOutdated = (tip: string) => reviewed.includes(tip) && tip !== reviewed.at(-1);
    const heads = [...live.filter((tip) => !isOutdated(tip)), ...reviewed.slice(-1)];
    return heads.length === 0
      ? null
      : { id, target, heads, committed: reviewed.length > 0, reviewed };
  };
}

/**
 * Those that were merged, squashed or rebased into their target, by id, each with its last commit there. It
 * takes up to five git processes.
 */
export async function findLanded(
  repo: Repository,
  reviews: readonly Summary[],
): Promise<Map<string, string>> {
  const branches = tipsByBranch(repo);
  const all = reviews.map(changeForTarget(repo, branches)).filter((change) => change !== null);
  const merged = await mergedIntoUsual(repo, branches, all);
  const rest = all.filter(({ id }) => !merged.has(id));
  return new Map([...merged, ...(await landedAmong(repo, branches, rest))]);
}

/** Those in the history of the target that most have, however far back. For the others only recent history is read. */
async function mergedIntoUsual(
  repo: Repository,
  branches: Map<string, string[]>,
  all: readonly ChangeForTarget[],
): Promise<Map<string, string>> {
  const byTarget = [...groupBy(all, ({ target }) => target)];
  const [target = "", changes = []] = byTarget.sort(([, a], [, b]) => b.length - a.length)[0] ?? [];
  const tips = branches.get(target) ?? [];
  const found = await Promise.all(
    changes.map(async ({ id, heads, committed }) => {
      for (const head of committed && tips.length > 0 ? heads : [])
        if (await hasCommit(repo, head)) return [[id, head] as const];
      return [];
    }),
  );
  const heads = found.flat().map(([, head]) => head);
  const ahead = await commitsAhead(repo, unique(heads), tips);
  return new Map(found.flat().filter(([, head]) => !ahead.has(head)));
}

/** Whether a branch, at any of the tips that it has here and on remotes, has landed in `target`. */
export async function hasLanded(
  repo: Repository,
  branch: string,
  target: string,
): Promise<boolean> {
  const branches = tipsByBranch(repo);
  const tips = branches.get(branch) ?? [];
  const changes = tips.map((id) => ({ id, target, heads: [id], committed: true, reviewed: [] }));
  return (await landedAmong(repo, branches, changes)).size > 0;
}

/** Whether the last commit that a review recorded has landed, wherever its branch has gone since. */
export async function recordedWorkLanded(repo: Repository, review: Summary): Promise<boolean> {
  return (await findLanded(repo, [{ ...review, state: "closed" }])).size > 0;
}

async function landedAmong(
  repo: Repository,
  branches: Map<string, string[]>,
  all: readonly ChangeForTarget[],
): Promise<Map<string, string>> {
  const byTarget = groupBy(all, ({ target }) => target);

  const tipsOf = (target: string) => branches.get(target) ?? [];
  const tips = [...byTarget.keys()].flatMap(tipsOf);
  const ends = tips.length === 0 ? [] : unique([...tips, ...all.flatMap(({ heads }) => heads)]);
  const read = (most: number) => readRecentCommits(repo, ends, [], most);
  const near = await read(NEAR_COMMITS);
  const isEnough =
    near.size < NEAR_COMMITS ||
    [...byTarget].every(([target, group]) => reachesForks(near, tipsOf(target), group));
  const graph = isEnough ? near : await read(MOST_COMMITS + COMMITS_PER_REVIEW * all.length);
  const merged: [string, string][] = [];
  const searches: SquashSearch[] = [];
  for (const [target, group] of byTarget) {
    const history = reachable(graph, tipsOf(target));
    const unmerged = group.flatMap((change) =>
      headsToJudge(graph, history, change).flatMap((head) => {
        const { id, committed } = change;
        if (!history.has(head)) return { id, head, commits: reachable(graph, [head], history) };
        if (committed) merged.push([id, head]);
        return [];
      }),
    );
    for (const tip of tipsOf(target)) searches.push({ tip, works: unmerged });
  }
  return new Map([...merged, ...(await findSquashed(repo, graph, searches))]);
}

/** Whether the graph has all of the changes' own commits, and those of the target that they fork from. */
function reachesForks(graph: RecentCommits, tips: string[], changes: ChangeForTarget[]): boolean {
  const heads = changes.flatMap((change) => change.heads);
  const own = [...reachable(graph, heads, reachable(graph, tips))];
  const parents = own.flatMap((oid) => graph.get(oid)?.parents ?? []);
  return [...heads, ...parents].every((oid) => graph.has(oid));
}

/**
 * The branch's tip, and also the last reviewed commit if the name may have gone on to other work: the branch
 * has none of the review's commits as its own, and forks from the target elsewhere.
 */
function headsToJudge(
  graph: RecentCommits,
  history: ReadonlySet<string>,
  { heads, reviewed }: ChangeForTarget,
): string[] {
  const [head, last] = [heads.find((oid) => graph.has(oid)), reviewed.at(-1)];
  if (head === undefined) return [];
  if (last === undefined || last === head || !graph.has(last) || history.has(head)) return [head];
  const ownOf = (tip: string) => [...reachable(graph, [tip], history)];
  const forksOf = (commits: string[]) =>
    commits.flatMap((oid) => graph.get(oid)?.parents ?? []).filter((oid) => history.has(oid));
  const [own, before] = [ownOf(head), forksOf(ownOf(last))];
  const goesOn =
    own.some((oid) => reviewed.includes(oid)) || forksOf(own).every((oid) => before.includes(oid));
  return goesOn ? [head] : [head, last];
}

/** Each branch's tip here and then on remotes, in one pass however many branches are asked for. */
function tipsByBranch({ refs, config }: Repository): Map<string, string[]> {
  const folders = ["refs/heads/", ...config.remotes.map((remote) => `refs/remotes/${remote}/`)];
  const tips = new Map<string, string[]>();
  for (const [ref, oid] of refs.oids) {
    const folder = folders.find((it) => ref.startsWith(it));
    const name = folder && ref.slice(folder.length);
    if (name) tips.set(name, unique([...(tips.get(name) ?? []), oid]));
  }
  return tips;
}

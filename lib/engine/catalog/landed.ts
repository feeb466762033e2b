import { groupBy, unique } from "../../core/collections.ts";
import { hasCommit } from "../../io/git/history.ts";
import {
  commitsAhead,
  reachable,
  readRecentCommits,
  type RecentCommits,
} from "../../io/git/recent-commits.ts";
import type { Repository } from "../../io/git/repository.ts";
import { branchOfBase, defaultBranch } from "../code/branches.ts";
import { latestReviewOf } from "./load.ts";
import { goesOnFrom, type RecordedWork } from "./rewritten.ts";
import { findSquashed, type SquashSearch } from "./squashed.ts";
import { reviewsNamedAbove } from "./stacked-on.ts";
import type { Summary } from "./summaries.ts";

/** How far back history is read, besides a share for each review's own commits. */
const MOST_COMMITS = 3000;
const COMMITS_PER_REVIEW = 10;
/** This many are read first, as most work under way forked lately. */
const NEAR_COMMITS = 200;
/** How many merged commits with the subject of a head are tried as its rebased self. */
const MOST_NAMESAKES = 3;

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
  work?: RecordedWork | undefined;
  /** The heads of the reviews that are stacked on it. A squash of one of them may have taken it along. */
  tops?: readonly string[];
}

/**
 * Gives the branches that work on a base is for: that base, and in a stack each one below it. Any of them may
 * take the work in, as a stack can land by one merge of its top branch.
 */
function targetsOfBase(repo: Repository, tips: Map<string, string[]>) {
  const usual = branchOfBase(repo, repo.config.get("review.base") ?? defaultBranch(repo)?.name);
  const follow = async (base: string | undefined, above: string[]): Promise<string[]> => {
    const name = branchOfBase(repo, base);
    if (!name || name === usual || above.includes(name)) return usual ? [usual] : [];
    if (/^[0-9a-f]{40,}$/.test(name)) return [name];
    const source = (await latestReviewOf(repo, name))?.source;
    // A parent branch that is gone has landed, and work that was based on it follows it.
    if (source?.kind !== "branch") return tips.has(name) ? [name] : follow(undefined, above);
    return [...(tips.has(name) ? [name] : []), ...(await follow(source.base, [...above, name]))];
  };
  const known = new Map<string | undefined, Promise<string[]>>();
  return (base: string | undefined) => {
    if (!known.has(base)) known.set(base, follow(base, []));
    return known.get(base) as Promise<string[]>;
  };
}

/** A review's change for each of its targets. A review of a patch, or of its base branch itself, has none. */
function changesOf(
  review: Summary,
  targets: readonly string[],
  tips: Map<string, string[]>,
): ChangeForTarget[] {
  const { id, source, reviewed, work } = review;
  const branch = source.kind === "branch" ? source.branch : undefined;
  const heads = headsOf(review, tips);
  if (heads.length === 0 || targets[0] === branch) return [];
  const change = { id, heads, committed: reviewed.length > 0, reviewed, work };
  return targets.flatMap((target) => (target === branch ? [] : { ...change, target }));
}

function headsOf({ state, source, reviewed }: Summary, tips: Map<string, string[]>): string[] {
  // A closed review's branch may have gone on to other work, and an open one's may lag behind.
  const live = state === "open" && source.kind === "branch" ? (tips.get(source.branch) ?? []) : [];
  const isOutdated = (tip: string) => reviewed.includes(tip) && tip !== reviewed.at(-1);
  return unique([...live.filter((tip) => !isOutdated(tip)), ...reviewed.slice(-1)]);
}

/**
 * Those that were merged, squashed or rebased into their target, by id, each with its last commit there. The
 * number of git processes does not grow with the reviews.
 * @param all the reviews that may be stacked on them
 */
export async function findLanded(
  repo: Repository,
  reviews: readonly Summary[],
  all: readonly Summary[],
): Promise<Map<string, string>> {
  const branches = tipsByBranch(repo);
  const above = reviewsNamedAbove(repo, all);
  const targetsOf = targetsOfBase(repo, branches);
  const changes = reviews.map(async (review) => {
    const base = review.source.kind === "branch" ? review.source.base : undefined;
    const tops = above(review).flatMap((it) => headsOf(it, branches));
    return changesOf(review, await targetsOf(base), branches).map((it) => ({ ...it, tops }));
  });
  return landedWork(repo, branches, (await Promise.all(changes)).flat());
}

/** A change that has landed by a tip which is not known to be its work is judged again without that tip. */
async function landedWork(
  repo: Repository,
  branches: Map<string, string[]>,
  all: readonly ChangeForTarget[],
): Promise<Map<string, string>> {
  if (all.length === 0) return new Map();
  const merged = await mergedIntoUsual(repo, branches, all);
  const rest = all.filter(({ id }) => !merged.has(id));
  const found = new Map([...merged, ...(await landedAmong(repo, branches, rest))]);
  const doubts = all.map(async (change) => {
    const [tip = "", ...heads] = change.heads;
    if (!found.has(change.id) || (change.work && (await goesOnFrom(repo, tip, change.work))))
      return [];
    return [{ ...change, heads }];
  });
  const doubted = (await Promise.all(doubts)).flat();
  for (const { id } of doubted) found.delete(id);
  const again = doubted.filter(({ heads }) => heads.length > 0);
  return new Map([...found, ...(await landedWork(repo, branches, again))]);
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
  return (await findLanded(repo, [{ ...review, state: "closed" }], [])).size > 0;
}

async function landedAmong(
  repo: Repository,
  branches: Map<string, string[]>,
  all: readonly ChangeForTarget[],
): Promise<Map<string, string>> {
  const byTarget = groupBy(all, ({ target }) => target);

  const tipsOf = (target: string) => branches.get(target) ?? [];
  const tips = [...byTarget.keys()].flatMap(tipsOf);
  const heads = all.flatMap((change) => [...change.heads, ...(change.tops ?? [])]);
  const ends = tips.length === 0 ? [] : unique([...tips, ...heads]);
  const read = (most: number) => readRecentCommits(repo, ends, [], most);
  const near = await read(NEAR_COMMITS);
  const isEnough =
    near.size < NEAR_COMMITS ||
    [...byTarget].every(([target, group]) => reachesForks(near, tipsOf(target), group));
  const graph = isEnough ? near : await read(MOST_COMMITS + COMMITS_PER_REVIEW * all.length);
  const merged: [string, string][] = [];
  const searches: SquashSearch[] = [];
  const stacks: WholeStack[] = [];
  for (const [target, group] of byTarget) {
    const history = reachable(graph, tipsOf(target));
    const unmerged = group.flatMap((change) =>
      headsToJudge(graph, history, change).flatMap((head) => {
        const { id, committed } = change;
        if (!history.has(head)) return worksAt(graph, history, change, head);
        if (committed) merged.push([id, head]);
        return [];
      }),
    );
    const whole = stacksOn(graph, history, target, group, unmerged);
    stacks.push(...whole);
    for (const tip of tipsOf(target)) searches.push({ tip, works: [...unmerged, ...whole] });
    searches.push(...searchesInMerged(graph, history, tipsOf(target), unmerged));
  }
  const squashed = new Map(await findSquashed(repo, graph, searches));
  const along = stacks.flatMap(({ id, holds }) => {
    const commit = squashed.get(id);
    return commit ? holds.map((lower) => [lower, commit] as const) : [];
  });
  for (const { id } of stacks) squashed.delete(id);
  return new Map([...along, ...merged, ...squashed]);
}

/** All that the target lacks of a stack's top, with the ids of the changes whose heads are in that. */
type WholeStack = SquashSearch["works"][number] & { holds: string[] };

function stacksOn(
  graph: RecentCommits,
  history: ReadonlySet<string>,
  target: string,
  changes: readonly ChangeForTarget[],
  unmerged: SquashSearch["works"],
): WholeStack[] {
  const worksOf = groupBy(unmerged, ({ id }) => id);
  const pairs = changes.flatMap(({ id, tops = [] }) => tops.map((head) => ({ id, head })));
  return [...groupBy(pairs, ({ head }) => head)].flatMap(([head, lower]) => {
    const commits = reachable(graph, [head], history);
    const holds = lower
      .map(({ id }) => id)
      .filter((id) => worksOf.get(id)?.some((work) => commits.has(work.head)));
    return holds.length > 0 ? { id: `${head} for ${target}`, head, commits, holds } : [];
  });
}

/** All that the target lacks of a head, and in a stack also the review's own part of that. */
function worksAt(
  graph: RecentCommits,
  history: ReadonlySet<string>,
  { id, work }: ChangeForTarget,
  head: string,
): SquashSearch["works"] {
  const whole = { id, head, commits: reachable(graph, [head], history) };
  const base = work?.base;
  if (!base || base === head || !whole.commits.has(base)) return [whole];
  const length = whole.commits.size - reachable(graph, [base], history).size;
  return [whole, { ...whole, part: { base, length } }];
}

/** Work that was rebased and then merged lies beside the target's line, and ends in a commit with its head's subject. */
function searchesInMerged(
  graph: RecentCommits,
  history: ReadonlySet<string>,
  tips: readonly string[],
  works: SquashSearch["works"],
): SquashSearch[] {
  if (works.length === 0) return [];
  const line = new Set(tips);
  for (const oid of line) line.add(graph.get(oid)?.parents[0] ?? oid);
  const subjectOf = (oid: string) => graph.get(oid)?.subject;
  const beside = [...graph.keys()].filter((oid) => history.has(oid) && !line.has(oid));
  const bySubject = groupBy(beside, subjectOf);
  return [...groupBy(works, ({ head }) => subjectOf(head))].flatMap(([subject, alike]) =>
    (bySubject.get(subject) ?? []).slice(0, MOST_NAMESAKES).map((tip) => ({ tip, works: alike })),
  );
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

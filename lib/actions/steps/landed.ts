import { changeId } from "../../core/changeset/change-id.ts";
import { groupBy, unique } from "../../core/collections.ts";
import type { Review } from "../../core/review/review.ts";
import { type RecentCommits, reachable, readRecentCommits } from "../../io/git/recent-commits.ts";
import { branchTip } from "../../io/git/head.ts";
import { patchesOfRanges, pathsOfRanges, type Range } from "../../io/git/range-diffs.ts";
import type { Repository } from "../../io/git/repository.ts";
import { defaultBranch, remoteTips, withoutRemote } from "./branches.ts";
import { exactFiles } from "./change-ids.ts";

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

/** Work that is not part of its target's history, with the commits that may be copies of it. */
interface Unmerged {
  id: string;
  whole: Range;
  /** Its last commit alone, and how many commits there are. */
  last: Range;
  length: number;
  /** The target's line of first parents, the newest first, and how many of them came after the fork. */
  line: string[];
  later: number;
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
  const unmerged: Unmerged[] = [];
  for (const [target, group] of byTarget) {
    const history = reachable(graph, tipsOf(repo, target));
    const lines = unique(tipsOf(repo, target)).map((tip) => firstParents(graph, tip));
    for (const { id, heads, committed } of group) {
      const head = heads.find((oid) => graph.has(oid));
      if (head === undefined) continue;
      if (!history.has(head))
        unmerged.push(...lines.flatMap((line) => outline(graph, history, line, id, head)));
      else if (committed) merged.push(id);
    }
  }
  return new Set([...merged, ...(await findCopied(repo, graph, unmerged))]);
}

function tipsOf(repo: Repository, branch: string): string[] {
  return [branchTip(repo, branch) ?? [], remoteTips(repo, branch)].flat();
}

function firstParents(graph: RecentCommits, tip: string): string[] {
  const line: string[] = [];
  for (let it = graph.get(tip); it; it = graph.get(it.parents[0] ?? "")) line.push(it.oid);
  return line;
}

function rangeOf(graph: RecentCommits, from = "", to = ""): Range {
  return [graph.get(from)?.tree ?? "", graph.get(to)?.tree ?? ""];
}

/** Nothing if the work forks from no commit of the line, or the line has not moved since. */
function outline(
  graph: RecentCommits,
  history: Set<string>,
  line: string[],
  id: string,
  head: string,
): Unmerged[] {
  const own = reachable(graph, [head], history);
  const parents = new Set([...own].flatMap((oid) => graph.get(oid)?.parents ?? []));
  const later = line.findIndex((oid) => parents.has(oid));
  const last = rangeOf(graph, graph.get(head)?.parents[0], head);
  if (later <= 0 || last.includes("")) return [];
  return [{ id, whole: rangeOf(graph, line[later], head), last, length: own.size, line, later }];
}

/** Paths are cheap to compare, so only ranges that touch the same ones are compared by content. */
async function findCopied(
  repo: Repository,
  graph: RecentCommits,
  works: Unmerged[],
): Promise<string[]> {
  const span = (line: string[], at: number, length: number) =>
    rangeOf(graph, line[at + length], line[at]);
  const steps = [...groupBy(works, ({ line }) => line)].flatMap(([line, group]) =>
    line.slice(0, Math.max(...group.map(({ later }) => later))).map((_, at) => ({ line, at })),
  );
  const paths = await pathsOfRanges(repo, [
    ...steps.map(({ line, at }) => span(line, at, 1)),
    ...works.flatMap(({ whole, last }) => [whole, last]),
  ]);
  const byPaths = groupBy(steps.entries(), ([index]) => paths[index]);
  const pairs = works.flatMap(({ id, whole, length, line, later }, index) => {
    const [ofWhole, ofLast] = paths.slice(steps.length + 2 * index, steps.length + 2 * index + 2);
    const copies = (touched: string | undefined, commits: number) =>
      (byPaths.get(touched) ?? [])
        .filter(([, step]) => step.line === line && step.at + commits <= later)
        .map(([, { at }]) => span(line, at, commits));
    const found = ofWhole
      ? [...copies(ofWhole, 1), ...(length > 1 ? copies(ofLast, length) : [])]
      : [];
    return found.length > 0 ? [{ id, whole, found }] : [];
  });
  const ranges = new Map(
    pairs.flatMap(({ whole, found }) => [whole, ...found]).map((it) => [it.join(), it]),
  );
  const patches = await patchesOfRanges(repo, [...ranges.values()]);
  const ids = new Map(
    [...ranges.keys()].map((key, at) => [key, changeId(exactFiles(patches[at] as Buffer))]),
  );
  return pairs
    .filter(({ whole, found }) => found.some((it) => ids.get(it.join()) === ids.get(whole.join())))
    .map(({ id }) => id);
}

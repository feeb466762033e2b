// Where the branches of a stack no longer lie as its reviews say. A review's base is never changed by a guess, as
// any backup branch would then take commits out of a review.
import { action, option, phrase, type Sentence } from "../../core/text/phrase.ts";
import { shortId } from "../../core/text/wording.ts";
import { branchTip } from "../../io/git/head.ts";
import { reachable, readRecentCommits, type RecentCommits } from "../../io/git/recent-commits.ts";
import type { Repository } from "../../io/git/repository.ts";
import type { Summary } from "../catalog/summaries.ts";
import {
  allTips,
  defaultBranch,
  remoteBranches,
  typedName,
  withoutRemote,
} from "../code/branches.ts";
import { baseOf, branchOfReview, tipOfReview } from "./parents.ts";
import { branchesByTip } from "./stacked-branches.ts";

/** More commits than any stack has. */
const MOST_COMMITS = 10_000;

export interface StackFault {
  review: string;
  branch: string;
  /** What is wrong, and what to run. */
  advice: Sentence;
  /** The branches whose commits have come to be in the review's change, the lowest first. */
  inserted: string[];
}

/** The faults of those of `reviews` that are open and in a stack. It takes one git process, and none without a stack. */
export async function findStackFaults(
  repo: Repository,
  reviews: readonly Summary[],
  parents: ReadonlyMap<string, Summary>,
): Promise<StackFault[]> {
  const bearing = new Set([...parents.values()].map(({ id }) => id));
  const stacked = reviews.filter(
    ({ id, state, source }) =>
      state === "open" && source.kind === "branch" && (parents.has(id) || bearing.has(id)),
  );
  if (stacked.length === 0) return [];
  const trunk = repo.config.get("review.base") ?? defaultBranch(repo)?.name;
  const tips = stacked
    .flatMap((it) => [it, parents.get(it.id) ?? it])
    .flatMap((it) => [branchOfReview(it), baseOf(it)])
    .flatMap((name) => tipsOf(repo, name));
  const graph = await readRecentCommits(repo, tips, tipsOf(repo, trunk), MOST_COMMITS);
  const layout = { repo, graph, byTip: branchesByTip(repo) };
  return stacked.flatMap((review) => faultOf(layout, review, parents.get(review.id)) ?? []);
}

/** The commits of stacks that the default branch lacks, and the branches among them. */
interface Layout {
  repo: Repository;
  graph: RecentCommits;
  byTip: Map<string | null, string[]>;
}

function faultOf(layout: Layout, review: Summary, parent?: Summary): StackFault | undefined {
  const { repo, graph, byTip } = layout;
  const [name, tip] = [branchOfReview(review), tipOfReview(repo, review)];
  if (name === null || tip === null || !graph.has(tip)) return undefined;
  const under = parent && branchOfReview(parent);
  const parentTips = tipsOf(repo, under);
  // Of a parent whose branch is gone, the last reviewed commit is still below.
  const lower = parent && parentTips.length === 0 ? parent.reviewed.slice(-1) : parentTips;
  const below = reachable(graph, [...lower, ...tipsOf(repo, baseOf(review))]);
  const own = firstParents(graph, tip).filter((id) => !below.has(id));
  const outdated = own.find((id) => parent?.reviewed.includes(id));
  const inserted = own
    .slice(0, outdated ? own.indexOf(outdated) : undefined)
    .flatMap((id) => byTip.get(id) ?? [])
    .filter((it) => it !== name)
    .toReversed();
  const fault = (advice: Sentence) => ({ review: review.id, branch: name, advice, inserted });
  const restack = action("start", name, option("stack"));
  if (inserted.length > 0)
    return fault(
      phrase`${name} now sits on ${inserted.at(-1) ?? ""}, and its change includes that branch's commits; ${restack} leaves them out`,
    );

  if (!parent || !under) return undefined;
  const history = reachable(graph, tipsOf(repo, name));
  // A local branch that only lags behind its rebased self needs no rebase.
  if (lower.some((id) => history.has(id))) return undefined;
  const onto = typedName(
    (!branchTip(repo, under) && remoteBranches(repo, under)[0]) || { name: under, local: null },
  );
  if (outdated)
    return fault(
      `${name} still has earlier commits of ${under}, which would land with it; \`git rebase --update-refs --onto ${onto} ${shortId(outdated)} ${name}\` leaves them out`,
    );
  const parentsOwn = [...reachable(graph, lower, reachable(graph, tipsOf(repo, baseOf(parent))))];
  if (parentsOwn.length === 0 || parentsOwn.some((id) => history.has(id))) return undefined;
  return fault(
    phrase`${name} has none of the commits of ${under}, which its review is based on; rebase it onto ${under}, or if that has left the stack, run ${restack}`,
  );
}

/** The commits below `tip`, the nearest first. */
function firstParents(graph: RecentCommits, tip: string): string[] {
  const line = [tip];
  for (const id of line) {
    const parent = graph.get(id)?.parents[0];
    if (parent && graph.has(parent)) line.push(parent);
  }
  return line.slice(1);
}

function tipsOf(repo: Repository, name: string | null | undefined): string[] {
  return name ? allTips(repo, withoutRemote(repo, name) ?? name) : [];
}

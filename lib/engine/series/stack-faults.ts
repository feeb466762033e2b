// Where the branches of a stack no longer lie as its reviews say. A review's base is never changed by a guess, as
// any backup branch would then take commits out of a review.
import { action, option, phrase, type Sentence } from "../../core/text/phrase.ts";
import { shortId } from "../../core/text/wording.ts";
import { reachable, readRecentCommits } from "../../io/git/recent-commits.ts";
import type { Repository } from "../../io/git/repository.ts";
import type { Summary } from "../catalog/summaries.ts";
import { allTips, defaultBranch, withoutRemote } from "../code/branches.ts";
import { branchOfReview, tipOfReview } from "./parents.ts";
import { branchesByTip } from "./stacked-branches.ts";

/** More commits than any stack has. */
const MOST_COMMITS = 10_000;

export interface StackFault {
  review: string;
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
  const tipsOf = (name: string | null | undefined) =>
    name ? allTips(repo, withoutRemote(repo, name) ?? name) : [];
  const baseOf = ({ source }: Summary) => (source.kind === "branch" ? source.base : undefined);
  const tips = stacked.flatMap((it) => [
    ...tipsOf(branchOfReview(it)),
    ...tipsOf(baseOf(parents.get(it.id) ?? it)),
    ...tipsOf(branchOfReview(parents.get(it.id) ?? it)),
  ]);
  const graph = await readRecentCommits(repo, tips, tipsOf(trunk), MOST_COMMITS);
  const byTip = branchesByTip(repo);

  return stacked.flatMap((review) => {
    const [name, tip, parent] = [
      branchOfReview(review),
      tipOfReview(repo, review),
      parents.get(review.id),
    ];
    if (name === null || tip === null || !graph.has(tip)) return [];
    const under = parent && branchOfReview(parent);
    const parentTips = tipsOf(under);
    // Of a parent whose branch is gone, the last reviewed commit is still below.
    const lower = parent && parentTips.length === 0 ? parent.reviewed.slice(-1) : parentTips;
    const below = reachable(graph, [...lower, ...tipsOf(baseOf(review))]);
    const own: string[] = [];
    for (
      let id = graph.get(tip)?.parents[0];
      id && graph.has(id) && !below.has(id);
      id = graph.get(id)?.parents[0]
    )
      own.push(id);
    const restack = action("start", name, option("stack"));
    const fault = (advice: Sentence, inserted: string[] = []) => ({
      review: review.id,
      advice,
      inserted,
    });

    const outdated = own.findIndex((id) => parent?.reviewed.includes(id));
    const inserted = own
      .slice(0, outdated < 0 ? undefined : outdated)
      .flatMap((id) => byTip.get(id) ?? [])
      .filter((it) => it !== name)
      .toReversed();
    if (inserted.length > 0)
      return fault(
        phrase`${name} now sits on ${inserted.at(-1) ?? ""}, and its change includes that branch's commits; ${restack} leaves them out`,
        inserted,
      );
    if (!parent || !under) return [];
    if (outdated >= 0)
      return fault(
        `${name} still has earlier commits of ${under}, and its change includes them; \`git rebase --update-refs --onto ${under} ${shortId(own[outdated] ?? "")} ${name}\` leaves them out`,
      );
    const parentsOwn = reachable(graph, lower, reachable(graph, tipsOf(baseOf(parent))));
    const history = reachable(graph, [tip]);
    if (parentsOwn.size === 0 || [...parentsOwn].some((id) => history.has(id))) return [];
    return fault(
      phrase`${name} has none of the commits of ${under}, which its review is based on; rebase it onto ${under}, or if that has left the stack, run ${restack}`,
    );
  });
}

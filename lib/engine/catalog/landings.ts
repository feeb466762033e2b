// The commit with which each review landed, also in a clone that never had its commits.
import { compareText, groupBy, unique } from "../../core/collections.ts";
import { pathHash } from "../../core/digest.ts";
import type { Review } from "../../core/review/review.ts";
import type { Outcome } from "../../core/team/past.ts";
import { lineHistory } from "../../io/git/file-history.ts";
import { askGit } from "../../io/git/process.ts";
import { hasCommit, isAncestor } from "../../io/git/history.ts";
import type { Repository } from "../../io/git/repository.ts";
import { Snapshot } from "../../io/git/snapshot.ts";
import { allTips } from "../code/branches.ts";
import { fingerprintOf } from "../code/code.ts";
import { findTarget } from "../gate/policy.ts";
import { findLanded } from "./landed.ts";
import { summariseCurrent, type Summary } from "./summaries.ts";

/** How far back the target's history is read for a version's content. */
const MOST_COMMITS = 5000;

/**
 * By review id: what its `close` recorded, else what its commits show, else what its last version does.
 * @param all the current reviews, if the caller has them. A review may land with one that is stacked on it.
 */
export async function findLandings(
  repo: Repository,
  reviews: readonly Summary[],
  all?: readonly Summary[],
): Promise<Map<string, string>> {
  const recorded = reviews.flatMap(({ id, landedIn }) =>
    landedIn ? [[id, landedIn] as const] : [],
  );
  const others = reviews.filter(({ landedIn }) => !landedIn);
  const current = all ?? (others.length > 0 ? await summariseCurrent(repo, {}) : []);
  const found = await Promise.all([byContent(repo, others), findLanded(repo, others, current)]);
  return new Map([...recorded, ...found[0], ...found[1]]);
}

export function outcomeOf({ id, title, state }: Review, landings: Map<string, string>): Outcome {
  const landedCommit = landings.get(id) ?? null;
  return { review: id, title, outcome: landedCommit ? "landed" : state, landedCommit };
}

/** For reviews whose head this clone lacks: the commit that made exactly the files of their last version. */
async function byContent(
  repo: Repository,
  reviews: readonly Summary[],
): Promise<[string, string][]> {
  const tips = new Set(repo.refs.oids.values());
  const lacking = await Promise.all(
    reviews.map(async (review) => {
      const version = review.last;
      if (!version?.base || !version.head || version.firstPath === undefined) return [];
      const { base, head, uncommitted } = version;
      if (!uncommitted && (tips.has(head) || (await hasCommit(repo, head)))) return [];
      const tree = (await repo.objects.commit(base))?.tree;
      return tree === undefined ? [] : { review, version, base, tree };
    }),
  );
  const target = lacking.flat().length > 0 ? await findTarget(repo) : null;
  const wanted = lacking.flat().filter(({ base }) => base !== target?.tip);
  if (!target || wanted.length === 0) return [];
  const bases = unique(wanted.map(({ base }) => base));
  const oldest =
    bases.length > 1
      ? await askGit(repo, ["merge-base", "--octopus", target.tip, ...bases])
      : (bases[0] ?? null);
  const history = await lineHistory(repo, target.tip, oldest, MOST_COMMITS);
  const commits = [...groupBy(history.toReversed(), ({ commit }) => commit)].map(([oid, all]) => {
    const changes = all.map(({ path, entry }) => ({ path, old: null, new: entry }));
    return { oid, changes: changes.sort((a, b) => compareText(a.path, b.path)) };
  });
  const byFirstPath = groupBy(commits, ({ changes }) => pathHash(changes[0]?.path ?? ""));
  const found: [string, string][] = [];
  for (const { review, version, base, tree } of wanted) {
    for (const { oid, changes } of byFirstPath.get(version.firstPath ?? "") ?? []) {
      const isSame = fingerprintOf(tree, new Snapshot(repo, base), changes) === version.fingerprint;
      if (!isSame || (await isAncestor(repo, oid, base))) continue;
      if (!(await hasGoneOn(repo, review, target.tip))) found.push([review.id, oid]);
      break;
    }
  }
  return found;
}

/** Whether an open review's branch has commits that neither the review nor the target has. */
async function hasGoneOn(repo: Repository, { state, source, reviewed }: Summary, target: string) {
  const tips = state === "open" && source.kind === "branch" ? allTips(repo, source.branch) : [];
  for (const tip of tips)
    if (!reviewed.includes(tip) && !(await isAncestor(repo, tip, target))) return true;
  return false;
}

// A stacked branch that still has the commits of a review below it, after those were squashed or rebased in.
import { unique } from "../../core/collections.ts";
import { type Reason, reason } from "../../core/review/gate.ts";
import { shortId } from "../../core/text/wording.ts";
import { hasCommit, isAncestor } from "../../io/git/history.ts";
import type { Repository } from "../../io/git/repository.ts";
import { findLandings } from "../catalog/landings.ts";
import type { Summary } from "../catalog/summaries.ts";
import { remoteRefs, usualBases } from "../code/branches.ts";
import type { OpenReview } from "../open/open-review.ts";
import { baseOf, branchOfReview, reviewsNamedBelow, tipOfReview } from "./parents.ts";
import type { Stack } from "./stack.ts";

export interface LandedBelow {
  /** The last commits of the reviews that have landed, the nearest first. */
  heads: string[];
  /** What is wrong, and what to run. */
  fault: string;
  cure: string;
}

export async function findLandedBelow(
  { repo, id, code: { head } }: OpenReview,
  { all, members }: Stack,
): Promise<LandedBelow | undefined> {
  const own = all.find((it) => it.id === id);
  if (own?.state !== "open" || head === null) return undefined;
  const below = reviewsNamedBelow(repo, all)(own);
  const landings = await findLandings(repo, below, all);
  const at = below.findIndex((it) => landings.has(it.id));
  const [parent, lowest] = [below[at], below.at(-1)];
  if (!parent || !lowest) return undefined;
  const under = below.slice(at).find((it) => !landings.has(it.id));
  const target = under ? branchOfReview(under) : (baseOf(lowest) ?? usualBases(repo)[0]);
  if (!target) return undefined;
  const onto = await refWith(repo, target, landings.get(parent.id) ?? "");
  const last = await lastCommitIn(repo, parent, head);
  if (!onto || !last || (await isAncestor(repo, last, onto.tip))) return undefined;
  const top = branchOfReview(members.at(-1) ?? own);
  return {
    heads: [last, ...below.slice(at).flatMap(({ reviewed }) => reviewed)],
    fault: `${branchOfReview(parent)} has landed, and this branch still has its commits`,
    cure: `\`git rebase --update-refs --onto ${onto.name} ${shortId(last)} ${top}\` leaves them out`,
  };
}

/** What the policy lacks, with the rebase in place of approvals for parts that have landed. */
export function withRebase(missing: Reason[], { heads, fault }: LandedBelow): Reason[] {
  const isLanded = ({ part }: Reason) => part !== undefined && heads.includes(part.head);
  if (!missing.some(isLanded)) return missing;
  const rebase = reason("unreviewed_commits", `needs a rebase: ${fault}`);
  return [rebase, ...missing.filter((it) => !isLanded(it))];
}

/** The latest of a review's commits that `head` has. */
async function lastCommitIn(repo: Repository, review: Summary, head: string) {
  for (const commit of unique([tipOfReview(repo, review), ...review.reviewed.toReversed()]))
    if (commit && (await hasCommit(repo, commit)) && (await isAncestor(repo, commit, head)))
      return commit;
  return undefined;
}

/** The branch, or its remote one if only that has the commit. */
async function refWith(repo: Repository, name: string, commit: string) {
  if (!(await hasCommit(repo, commit))) return undefined;
  const refs = [`refs/heads/${name}`, `refs/remotes/${name}`, ...remoteRefs(repo, { name })];
  for (const ref of refs) {
    const tip = repo.refs.oids.get(ref);
    if (tip && (await isAncestor(repo, commit, tip)))
      return { name: ref.replace(/^refs\/\w+\//, ""), tip };
  }
  return undefined;
}

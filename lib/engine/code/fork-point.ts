// The base of a stacked branch whose parent branch was rewritten without it.
import { unique } from "../../core/collections.ts";
import { eventsOf } from "../../core/review/fold.ts";
import type { Version } from "../../core/review/review.ts";
import { hasCommit, isAncestor, mergeBase } from "../../io/git/history.ts";
import { pastTips } from "../../io/git/reflog.ts";
import type { Repository } from "../../io/git/repository.ts";
import { latestReviewOf } from "../catalog/load.ts";
import { remoteRefs, usualBases } from "./branches.ts";

/**
 * The earlier tip of `parent` that a branch still sits on, by the parent's versions and reflogs, as with
 * `git merge-base --fork-point`. Undefined where the merge base is right, and wherever the commits in
 * between may be the branch's own, as they would then land unread.
 * @param usual the merge base with the parent's tips
 * @param last the branch's last version
 */
export async function forkPoint(
  repo: Repository,
  { head, usual, last }: { head: string; usual: string; last: Version | undefined },
  { name, tips }: { name: string; tips: readonly string[] },
): Promise<string | undefined> {
  if (tips.every((tip) => tip === usual) || usualBases(repo).includes(name)) return undefined;
  const review = await latestReviewOf(repo, name);
  if (!review) return undefined;
  const refs = [`refs/heads/${name}`, ...remoteRefs(repo, { name })];
  const known = unique([
    ...eventsOf(review.events, "version").flatMap((it) => it.head ?? []),
    ...(await Promise.all(refs.map((ref) => pastTips(repo, ref)))).flat(),
  ]);
  const present = await Promise.all(known.map((it) => hasCommit(repo, it)));
  const fork = await mergeBase(repo, head, ...tips, ...known.filter((_, at) => present[at]));
  if (fork === null || fork === usual || fork === head) return undefined;
  // A parent that was only taken back has handed its last commits up.
  const isRewound = await Promise.all(tips.map((tip) => isAncestor(repo, tip, fork)));
  return isRewound.every(Boolean) || (await hadAsOwn(repo, last, fork)) ? undefined : fork;
}

/** Whether a commit was a part of this version's change. */
async function hadAsOwn(repo: Repository, version: Version | undefined, commit: string) {
  const reaches = async (tip: string | null | undefined) =>
    tip ? (await hasCommit(repo, tip)) && isAncestor(repo, commit, tip) : false;
  return (await reaches(version?.head)) && !(await reaches(version?.base));
}

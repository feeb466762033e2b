import { unique } from "../../core/collections.ts";
import { eventsOf } from "../../core/review/fold.ts";
import type { Review } from "../../core/review/review.ts";
import { cameAfter, hasCommits } from "../../core/review/works.ts";
import { action, phrase, type Sentence } from "../../core/text/phrase.ts";
import { shortId } from "../../core/text/wording.ts";
import { hasCommit, isAncestor, mergeBase } from "../../io/git/history.ts";
import { pastTips } from "../../io/git/reflog.ts";
import type { Repository } from "../../io/git/repository.ts";
import { type Branch, defaultBranch, remoteRefs, tipOf, typedName } from "./branches.ts";

/** Code that a branch has gone on to, and that the commit being read lacks. */
export interface NewerCode {
  commit: string;
  /** Whether the review has it as a version. */
  isRecorded: boolean;
  warning: Sentence;
}

/** Looks for newer code than `commit` on the branch's remote, then among the review's versions. */
export async function findNewerCode(
  repo: Repository,
  branch: Branch,
  commit: string,
  review: Review | null,
): Promise<NewerCode | null> {
  // The default branch goes on with everyone's work, which is no newer form of this one.
  if (branch.name === defaultBranch(repo)?.name) return null;
  const versions = eventsOf(review?.events ?? [], "version").filter(hasCommits);
  const heads = unique(versions.flatMap(({ head }) => head ?? []));
  const isTip = commit === tipOf(repo, branch);
  const here = isTip && branch.local !== null ? `the local branch ${branch.local}` : "this code";
  const lines = `lines are those of ${shortId(commit)}`;
  /** Whether the local branch was at `other` and was moved on from there, as by an amend or a reset. */
  const hasLeft = async (other: string) =>
    isTip &&
    branch.local !== null &&
    (await pastTips(repo, `refs/heads/${branch.local}`)).includes(other);

  for (const ref of remoteRefs(repo, branch)) {
    const theirs = repo.refs.oids.get(ref) ?? commit;
    const shared = await mergeBase(repo, commit, theirs);
    if (shared === theirs || (!isTip && theirs === tipOf(repo, branch))) continue;
    const isBehind = shared === commit || (await pastTips(repo, ref)).includes(commit);
    const isSameBranch = isBehind || branch.remote !== undefined || heads.includes(theirs);
    if (!isSameBranch || (await hasLeft(theirs))) continue;
    const name = ref.slice("refs/remotes/".length);
    const move = shared === commit ? "merge --ff-only" : "reset --keep";
    // Git's own commands would move whichever branch is checked out.
    const isCurrent = branch.local !== null && branch.local === repo.refs.current;
    const cure = isCurrent ? `\`git ${move} ${name}\`` : action("checkout", typedName(branch));
    const how = isBehind && isTip ? phrase`, until you run ${cure}` : "";
    return {
      commit: theirs,
      isRecorded: heads.includes(theirs),
      warning: phrase`there is newer code: ${here} lacks commits that ${name} has, at ${shortId(theirs)}; ${lines}${how}`,
    };
  }

  const latest = heads.at(-1);
  if (latest === undefined || latest === commit || !isTip) return null;
  // A review that is named for another branch may have that one's versions too.
  if (review?.source.kind === "branch" && review.source.branch !== branch.name) return null;
  const follows = (later: string, earlier: string) =>
    versions.some((it) => it.head === later && cameAfter(it, earlier));
  const isEarlier = heads.includes(commit) || follows(latest, commit);
  if (!isEarlier || follows(commit, latest)) return null;
  const isHere = await hasCommit(repo, latest);
  if (isHere && ((await hasLeft(latest)) || (await isAncestor(repo, latest, commit)))) return null;
  // The remote may have been taken back to this commit since.
  for (const ref of isHere ? remoteRefs(repo, branch) : []) {
    const [now, ...before] = await pastTips(repo, ref);
    if (now === commit && before.includes(latest)) return null;
  }
  return {
    commit: latest,
    isRecorded: true,
    warning: `there is newer code: the review has gone on to commit ${shortId(latest)}, which ${here} lacks; ${lines}. \`git fetch\` brings it once it is pushed`,
  };
}

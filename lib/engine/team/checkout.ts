// Takes the work tree to a review's newest code, without dropping anything that only this clone has.
import { ReviewError } from "../../core/error.ts";
import type { Review } from "../../core/review/review.ts";
import { plural, shortId } from "../../core/text/wording.ts";
import { branchTip } from "../../io/git/head.ts";
import { hasCommit, isAncestor } from "../../io/git/history.ts";
import { complaint, gitText, records, tryGit } from "../../io/git/process.ts";
import { pastTips, readReflog } from "../../io/git/reflog.ts";
import type { Repository } from "../../io/git/repository.ts";
import type { StoredReview } from "../../io/store/read.ts";
import { type Branch, remoteBranches, tipOf } from "../code/branches.ts";
import { branchOf } from "../open/choose.ts";
import { matchReview } from "../open/match.ts";
import { readWorkspace } from "../open/workspace.ts";
import { openNewest } from "./newest.ts";

/** Where a checkout goes. */
export interface Destination {
  /** Null to detach HEAD, as no branch has the code. */
  branch: string | null;
  head: string;
  /** The remote-tracking ref that a new branch follows. */
  track?: string;
}

/** @param before the refs from before the fetch */
export async function findDestination(
  repo: Repository,
  before: ReadonlyMap<string, string>,
  stored: StoredReview,
  review: Review,
): Promise<Destination> {
  const usual = await branchOf(repo, review);
  const pushed = await pushedBranch(repo, stored, review, usual);
  const theirs = pushed && tipOf(repo, pushed);
  if (!pushed || !theirs) return withoutRemote(repo, review.id);
  const [branch, track] = [
    usual?.local ?? pushed.name,
    `refs/remotes/${pushed.remote}/${pushed.name}`,
  ];
  const mine = branchTip(repo, branch);
  if (mine === null) return { branch, head: theirs, track };
  if (mine !== theirs && (await isAncestor(repo, mine, theirs))) return { branch, head: theirs };
  const isAhead =
    (await isAncestor(repo, theirs, mine)) ||
    (await pastTips(repo, `refs/heads/${branch}`)).includes(theirs);
  const published = [...(await pastTips(repo, track)), before.get(track) ?? theirs];
  const own = await commitsOnlyHere(repo, { branch, mine, theirs }, published);
  if (own === 0) return { branch, head: theirs };
  if (isAhead) return { branch, head: mine };
  const name = track.slice("refs/remotes/".length);
  throw new ReviewError(
    "invalid_input",
    `${branch} has ${plural(own, "commit")} that ${name} lacks`,
    {
      hint: `nothing was changed; put yours on top with \`git rebase --fork-point ${name} ${branch}\`, or look with \`git switch --detach ${name}\``,
    },
  );
}

/** The remote branch that has the review's work. A namesake may have other work. */
async function pushedBranch(
  repo: Repository,
  stored: StoredReview,
  review: Review,
  usual: Branch | null,
) {
  if (review.source.kind !== "branch") return null;
  const workspace = await readWorkspace(repo, { view: "committed" });
  const isUsual = ({ remote }: Branch) => Number(remote === usual?.remote);
  const all = remoteBranches(repo, review.source.branch).sort((a, b) => isUsual(b) - isUsual(a));
  for (const branch of all) if (await matchReview(workspace, stored, review, branch)) return branch;
  return null;
}

async function withoutRemote(repo: Repository, id: string): Promise<Destination> {
  const { branch, source, code } = await openNewest(repo, id);
  const head = source.kind === "staged" ? null : code.head;
  if (head !== null && (await hasCommit(repo, head)))
    return { branch: branch?.local ?? null, head };
  const what =
    head === null ? "has no commit" : `is at ${shortId(head)}, which no remote's branch has`;
  throw new ReviewError("code_unavailable", `review ${id} ${what}`, {
    hint: "ask its author to commit and push the branch",
  });
}

/** How many commits a move would drop that were made here, or that the remote branch never had. */
async function commitsOnlyHere(
  repo: Repository,
  { branch, mine, theirs }: Record<"branch" | "mine" | "theirs", string>,
  published: readonly string[],
): Promise<number> {
  const moves = await readReflog(repo, `refs/heads/${branch}`);
  const cloned = moves.filter(({ message }) => message.startsWith("clone:")).map((it) => it.commit);
  const made = new Set(
    moves
      .filter(({ message }) => /^(commit|cherry-pick|revert|am)\b/.test(message))
      .map((it) => it.commit),
  );
  const list = async (...args: string[]) =>
    records(await gitText(repo, ["rev-list", "--ignore-missing", ...args, "--"]), "\n");
  const dropped = await list("--cherry-pick", "--right-only", `${theirs}...${mine}`);
  const unpublished = new Set(await list(mine, "--not", theirs, ...published, ...cloned));
  return dropped.filter((commit) => made.has(commit) || unpublished.has(commit)).length;
}

/** Git carries edits along where it can, and refuses where it would overwrite one. */
export async function switchTo(
  repo: Repository,
  { branch, head, track }: Destination,
): Promise<void> {
  const isMoved = branch !== null && branchTip(repo, branch) !== head;
  // Before 2.44, git moves a branch from under another work tree.
  if (isMoved && branch !== repo.refs.current) {
    const format = "--format=%(worktreepath)";
    const path = await gitText(repo, ["for-each-ref", format, `refs/heads/${branch}`]);
    if (path.trim() !== "")
      throw new ReviewError("invalid_input", `${branch} is checked out in ${path}`, {
        hint: "run this there",
      });
  }
  const moved = track
    ? ["--track", `--create=${branch}`, track]
    : ["--no-track", `--force-create=${branch}`, head];
  const where =
    branch === null ? ["--detach", head] : isMoved ? moved : ["--no-guess", "--", branch];
  const { status, stderr } = await tryGit(repo, [
    "switch",
    "-q",
    "--no-overwrite-ignore",
    ...where,
  ]);
  if (status === 0) return;
  const files =
    stderr
      .match(/(?<=^\t).+/gm)
      ?.slice(0, 5)
      .join(", ") ?? "";
  throw new ReviewError("invalid_input", `could not switch: ${complaint(stderr)} ${files}`.trim(), {
    hint: "commit your edits or put them aside with `git stash`, and try again",
  });
}

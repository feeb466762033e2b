import { ReviewError } from "../core/error.ts";
import type { PullRequest } from "../core/forge/model.ts";
import { generations } from "../core/review/ids.ts";
import { option, phrase } from "../core/text/phrase.ts";
import { commonBase, namedTarget } from "../engine/code/base.ts";
import { branchNamed, defaultBranch } from "../engine/code/branches.ts";
import { baseOf, fetchHead, tryFetching } from "../engine/forge/commits.ts";
import { connect, type ForgeOptions, sameRepository } from "../engine/forge/connect.ts";
import { pullRequestBranch, rememberPullRequest } from "../engine/forge/pull-request-of.ts";
import { branchReviewName } from "../engine/open/open.ts";
import { parseSelector } from "../formats/forge/address.ts";
import { branchTip } from "../io/git/head.ts";
import { isAncestor } from "../io/git/history.ts";
import { runGit, tryGit } from "../io/git/process.ts";
import { type Repository, reread, withRepository } from "../io/git/repository.ts";
import { fetchRefs } from "../io/git/transport.ts";
import { catalogOf } from "../io/store/tips.ts";
import { checkArgument, checkOptions, FORGE_OPTIONS } from "./arguments.ts";
import { START_OPTIONS, type Started, type StartOptions, startReview } from "./start.ts";

export interface StartPullRequestOptions extends StartOptions, ForgeOptions {
  pr: string | number;
}

/** Fetches a pull request's head, and starts or continues its review. Nothing is checked out. */
export async function startPullRequest(options: StartPullRequestOptions): Promise<Started> {
  options = checkOptions({ ...START_OPTIONS, ...FORGE_OPTIONS }, options);
  checkArgument("options.pr", FORGE_OPTIONS.pr, options.pr);
  if (options.target !== undefined || options.staged || options.patch) {
    throw new ReviewError(
      "usage",
      phrase`${option("pr")} does not go with a branch, a range, a commit, ${option("staged")} or ${option("patch")}`,
      {
        hint: "leave one of them out",
      },
    );
  }
  const selector = parseSelector(String(options.pr));
  return withRepository(options, async (repo) => {
    const connection = await connect(repo, selector, options);
    const { pullRequest } = connection;
    const missing = await fetchHead(repo, connection);
    if (missing) throw missing;
    await tryFetching(repo, connection, [pullRequest.base.commit]);

    const remote = connection.remote ?? "origin";
    const name = await branchFor(repo, pullRequest);
    const { commit } = pullRequest.head;
    await runGit(repo, ["update-ref", "--no-deref", `refs/remotes/${remote}/${name}`, commit]);
    const { local } = await branchNamed(repo, name);
    if (local !== null && branchTip(repo, local) !== commit)
      options.onWarning?.(
        `${local} is not at the pull request's head; lines are those of ${local}`,
      );
    const started = await startReview({
      ...options,
      target: local === null ? `refs/remotes/${remote}/${name}` : `refs/heads/${local}`,
      base: options.base ?? (await baseFor(repo, pullRequest, remote)),
      title:
        options.title ?? (hasReview(repo, name) ? undefined : (pullRequest.title ?? undefined)),
    });
    await rememberPullRequest(repo, started.review.id, connection);
    return started;
  });
}

function hasReview(repo: Repository, name: string): boolean {
  return (
    generations(branchReviewName({ name, local: null }), catalogOf(repo.refs).tips).ids.length > 0
  );
}

async function isBranchName(repo: Repository, name: string): Promise<boolean> {
  return (
    name !== "HEAD" && (await tryGit(repo, ["check-ref-format", `refs/heads/${name}`])).status === 0
  );
}

/**
 * The name of the branch to review. It is the pull request's own, so that the review is its author's,
 * unless that is a fork's branch, which could be mistaken for one of ours, or a local branch lags and
 * would hide the head.
 */
async function branchFor(repo: Repository, pullRequest: PullRequest): Promise<string> {
  const { head, repository } = pullRequest;
  const standIn = pullRequestBranch(pullRequest);
  const { branch } = head;
  if (branch === null || !sameRepository(head.repository, repository)) return standIn;
  if (hasReview(repo, standIn) || !(await isBranchName(repo, branch))) return standIn;
  const { local } = await branchNamed(repo, branch);
  const tip = local === null ? null : branchTip(repo, local);
  const serves =
    tip === null || hasReview(repo, branch) || (await isAncestor(repo, head.commit, tip));
  return serves ? branch : standIn;
}

/** The base branch if it gives the pull request's own diff here, else the commit that does. */
async function baseFor(
  repo: Repository,
  pullRequest: PullRequest,
  remote: string,
): Promise<string | undefined> {
  const { branch } = pullRequest.base;
  const head = pullRequest.head.commit;
  const wanted = await baseOf(repo, pullRequest, head);
  if (branch === null || !(await isBranchName(repo, branch))) return wanted ?? undefined;
  const serves = async (now: Repository) => {
    const target = await namedTarget(now, branch);
    return (
      target !== null && (wanted === null || (await commonBase(now, head, target.tips)) === wanted)
    );
  };
  if (!(await serves(repo))) {
    await fetchRefs(repo, { remote }, [`+refs/heads/${branch}:refs/remotes/${remote}/${branch}`]);
    if (!(await serves(await reread(repo)))) return wanted ?? undefined;
  }
  const usual = repo.config.get("review.base") ?? defaultBranch(repo)?.name;
  return branch === usual ? undefined : branch;
}

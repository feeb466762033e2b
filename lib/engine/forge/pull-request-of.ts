// Which review goes with which pull request.
import { ReviewError } from "../../core/error.ts";
import type { PullRequest } from "../../core/forge/model.ts";
import { option, phrase } from "../../core/text/phrase.ts";
import { parseSelector, type Selector } from "../../formats/forge/address.ts";
import { writeConfig } from "../../io/git/config.ts";
import { type Repository, withRepository } from "../../io/git/repository.ts";
import { catalogOf } from "../../io/store/tips.ts";
import { localBranch } from "../code/branches.ts";
import { openReview } from "../open/open.ts";
import type { OpenReview } from "../open/open-review.ts";
import { readWorkspace } from "../open/workspace.ts";
import type { ReadOptions } from "../options.ts";
import { connect, type Connection, type ForgeOptions } from "./connect.ts";

const SETTING = "pullrequest";

export interface ReviewAndPullRequest extends Connection {
  open: OpenReview;
  /** What `review` must be for a write to open the same review. */
  choice: string | undefined;
}

/** What a pull request's head is called here, if it cannot go by its own branch's name. */
export const pullRequestBranch = ({ number }: PullRequest) => `pr/${number}`;

export function rememberPullRequest(
  repo: Repository,
  id: string,
  { forge, pullRequest: { repository, number } }: Connection,
): Promise<void> {
  return writeConfig(
    repo,
    "--replace-all",
    `review.${id}.${SETTING}`,
    forge.selectorOf(repository, number),
  );
}

/** Finds the pull request from the review, or the review from the pull request. No lock is held. */
export function withPullRequest<Result>(
  options: ReadOptions & ForgeOptions,
  use: (opened: ReviewAndPullRequest) => Promise<Result>,
): Promise<Result> {
  const selector = options.pr === undefined ? null : parseSelector(String(options.pr));
  return withRepository(options, async (repo) => {
    const named = selector && (await connect(repo, selector, options));
    const choice = options.review ?? (named ? await startedFrom(repo, named) : undefined);
    const open = await openReview(await readWorkspace(repo, { ...options, review: choice }));
    const connection = named ?? (await connect(repo, selectorFor(open), options));
    return use({ ...connection, open, choice });
  });
}

/** The review that `start --pr` made, unless the pull request's own branch is checked out. */
async function startedFrom(
  repo: Repository,
  { forge, pullRequest }: Connection,
): Promise<string | undefined> {
  const { current } = repo.refs;
  const here = current === null ? null : (await localBranch(repo, current)).name;
  if (here !== null && here === pullRequest.head.branch && here !== pullRequest.base.branch)
    return undefined;
  const { tips } = catalogOf(repo.refs);
  const { repository, askedAs, number } = pullRequest;
  const names = [repository, askedAs].map((it) => forge.selectorOf(it, number).toLowerCase());
  return [...repo.config.bySubsection("review", SETTING)].findLast(
    ([id, name]) => tips.has(id) && names.includes(name.toLowerCase()),
  )?.[0];
}

function selectorFor({ repo, id, source, branch }: OpenReview): Selector {
  const remembered = repo.config.get(`review.${id}.${SETTING}`);
  if (remembered !== undefined) return parseSelector(remembered);
  if (source.kind !== "branch") {
    const message = `review ${id} is not of a branch, so it has no pull request of its own`;
    throw new ReviewError("forge_lookup_failed", message, {
      hint: phrase`name one with ${option("pr", "NUMBER|URL")}`,
    });
  }
  // A forge's own program has a fork's branch track the pull request's ref.
  const tracked = branch?.local && repo.config.get(`branch.${branch.local}.merge`);
  const number =
    /^refs\/(?!heads\/)[\w-]+\/(\d+)\/head$/.exec(tracked || "") ??
    /^pr\/(\d+)$/.exec(source.branch);
  return number ? { number: Number(number[1]), address: null } : { branch: source.branch };
}

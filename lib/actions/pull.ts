import { ReviewError } from "../core/error.ts";
import { type ForgeComment, pullRequestView, type Resolution } from "../core/forge/model.ts";
import type { Pulled } from "../core/forge/results.ts";
import { SCHEMA } from "../core/review/view.ts";
import { action, option, phrase } from "../core/text/phrase.ts";
import { baseOf, tryFetching } from "../engine/forge/commits.ts";
import type { ForgeOptions } from "../engine/forge/connect.ts";
import { type ReviewAndPullRequest, withPullRequest } from "../engine/forge/pull-request-of.ts";
import {
  type PullRequestState,
  readDiff,
  readPullRequest,
} from "../engine/forge/pull-request-state.ts";
import { anchorThread, type OldSide } from "../engine/forge/pull/anchors.ts";
import { ThreadPuller } from "../engine/forge/pull/threads.ts";
import {
  commentingReviews,
  takeVerdicts,
  withMembersVerdicts,
} from "../engine/forge/pull/verdicts.ts";
import { ReviewReceipts } from "../engine/forge/receipts.ts";
import { warn, type WriteOptions } from "../engine/options.ts";
import { writeReview } from "../engine/write/write.ts";
import { ForgeError, forgeFailure } from "../io/forge/forge.ts";
import { PostReceipts } from "../io/local/post-receipts.ts";
import { checkOptions, FORGE_OPTIONS, WRITE_OPTIONS } from "./arguments.ts";

export interface PullOptions extends WriteOptions, ForgeOptions {}

/** Brings a pull request's threads, resolutions and verdicts into the review, all or none. */
export async function pullReview(options: PullOptions = {}): Promise<Pulled> {
  options = checkOptions({ ...WRITE_OPTIONS, ...FORGE_OPTIONS }, options);
  return withPullRequest(options, async (opened) => {
    const { forge, pullRequest, open } = opened;
    checkBranch(opened);
    const state = await readPullRequest(opened);
    const resolutions = await readResolutions(state, options);
    const forgeReviews = await withMembersVerdicts(state, options);
    const oldSide = await fetchCode(opened, { ...state, forgeReviews }, options);
    const own = new PostReceipts(open.repo, forge.host, pullRequest);

    // All that needs the network is done by now, as other writers wait for this.
    const writing = { ...options, review: opened.choice };
    const {
      result: added,
      review,
      changed,
    } = await writeReview(writing, { relays: true }, async (transaction) => {
      const { repo, review: before } = transaction.open;
      transaction.heading = { title: pullRequest.title ?? undefined };
      const anchorOf = async ({ position }: ForgeComment) =>
        position ? anchorThread(repo, position, oldSide) : undefined;
      const forgeComments = [
        ...state.forgeComments,
        ...commentingReviews(forgeReviews, before?.events ?? []),
      ];
      const receipts = new ReviewReceipts(opened, state, before, own);
      const puller = new ThreadPuller(transaction, forge.name, receipts);
      await puller.take(forgeComments, resolutions, state.viewer, anchorOf);
      const verdicts = await takeVerdicts(transaction, opened, forgeReviews, receipts);
      for (const { id, thread } of puller.agreed) receipts.shareDecision(id, thread);
      for (const event of receipts.newEvents()) transaction.append(event);
      return { ...puller.counts, verdicts };
    });
    return { schema: SCHEMA, review, pullRequest: pullRequestView(pullRequest), changed, added };
  });
}

/** Refuses to begin a pull request's review on the branch that it is meant to be merged into. */
function checkBranch({ open: { review, branch, code }, pullRequest }: ReviewAndPullRequest): void {
  const { number, base, head } = pullRequest;
  if (review || branch?.name !== base.branch || code.head === head.commit) return;
  throw new ReviewError("review_not_found", `pull request ${number} has no review here yet`, {
    hint: phrase`check out its branch, or run ${action("start", option("pr", `${number}`))}`,
  });
}

async function readResolutions(
  { forgeComments, discussion }: PullRequestState,
  options: PullOptions,
) {
  const none = new Map<string, Resolution>();
  if (!forgeComments.some(({ position, takesReplies }) => position || takesReplies)) return none;
  const resolutions = await discussion.resolutions().catch(forgeFailure);
  if (!(resolutions instanceof ForgeError)) return resolutions;
  warn(options, `cannot tell which threads are resolved: ${resolutions.message}`);
  return none;
}

/** Asks for the commits that were commented on or judged. The pull goes on without them. */
async function fetchCode(
  opened: ReviewAndPullRequest,
  state: PullRequestState,
  options: PullOptions,
): Promise<OldSide> {
  const { forgeComments, forgeReviews } = state;
  const { open, pullRequest } = opened;
  const { head, base } = pullRequest;
  const targets = forgeComments.flatMap(({ position }) => position?.original ?? []);
  const judged = forgeReviews.filter(({ verdict }) => verdict);
  if (targets.length + judged.length === 0) return { base: null, files: [] };
  // One commit that is gone fails a whole fetch, so those that are sure to be there go on their own.
  await tryFetching(open.repo, opened, [head.commit, base.commit]);
  await tryFetching(
    open.repo,
    opened,
    [...targets, ...judged].map(({ commit }) => commit),
  );
  return {
    base: (await baseOf(open.repo, pullRequest, head.commit)) ?? open.code.base,
    files: targets.some(({ side }) => side === "old") ? (await readDiff(state, options)).files : [],
  };
}

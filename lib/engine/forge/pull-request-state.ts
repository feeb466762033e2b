import type { ForgeComment, ForgeDiff, ForgeReview } from "../../core/forge/model.ts";
import { type Discussion, ForgeError, forgeFailure } from "../../io/forge/forge.ts";
import { type RepositoryOptions, warn } from "../options.ts";
import type { Connection } from "./connect.ts";

/** What is on a pull request, and who is looking. */
export interface PullRequestState {
  discussion: Discussion;
  viewer: string | null;
  forgeComments: ForgeComment[];
  forgeReviews: ForgeReview[];
}

export async function readPullRequest({
  forge,
  pullRequest,
}: Connection): Promise<PullRequestState> {
  const discussion = forge.discussion(pullRequest);
  const [viewer, forgeReviews] = await Promise.all([forge.viewer(), discussion.forgeReviews()]);
  // Where the forge could not put our reply under its thread, the marker names that.
  const forgeComments = (await discussion.forgeComments()).map((it) => ({
    ...it,
    parent: it.parent ?? it.marker.thread ?? null,
  }));
  return { discussion, viewer, forgeReviews, forgeComments };
}

/**
 * The pull request's diff, or an empty one if it cannot be read. The forge's answers then tell where a
 * comment can go.
 */
export async function readDiff(
  { discussion }: PullRequestState,
  options: RepositoryOptions,
): Promise<ForgeDiff> {
  const diff = await discussion.diff().catch(forgeFailure);
  if (!(diff instanceof ForgeError)) return diff;
  warn(options, `going on without the pull request's diff: ${diff.message}`);
  return { files: [], complete: false };
}

export function warnUnlessOpen(
  { pullRequest: { number, state } }: Connection,
  options: RepositoryOptions,
): void {
  if (state !== "open") warn(options, `pull request ${number} is already ${state}`);
}

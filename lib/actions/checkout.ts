import * as z from "zod/mini";
import { ObjectId } from "../core/changeset/changeset.ts";
import { ReviewError } from "../core/error.ts";
import { ReviewRevision, SCHEMA } from "../core/review/view.ts";
import { action, phrase } from "../core/text/phrase.ts";
import { shortId } from "../core/text/wording.ts";
import { loadReview } from "../engine/catalog/load.ts";
import { summariseOpen } from "../engine/catalog/summaries.ts";
import { chosenReviewId } from "../engine/open/chosen-id.ts";
import { type RepositoryOptions, warn } from "../engine/options.ts";
import { Clone } from "../engine/sync/clone.ts";
import { receive } from "../engine/sync/receive.ts";
import { followRemotes } from "../engine/sync/renamed-remotes.ts";
import { findDestination, switchTo } from "../engine/team/checkout.ts";
import { tryNewest } from "../engine/team/newest.ts";
import { hasCommit } from "../io/git/history.ts";
import { complaint, tryGit } from "../io/git/process.ts";
import { configuredRemote, pushRemote, upstreamRemote } from "../io/git/remote.ts";
import { reread, type Repository, withRepository } from "../io/git/repository.ts";
import { checkOptions, Flag, REPOSITORY_OPTIONS } from "./arguments.ts";

export interface CheckoutOptions extends RepositoryOptions {
  /** A review's id or a branch. Defaults to the current branch. */
  review?: string | undefined;
}

export const CheckedOut = z.object({
  schema: z.literal(SCHEMA),
  review: ReviewRevision,
  /** Null if HEAD is detached, as no branch has the code. */
  branch: z.nullable(z.string()),
  head: ObjectId,
  /** Where the branch was, if it was moved. */
  movedFrom: z.nullable(ObjectId),
});
export type CheckedOut = z.infer<typeof CheckedOut>;

/** Fetches, and switches to a review's newest code. It sends nothing, and drops no commit or edit. */
export async function checkoutReview(options: CheckoutOptions = {}): Promise<CheckedOut> {
  options = checkOptions({ ...REPOSITORY_OPTIONS, review: z.string() }, options);
  return withRepository(options, async (before) => {
    const repo = await fetchAll(before, options);
    const id = await chosenReviewId(repo, { review: options.review });
    const { stored, review } = await loadReview(repo, id);
    if (!review) {
      const hint = phrase`see ${action("doctor")}`;
      throw new ReviewError("review_not_found", `review ${id} cannot be read`, { hint });
    }
    const destination = await findDestination(repo, before.refs.oids, stored, review);
    await switchTo(repo, destination);
    const { branch, head } = destination;
    const newer = (await tryNewest(await reread(repo), id))?.code.newer;
    if (newer)
      warn(options, `the review has gone on to commit ${shortId(newer)}, which is not pushed`);
    const was = repo.refs.oids.get(`refs/heads/${branch ?? ""}`) ?? head;
    const movedFrom = was === head ? null : was;
    return { schema: SCHEMA, review: { id, revision: review.revision }, branch, head, movedFrom };
  });
}

export interface FetchOptions extends RepositoryOptions {
  /** Fetches only if an open review was last on a commit that this clone lacks. */
  ifLacking?: boolean | undefined;
}

/**
 * Fetches what `checkoutReview` does, and leaves the work tree and the local branches alone.
 * @returns the ids of the open reviews whose last commit has come, and of those that still lack it
 */
export async function fetchCode(options: FetchOptions = {}) {
  options = checkOptions({ ...REPOSITORY_OPTIONS, ifLacking: Flag }, options);
  const lackingIn = async (repo: Repository) => {
    const lacking: string[] = [];
    for (const { id, last } of await summariseOpen(repo, {}))
      if (last?.head && !(await hasCommit(repo, last.head))) lacking.push(id);
    return lacking;
  };
  const before = await withRepository(options, async (repo) => {
    const lacking = await lackingIn(repo);
    if (lacking.length > 0 || !options.ifLacking) await fetchAll(repo, options);
    return lacking;
  });
  const lacking = await withRepository(options, lackingIn);
  return { fetched: before.filter((id) => !lacking.includes(id)), lacking };
}

/** Fetches branches and reviews from the remotes that `sync` asks. One that does not answer is a warning. */
async function fetchAll(repo: Repository, options: RepositoryOptions): Promise<Repository> {
  const { config, refs } = repo;
  const clone = new Clone(repo, false);
  await followRemotes(clone);
  for (const name of new Set([
    pushRemote(config, refs.current),
    upstreamRemote(config, refs.current),
  ])) {
    if (name === undefined) continue;
    // The reviews come first: a fetch of the user's own refspecs may prune what they would keep.
    const received = await receive(clone, configuredRemote(name), options);
    const { status, stderr } = await tryGit(repo, ["fetch", "-q", "--no-prune", "--", name]);
    const failure = "failure" in received ? received.failure : status !== 0 && complaint(stderr);
    if (failure)
      warn(options, `could not fetch from ${name}, so there may be newer code: ${failure}`);
    await clone.reread();
  }
  return clone.repo;
}

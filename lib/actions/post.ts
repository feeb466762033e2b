import { localCommentsOf } from "../core/forge/local-comments.ts";
import { pullRequestView } from "../core/forge/model.ts";
import { planPost } from "../core/forge/plan-post.ts";
import { type Posted, postFailure } from "../core/forge/results.ts";
import type { Review } from "../core/review/review.ts";
import { SCHEMA } from "../core/review/view.ts";
import type { ForgeOptions } from "../engine/forge/connect.ts";
import { placeInHead } from "../engine/forge/post/place-in-head.ts";
import { PostRun } from "../engine/forge/post/run.ts";
import { readPullRequest, Sender } from "../engine/forge/post/send-once.ts";
import { type ReviewAndPullRequest, withPullRequest } from "../engine/forge/pull-request-of.ts";
import { unsentSummary, unsentVerdict, whyOnlyWords } from "../engine/forge/review-body.ts";
import { linkAll } from "../engine/forge/vette-links.ts";
import { stampFor } from "../engine/identity.ts";
import { requireReview } from "../engine/open/open.ts";
import type { WriteOptions } from "../engine/options.ts";
import { checkRevision } from "../engine/write/guards.ts";
import { findIdentity } from "../io/git/identity.ts";
import { PostReceipts } from "../io/local/post-receipts.ts";
import { Callback, checkOptions, Flag, FORGE_OPTIONS, WRITE_OPTIONS } from "./arguments.ts";

export interface PostOptions extends Omit<WriteOptions, "fingerprint">, ForgeOptions {
  /** Gives the plan, and posts nothing. */
  dryRun?: boolean | undefined;
  /** Hears how many steps are taken, of about how many. */
  onProgress?: ((done: number, total: number) => void) | undefined;
}

/**
 * Posts what the pull request lacks of a review, which itself stays as it is. If some of it fails,
 * the rest is posted all the same, and the result has an `error`.
 */
export async function postReview(options: PostOptions = {}): Promise<Posted> {
  options = checkOptions(
    { ...WRITE_OPTIONS, ...FORGE_OPTIONS, dryRun: Flag, onProgress: Callback },
    options,
  );
  return withPullRequest(options, (pair) => {
    const { open, forge, pullRequest } = pair;
    const review = requireReview(open);
    if (options.revision !== undefined) checkRevision(open.stored, options.revision);
    const receipts = new PostReceipts(open.repo, forge.host, pullRequest);
    const run = () => post(pair, review, receipts, options);
    return options.dryRun ? run() : receipts.alone(run);
  });
}

async function post(
  pair: ReviewAndPullRequest,
  review: Review,
  receipts: PostReceipts,
  options: PostOptions,
) {
  const { open, forge, pullRequest } = pair;
  const { dryRun = false, onProgress, onWarning } = options;
  const author = options.author ?? (await findIdentity(open.repo)) ?? { name: "", email: "" };
  const poster = await stampFor(open.repo, { ...options, author });
  const seen = await readPullRequest(pair);
  const { discussion, viewer } = seen;
  const localComments = localCommentsOf(review, forge.name);
  const links = linkAll(
    localComments,
    [...seen.forgeComments, ...seen.forgeReviews],
    receipts,
    viewer,
  );
  const plan = planPost(localComments, links, receipts, forge.name);

  const moving = [...plan.notes, ...plan.replies, ...plan.edits.map((it) => it.local)];
  const notes = new Set([...moving, ...plan.decisions].map(({ note }) => note));
  const head = await placeInHead(pair, review, [...notes]);
  const needsPlaces = plan.notes.some(({ note }) => note.followed);
  if (head.missing && needsPlaces) throw head.missing;
  const diff = needsPlaces ? await discussion.diff() : { files: [], complete: true };

  const own = unsentVerdict(review, poster, head.judged, seen);
  const verdict = own?.state === "standing" ? own : null;
  if (own && !verdict)
    onWarning?.("your verdict is not posted, as it is on another change than the pull request's");
  const reviewBody = { summary: unsentSummary(review, seen), verdict };

  const sender = new Sender(forge, seen);
  if (dryRun && sender.blockedBy) onWarning?.(sender.blockedBy.message);
  const total = moving.length + plan.decisions.length;
  const run = new PostRun({
    discussion,
    sender,
    receipts,
    placed: { head: pullRequest.head.commit, anchors: head.anchors, poster: author },
    links,
    dryRun,
    onProgress: (done) => onProgress?.(done, total),
  });
  await run.send(plan, diff, reviewBody, verdict && whyOnlyWords(verdict, pullRequest, viewer));

  const { steps, cause } = run;
  const failed = steps.filter(({ status }) => status === "failed").length;
  return {
    schema: SCHEMA,
    review: { id: review.id, revision: review.revision },
    pullRequest: pullRequestView(pullRequest),
    dryRun,
    steps,
    unchanged: plan.unchanged,
    ...(cause && { error: postFailure(failed, steps.length, sender.blockedBy ?? cause) }),
  } satisfies Posted;
}

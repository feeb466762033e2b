import { localCommentsOf } from "../core/forge/local-comments.ts";
import { pullRequestView } from "../core/forge/model.ts";
import { planPost } from "../core/forge/plan-post.ts";
import { type Posted, postFailure } from "../core/forge/results.ts";
import type { Review } from "../core/review/review.ts";
import { SCHEMA } from "../core/review/view.ts";
import type { ForgeOptions } from "../engine/forge/connect.ts";
import { Journal } from "../engine/forge/post/journal.ts";
import { placeInHead } from "../engine/forge/post/place-in-head.ts";
import { Composer } from "../engine/forge/post/render.ts";
import { Posting } from "../engine/forge/post/run.ts";
import { Sender, readPullRequest } from "../engine/forge/post/send-once.ts";
import { type ReviewAndPullRequest, withPullRequest } from "../engine/forge/pull-request-of.ts";
import { unsentSummary, unsentVerdict, whyOnlyWords } from "../engine/forge/review-body.ts";
import { linkAll } from "../engine/forge/vette-links.ts";
import { stampFor } from "../engine/identity.ts";
import { requireReview } from "../engine/open/open.ts";
import type { WriteOptions } from "../engine/options.ts";
import { checkRevision } from "../engine/write/write.ts";
import { findIdentity } from "../io/git/identity.ts";
import { PostReceipts } from "../io/local/post-receipts.ts";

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
export function postReview(options: PostOptions = {}): Promise<Posted> {
  return withPullRequest(options, (pair) => {
    const { open, forge, pullRequest } = pair;
    const review = requireReview(open);
    if (options.revision !== undefined) checkRevision(open.stored, options.revision);
    const receipts = new PostReceipts(open.repo.commonDir, forge.host, pullRequest);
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
  const composer = new Composer(author, pullRequest.head.commit, head.anchors);
  const total = moving.length + plan.decisions.length;
  const journal = new Journal(dryRun, (done) => onProgress?.(done, total));
  const posting = new Posting(
    { discussion, sender, composer, receipts },
    journal,
    new Map([...links].map(([id, { forgeComment }]) => [id, forgeComment])),
  );
  const onlyWords = verdict && whyOnlyWords(verdict, pullRequest, viewer);
  await posting.openThreads(plan.notes, diff, reviewBody, onlyWords);
  for (const reply of plan.replies) await posting.reply(reply);
  for (const edit of plan.edits) await posting.edit(edit);
  await posting.decide(plan.decisions);
  for (const held of plan.held) posting.hold(held);

  const { steps, cause } = journal;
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

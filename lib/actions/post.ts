import { ReviewError } from "../core/error.ts";
import { localCommentsOf } from "../core/forge/local-comments.ts";
import { pullRequestView } from "../core/forge/model.ts";
import { planPost } from "../core/forge/plan-post.ts";
import { type Posted, postFailure } from "../core/forge/results.ts";
import type { Review } from "../core/review/review.ts";
import { SCHEMA } from "../core/review/view.ts";
import type { ForgeOptions } from "../engine/forge/connect.ts";
import { placeInHead } from "../engine/forge/post/place-in-head.ts";
import { PostRun } from "../engine/forge/post/run.ts";
import { Sender } from "../engine/forge/post/send-once.ts";
import { type ReviewAndPullRequest, withPullRequest } from "../engine/forge/pull-request-of.ts";
import { readDiff, readPullRequest, warnUnlessOpen } from "../engine/forge/pull-request-state.ts";
import { ReviewReceipts, storeReceipts } from "../engine/forge/receipts.ts";
import { unsentSummary, unsentVerdict, whyOnlyWords } from "../engine/forge/review-body.ts";
import { linkAll } from "../engine/forge/vette-links.ts";
import { stampFor } from "../engine/identity.ts";
import { requireReview } from "../engine/open/open.ts";
import { warn, type WriteOptions } from "../engine/options.ts";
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
 * Posts what the pull request lacks of a review, and records in the review what arrived. If some of it fails,
 * the rest is posted all the same, and the result has an `error`.
 */
export async function postReview(options: PostOptions = {}): Promise<Posted> {
  options = checkOptions(
    { ...WRITE_OPTIONS, ...FORGE_OPTIONS, dryRun: Flag, onProgress: Callback },
    options,
  );
  return withPullRequest(options, (opened) => {
    const { open, forge, pullRequest } = opened;
    const review = requireReview(open);
    if (options.revision !== undefined) checkRevision(open.stored, options.revision);
    warnUnlessOpen(opened, options);
    const own = new PostReceipts(open.repo, forge.host, pullRequest);
    const run = () => post(opened, review, own, options);
    return options.dryRun ? run() : own.alone(run);
  });
}

async function post(
  opened: ReviewAndPullRequest,
  review: Review,
  ownReceipts: PostReceipts,
  options: PostOptions,
) {
  const { open, forge, pullRequest } = opened;
  const { dryRun = false, onProgress } = options;
  const author = options.author ?? (await findIdentity(open.repo)) ?? { name: "", email: "" };
  const poster = await stampFor(open.repo, { ...options, author });
  const state = await readPullRequest(opened);
  const { viewer } = state;
  const receipts = new ReviewReceipts(opened, state, review, ownReceipts);
  const localComments = localCommentsOf(review, forge.name);
  const links = linkAll(
    localComments,
    [...state.forgeComments, ...state.forgeReviews],
    receipts,
    viewer,
  );
  const plan = planPost(localComments, links, receipts, forge.name);

  const moving = [...plan.notes, ...plan.replies, ...plan.edits.map((it) => it.local)];
  const notes = new Set([...moving, ...plan.decisions].map(({ note }) => note));
  const head = await placeInHead(opened, review, [...notes]);
  // A reply needs the note's place too, where it can only be a new comment on the same line.
  const placing =
    forge.abilities.replies === "nowhere" ? [...notes] : plan.notes.map(({ note }) => note);
  const needsPlaces = placing.some(({ followed }) => followed);
  if (head.missing && needsPlaces) throw head.missing;
  const diff = needsPlaces ? await readDiff(state, options) : { files: [], complete: true };

  const own = unsentVerdict(open, poster, head.judged, state);
  const verdict = own?.state === "standing" ? own : null;
  if (own && !verdict)
    warn(options, "your verdict is not posted, as it is on another change than the pull request's");

  const sender = new Sender(forge, state);
  if (dryRun && sender.blockedBy) warn(options, sender.blockedBy.message);
  const total = moving.length + plan.decisions.length;
  const { abilities } = forge;
  const run = new PostRun({
    state,
    sender,
    receipts,
    placed: {
      commit: pullRequest.head.commit,
      diff,
      abilities,
      anchors: head.anchors,
      poster: author,
    },
    forgeComments: new Map([...links].map(([id, link]) => [id, link.forgeComment])),
    dryRun,
    onProgress: (done) => onProgress?.(done, total),
  });
  receipts.adopt(localComments, links);
  await run.send(plan, {
    summary: unsentSummary(review, state),
    verdict,
    onlyWords: verdict && whyOnlyWords(verdict, opened, viewer),
  });
  await sender.removeDoubles(options);

  const events = dryRun ? [] : receipts.newEvents();
  const revision =
    events.length === 0
      ? review.revision
      : await storeReceipts(open, review, poster, events).catch((error: unknown) => {
          if (!(error instanceof ReviewError)) throw error;
          warn(options, `the next post will record in the review what arrived: ${error.message}`);
          return review.revision;
        });

  const { steps, cause } = run;
  const failed = steps.filter(({ status }) => status === "failed").length;
  return {
    schema: SCHEMA,
    review: { id: review.id, revision },
    pullRequest: pullRequestView(pullRequest),
    dryRun,
    steps,
    unchanged: plan.unchanged,
    ...(cause && { error: postFailure(failed, steps.length, sender.blockedBy ?? cause) }),
  } satisfies Posted;
}

import { sayingsOf } from "../core/forge/local-comments.ts";
import { pullRequestView } from "../core/forge/model.ts";
import { fillOutbox } from "../core/forge/plan-post.ts";
import { type Posted, postFailure } from "../core/forge/results.ts";
import type { Review } from "../core/review/review.ts";
import { SCHEMA } from "../core/review/view.ts";
import type { ForgeOptions } from "../engine/forge/connect.ts";
import { Journal } from "../engine/forge/post/journal.ts";
import { layOverHead } from "../engine/forge/post/place-in-head.ts";
import { Composer } from "../engine/forge/post/render.ts";
import { Posting } from "../engine/forge/post/run.ts";
import { Courier, survey } from "../engine/forge/post/send-once.ts";
import { type Pair, withPair } from "../engine/forge/pull-request-of.ts";
import { unsentSummary, unsentVerdict, whyOnlyWords } from "../engine/forge/review-body.ts";
import { linkAll } from "../engine/forge/vette-links.ts";
import { stampFor } from "../engine/identity.ts";
import { requireReview } from "../engine/open/open.ts";
import type { WriteOptions } from "../engine/options.ts";
import { checkRevision } from "../engine/write/write.ts";
import { findIdentity } from "../io/git/identity.ts";
import { Ledger } from "../io/local/post-receipts.ts";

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
  return withPair(options, (pair) => {
    const { open, forge, pullRequest } = pair;
    const review = requireReview(open);
    if (options.revision !== undefined) checkRevision(open.stored, options.revision);
    const ledger = new Ledger(open.repo.commonDir, forge.host, pullRequest);
    const run = () => post(pair, review, ledger, options);
    return options.dryRun ? run() : ledger.alone(run);
  });
}

async function post(pair: Pair, review: Review, ledger: Ledger, options: PostOptions) {
  const { open, forge, pullRequest } = pair;
  const { dryRun = false, onProgress, onWarning } = options;
  const author = options.author ?? (await findIdentity(open.repo)) ?? { name: "", email: "" };
  const poster = await stampFor(open.repo, { ...options, author });
  const seen = await survey(pair);
  const { discussion, viewer } = seen;
  const sayings = sayingsOf(review, forge.name);
  const links = linkAll(sayings, [...seen.remarks, ...seen.submissions], ledger, viewer);
  const outbox = fillOutbox(sayings, links, ledger, forge.name);

  const moving = [...outbox.notes, ...outbox.replies, ...outbox.edits.map((it) => it.saying)];
  const notes = new Set([...moving, ...outbox.decisions].map(({ note }) => note));
  const head = await layOverHead(pair, review, [...notes]);
  const needsPlaces = outbox.notes.some(({ note }) => note.followed);
  if (head.gap && needsPlaces) throw head.gap;
  const diff = needsPlaces ? await discussion.diff() : { files: [], complete: true };

  const own = unsentVerdict(review, poster, head.judged, seen);
  const verdict = own?.state === "standing" ? own : null;
  if (own && !verdict)
    onWarning?.("your verdict is not posted, as it is on another change than the pull request's");
  const cover = { summary: unsentSummary(review, seen), verdict };

  const courier = new Courier(forge, seen);
  if (dryRun && courier.obstacle) onWarning?.(courier.obstacle.message);
  const composer = new Composer(author, pullRequest.head.commit, head.anchors);
  const total = moving.length + outbox.decisions.length;
  const journal = new Journal(dryRun, (done) => onProgress?.(done, total));
  const posting = new Posting(
    { discussion, courier, composer, ledger },
    journal,
    new Map([...links].map(([id, { remark }]) => [id, remark])),
  );
  const onlyWords = verdict && whyOnlyWords(verdict, pullRequest, viewer);
  await posting.openThreads(outbox.notes, diff, cover, onlyWords);
  for (const reply of outbox.replies) await posting.reply(reply);
  for (const edit of outbox.edits) await posting.edit(edit);
  await posting.decide(outbox.decisions);
  for (const held of outbox.held) posting.hold(held);

  const { steps, cause } = journal;
  const failed = steps.filter(({ status }) => status === "failed").length;
  return {
    schema: SCHEMA,
    review: { id: review.id, revision: review.revision },
    pullRequest: pullRequestView(pullRequest),
    dryRun,
    steps,
    unchanged: outbox.unchanged,
    ...(cause && { error: postFailure(failed, steps.length, courier.obstacle ?? cause) }),
  } satisfies Posted;
}

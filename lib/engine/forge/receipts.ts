// What is known to have arrived on a pull request. A receipt is written to this clone's own file at once,
// and joins the review when the post ends, so that other clones learn of it.
import type { Link, Receipt, Receipts } from "../../core/forge/links.ts";
import type { LocalComment } from "../../core/forge/local-comments.ts";
import type { EventOf, NewEvent, Stamp } from "../../core/review/event.ts";
import { eventsOf } from "../../core/review/fold.ts";
import { serverOf } from "../../core/review/pulled-copies.ts";
import type { Review } from "../../core/review/review.ts";
import type { PostReceipts } from "../../io/local/post-receipts.ts";
import { readStoredReview } from "../../io/store/read.ts";
import { tipMessage } from "../catalog/tip-message.ts";
import type { OpenReview } from "../open/open-review.ts";
import { storeChanges } from "../write/store.ts";
import { Transaction } from "../write/transaction.ts";
import type { Connection } from "./connect.ts";
import type { PullRequestState } from "./pull-request-state.ts";

/** How many receipts of a kind go in one event, which keeps it well within the limit of a line. */
const RECEIPTS_PER_EVENT = 1000;

type Stored = EventOf<"receipt">;

const keyOf = ({ id, forgeComment, version }: Stored["comments"][number]) =>
  `${id} ${forgeComment} ${version}`;

export class ReviewReceipts implements Receipts {
  readonly localComments = new Map<string, Receipt>();
  readonly decisions = new Set<string>();
  readonly #connection: Connection;
  readonly #own: PostReceipts;
  /** The keys of the comments, and the ids of the decisions, that the review has or is about to get. */
  readonly #shared = new Set<string>();
  readonly #unshared: Pick<Stored, "comments" | "decisions"> = { comments: [], decisions: [] };
  /** Our verdicts that the viewer has posted. */
  readonly #verdicts: Stored["comments"];

  constructor(
    connection: Connection,
    state: PullRequestState,
    review: Review | null,
    own: PostReceipts,
  ) {
    this.#connection = connection;
    this.#own = own;
    // A receipt is for this pull request if its comment is there, whatever the repository was called then.
    const listed = new Set([...state.forgeComments, ...state.forgeReviews].map(({ id }) => id));
    for (const { pullRequest, comments, decisions } of eventsOf(review?.events ?? [], "receipt")) {
      if (serverOf(pullRequest) !== serverOf(connection.pullRequest.url)) continue;
      for (const comment of comments.filter(({ forgeComment }) => listed.has(forgeComment))) {
        this.localComments.set(comment.id, { ...comment, version: comment.version, isOwn: false });
        this.#shared.add(keyOf(comment));
      }
      for (const { id } of decisions.filter(({ thread }) => listed.has(thread))) {
        this.decisions.add(id);
        this.#shared.add(id);
      }
    }
    const verdicts = new Set(eventsOf(review?.events ?? [], "verdict").map(({ id }) => id));
    this.#verdicts = state.forgeReviews.flatMap(({ id, login, marker: { verdict = "" } }) =>
      login !== null && login === state.viewer && verdicts.has(verdict)
        ? { id: verdict, forgeComment: id }
        : [],
    );
    for (const id of own.decisions) this.decisions.add(id);
    for (const [id, receipt] of own.localComments) {
      const shared = this.localComments.get(id);
      const isNewer =
        listed.has(receipt.forgeComment) && !this.#shared.has(keyOf({ id, ...receipt }));
      const latest = shared && !isNewer ? shared : receipt;
      this.localComments.set(id, {
        ...latest,
        isOwn: latest.forgeComment === receipt.forgeComment,
      });
    }
  }

  recordComment(id: string, forgeComment: string, version: string): void {
    this.#own.recordComment(id, forgeComment, version);
    this.#shareComment({ id, forgeComment, version });
  }

  /** Records a verdict or a decision in words, which has no wordings to tell apart. */
  recordStatement(id: string, forgeComment: string): void {
    this.#shareComment({ id, forgeComment });
  }

  /** @param thread the id of the first forge comment of the decision's thread */
  recordDecision(id: string, thread: string): void {
    this.#own.recordDecision(id);
    this.shareDecision(id, thread);
  }

  shareDecision(id: string, thread: string): void {
    if (!this.#shared.has(id)) this.#unshared.decisions.push({ id, thread });
    this.#shared.add(id);
  }

  /** Shares what an earlier post left unshared: one that was killed, or one of an earlier release. */
  adopt(localComments: ReadonlyMap<string, LocalComment>, links: ReadonlyMap<string, Link>): void {
    for (const verdict of this.#verdicts) this.#shareComment(verdict);
    for (const [id, { forgeComment, version, mine }] of links) {
      const local = localComments.get(id);
      if (mine && version !== undefined)
        this.#shareComment({ id, forgeComment: forgeComment.id, version });
      for (const event of local?.note.id === id ? local.note.events : [])
        if (this.#own.decisions.has(event.id)) this.shareDecision(event.id, forgeComment.id);
    }
  }

  /** The events that give the review the receipts that it lacks. */
  newEvents(): NewEvent[] {
    const { forge, pullRequest } = this.#connection;
    const { comments, decisions } = this.#unshared;
    const length = Math.ceil(Math.max(comments.length, decisions.length) / RECEIPTS_PER_EVENT);
    return Array.from({ length }, (_, at) => {
      const part = [at * RECEIPTS_PER_EVENT, (at + 1) * RECEIPTS_PER_EVENT];
      return {
        type: "receipt",
        forge: forge.name,
        pullRequest: pullRequest.url,
        comments: comments.slice(...part),
        decisions: decisions.slice(...part),
      };
    });
  }

  #shareComment(comment: Stored["comments"][number]): void {
    if (!this.#shared.has(keyOf(comment))) this.#unshared.comments.push(comment);
    this.#shared.add(keyOf(comment));
  }
}

/** Adds receipts to a review as it is by now, and records no version of its code. Gives its new revision. */
export function storeReceipts(
  open: OpenReview,
  review: Review,
  stamp: Stamp,
  events: readonly NewEvent[],
): Promise<number> {
  const { id, code } = open;
  const { source } = review;
  return storeChanges(open.repo, async (repo) => {
    const stored = await readStoredReview(repo, id);
    // It was deleted meanwhile.
    if (stored.entries.length === 0) return { result: review.revision };
    const transaction = new Transaction({ ...open, repo, stored, source }, stamp, null);
    for (const event of events) transaction.append(event);
    const { entries } = transaction;
    const message = tipMessage(id, "receipt", source, code.head === code.base ? null : code.head);
    return {
      result: stored.entries.length + entries.length,
      additions: [{ stored, author: stamp.author, message, entries, blobs: [] }],
    };
  });
}

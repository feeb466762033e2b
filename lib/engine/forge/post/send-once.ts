import type { ForgeComment, ForgePlace, ForgeReview } from "../../../core/forge/model.ts";
import { levelOf, rejection, type Route } from "../../../core/forge/route.ts";
import { type BodyParts, readBody, writeBody } from "../../../formats/forge/body.ts";
import {
  type NewForgeReview,
  type Discussion,
  type Forge,
  ForgeError,
  forgeFailure,
  isForgeFailure,
  pendingReview,
} from "../../../io/forge/forge.ts";
import type { Connection } from "../connect.ts";

const ATTEMPTS = 3;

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
  return { discussion, viewer, forgeReviews, forgeComments: await discussion.forgeComments() };
}

/** Writes to a pull request so that nothing arrives twice, whatever becomes of an answer. */
export class Sender {
  /** What keeps anything more from being posted. */
  blockedBy: ForgeError | null;
  readonly #forge: Forge;
  readonly #discussion: Discussion;
  /** The ids of the forge comments that were there before, or that this run has sent. */
  readonly #known: Set<string>;

  constructor(forge: Forge, { discussion, viewer, forgeComments, forgeReviews }: PullRequestState) {
    this.#forge = forge;
    this.#discussion = discussion;
    this.#known = new Set([...forgeComments, ...forgeReviews].map(({ id }) => id));
    const isBlocked = forgeReviews.some(
      ({ state, login }) => state === "pending" && login === (viewer ?? login),
    );
    this.blockedBy = isBlocked ? pendingReview() : null;
  }

  /** The body to send. That its text had to be cut is added to `reasons`. */
  body(parts: BodyParts, reasons: string[]): string {
    const { bodyLimit } = this.#forge;
    const { content, cut } = writeBody(parts, bodyLimit);
    const reason = `the text was cut to the limit of ${bodyLimit} bytes`;
    if (cut && !reasons.includes(reason)) reasons.push(reason);
    return content;
  }

  /**
   * Posts at the first of the route's spots that is taken, else as a general comment. Only a refusal
   * leads on to the next, and is added to the route's reasons.
   */
  async deliver(route: Route, parts: (spot: ForgePlace | null) => BodyParts) {
    for (const spot of route.spots) {
      const forgeComment = await this.offer(spot, this.body(parts(spot), route.reasons));
      if (!(forgeComment instanceof ForgeError)) return { forgeComment, spot };
      route.reasons.push(rejection(levelOf(spot), forgeComment.message));
    }
    return {
      forgeComment: await this.#comment(null, this.body(parts(null), route.reasons)),
      spot: null,
    };
  }

  /** Tries one place. Gives the new comment, or the forge's refusal of that place. */
  offer(spot: ForgePlace, body: string): Promise<ForgeComment | ForgeError> {
    return this.#comment(spot, body).catch((error: unknown) => {
      if (isForgeFailure(error, "refused")) return error;
      throw error;
    });
  }

  /** Replies in a thread. A general comment has none, so its reply is another general comment. */
  reply(first: ForgeComment, body: string): Promise<ForgeComment> {
    if (!first.position) return this.#comment(null, body);
    const discussion = this.#discussion;
    return this.#once(
      body,
      () => discussion.reply(first, body),
      () => discussion.forgeComments(),
    );
  }

  submit(batch: NewForgeReview): Promise<ForgeReview> {
    const discussion = this.#discussion;
    return this.#once(
      batch.body,
      () => discussion.submit(batch),
      () => discussion.forgeReviews(),
    );
  }

  /**
   * Finds the comments that a submitted review made of these bodies, as the forge's answer does not name
   * them.
   */
  async arrivals(bodies: readonly string[]): Promise<(ForgeComment | undefined)[]> {
    const forgeComments = await this.#look(() => this.#discussion.forgeComments());
    return bodies.map((body) => this.#claim(forgeComments, body));
  }

  /** Makes a change that does no harm if it is made twice. */
  async change(write: (discussion: Discussion) => Promise<void>): Promise<void> {
    if (this.blockedBy) throw this.blockedBy;
    for (let attempt = 1; ; attempt++) {
      try {
        return await write(this.#discussion);
      } catch (error) {
        if (!isForgeFailure(error, "uncertain") || attempt === ATTEMPTS) throw error;
        await this.#forge.settle();
      }
    }
  }

  #comment(spot: ForgePlace | null, body: string): Promise<ForgeComment> {
    const discussion = this.#discussion;
    return this.#once(
      body,
      () => discussion.comment(spot, body),
      () => discussion.forgeComments(),
    );
  }

  /**
   * Makes a write exactly once. One without a clear answer is repeated only when a list shows that it did
   * not arrive.
   */
  async #once<Made extends ForgeComment>(
    body: string,
    write: () => Promise<Made>,
    list: () => Promise<Made[]>,
  ): Promise<Made> {
    if (this.blockedBy) throw this.blockedBy;
    for (let attempt = 1; ; attempt++) {
      const made = await write().catch(forgeFailure);
      if (!(made instanceof ForgeError)) {
        this.#known.add(made.id);
        return made;
      }
      if (made.kind === "blocked") this.blockedBy = made;
      if (made.kind !== "uncertain") throw made;
      await this.#forge.settle();
      const arrived = this.#claim(await this.#look(list), body);
      if (arrived) return arrived;
      if (attempt === ATTEMPTS) throw made;
    }
  }

  async #look<Made>(list: () => Promise<Made[]>): Promise<Made[]> {
    const found = await list().catch(forgeFailure);
    if (!(found instanceof ForgeError)) return found;
    const message = `cannot tell what has arrived: ${found.message}`;
    this.blockedBy = new ForgeError(
      "blocked",
      true,
      message,
      "post again later; nothing will be repeated",
    );
    throw this.blockedBy;
  }

  #claim<Made extends ForgeComment>(
    forgeComments: readonly Made[],
    body: string,
  ): Made | undefined {
    const marker = JSON.stringify(readBody(body).marker);
    const found = forgeComments.find(
      (it) => !this.#known.has(it.id) && JSON.stringify(it.marker) === marker,
    );
    if (found) this.#known.add(found.id);
    return found;
  }
}

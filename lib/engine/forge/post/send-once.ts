import { groupBy } from "../../../core/collections.ts";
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
import { type RepositoryOptions, warn } from "../../options.ts";
import type { PullRequestState } from "../pull-request-state.ts";

const ATTEMPTS = 3;
/** How often a batch is looked for before it is sent again. A forge can take long to save many comments. */
const LOOKS_FOR_BATCH = 3;

const markerOf = (body: string) => JSON.stringify(readBody(body).marker);

/** Writes to a pull request so that nothing arrives twice, whatever becomes of an answer. */
export class Sender {
  /** What keeps anything more from being posted. */
  blockedBy: ForgeError | null;
  readonly #forge: Forge;
  readonly #discussion: Discussion;
  /** The ids of the forge comments that were there before, or that this run has sent. */
  readonly #known: Set<string>;
  /** The markers of the comments that were sent more than once. */
  readonly #repeated = new Set<string>();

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
    const { bodyLimit } = this.#forge.abilities;
    const { content, cut } = writeBody(parts, bodyLimit);
    const reason = `the text was cut to the limit of ${bodyLimit} bytes`;
    if (cut && !reasons.includes(reason)) reasons.push(reason);
    return content;
  }

  /**
   * Posts at the first of the route's targets that is taken, else as a general comment. Only a refusal
   * leads on to the next, and is added to the route's reasons.
   */
  async deliver(route: Route, parts: (target: ForgePlace | null) => BodyParts) {
    for (const target of route.targets) {
      const forgeComment = await this.offer(target, this.body(parts(target), route.reasons));
      if (!(forgeComment instanceof ForgeError)) return { forgeComment, target };
      route.reasons.push(rejection(levelOf(target), forgeComment.message));
    }
    return {
      forgeComment: await this.#comment(null, this.body(parts(null), route.reasons)),
      target: null,
    };
  }

  /** Tries one place. Gives the new comment, or the forge's refusal of that place. */
  offer(target: ForgePlace, body: string): Promise<ForgeComment | ForgeError> {
    return this.#comment(target, body).catch((error: unknown) => {
      if (isForgeFailure(error, "refused")) return error;
      throw error;
    });
  }

  reply(first: ForgeComment, body: string): Promise<ForgeComment> {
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
      batch.comments.map(({ body }) => body),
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

  /** Deletes our comments that the forge saved after all, when we had given them up and sent them again. */
  async removeDoubles(options: RepositoryOptions): Promise<void> {
    const failure = this.#repeated.size > 0 && (await this.#removeDoubles().catch(forgeFailure));
    if (failure)
      warn(options, `a comment that was sent again may be there twice: ${failure.message}`);
  }

  async #removeDoubles(): Promise<void> {
    await this.#forge.settle();
    const sent = (await this.#discussion.forgeComments()).filter(({ marker }) =>
      this.#repeated.has(JSON.stringify(marker)),
    );
    for (const copies of groupBy(sent, ({ login, marker }) =>
      JSON.stringify([login, marker]),
    ).values()) {
      const extra = copies.filter(({ id }) => !this.#known.has(id));
      for (const double of extra.length < copies.length ? extra : [])
        await this.#discussion.remove(double);
    }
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

  #comment(target: ForgePlace | null, body: string): Promise<ForgeComment> {
    const discussion = this.#discussion;
    return this.#once(
      body,
      () => discussion.comment(target, body),
      () => discussion.forgeComments(),
    );
  }

  /**
   * Makes a write exactly once. One without a clear answer is repeated only when a list shows that it did
   * not arrive.
   * @param batched the bodies of the comments that go with it
   */
  async #once<Made extends ForgeComment>(
    body: string,
    write: () => Promise<Made>,
    list: () => Promise<Made[]>,
    batched: readonly string[] = [],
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
      for (let look = 0; look < (batched.length > 1 ? LOOKS_FOR_BATCH : 1); look++) {
        await this.#forge.settle(look);
        const arrived = this.#claim(await this.#look(list), body);
        if (arrived) return arrived;
      }
      if (attempt === ATTEMPTS) throw made;
      for (const it of [body, ...batched]) this.#repeated.add(markerOf(it));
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
    const marker = markerOf(body);
    const found = forgeComments.find(
      (it) => !this.#known.has(it.id) && JSON.stringify(it.marker) === marker,
    );
    if (found) this.#known.add(found.id);
    return found;
  }
}

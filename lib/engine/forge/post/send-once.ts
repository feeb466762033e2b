import type { Remark, Spot, Submission } from "../../../core/forge/model.ts";
import { levelOf, rejection, type Route } from "../../../core/forge/route.ts";
import { type BodyParts, readBody, writeBody } from "../../../formats/forge/body.ts";
import {
  type Batch,
  type Discussion,
  type Forge,
  ForgeError,
  forgeFailure,
  isTrouble,
  pendingReview,
} from "../../../io/forge/forge.ts";
import type { Connection } from "../connect.ts";

const ATTEMPTS = 3;

/** What is on a pull request, and who is looking. */
export interface Survey {
  discussion: Discussion;
  viewer: string | null;
  remarks: Remark[];
  submissions: Submission[];
}

export async function survey({ forge, pullRequest }: Connection): Promise<Survey> {
  const discussion = forge.discussion(pullRequest);
  const [viewer, submissions] = await Promise.all([forge.viewer(), discussion.submissions()]);
  return { discussion, viewer, submissions, remarks: await discussion.remarks() };
}

/** Writes to a pull request so that nothing arrives twice, whatever becomes of an answer. */
export class Courier {
  /** What keeps anything more from being posted. */
  obstacle: ForgeError | null;
  readonly #forge: Forge;
  readonly #discussion: Discussion;
  /** The remarks that are accounted for. */
  readonly #known: Set<string>;

  constructor(forge: Forge, { discussion, viewer, remarks, submissions }: Survey) {
    this.#forge = forge;
    this.#discussion = discussion;
    this.#known = new Set([...remarks, ...submissions].map(({ id }) => id));
    const isBlocked = submissions.some(
      ({ state, login }) => state === "pending" && login === (viewer ?? login),
    );
    this.obstacle = isBlocked ? pendingReview() : null;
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
  async deliver(route: Route, parts: (spot: Spot | null) => BodyParts) {
    for (const spot of route.spots) {
      const remark = await this.offer(spot, this.body(parts(spot), route.reasons));
      if (!(remark instanceof ForgeError)) return { remark, spot };
      route.reasons.push(rejection(levelOf(spot), remark.message));
    }
    return { remark: await this.#comment(null, this.body(parts(null), route.reasons)), spot: null };
  }

  /** The new remark, or the forge's refusal of that spot. */
  offer(spot: Spot, body: string): Promise<Remark | ForgeError> {
    return this.#comment(spot, body).catch((error: unknown) => {
      if (isTrouble(error, "refused")) return error;
      throw error;
    });
  }

  /** A general comment has no thread, so its reply is another general comment. */
  reply(first: Remark, body: string): Promise<Remark> {
    if (!first.position) return this.#comment(null, body);
    const discussion = this.#discussion;
    return this.#once(
      body,
      () => discussion.reply(first, body),
      () => discussion.remarks(),
    );
  }

  submit(batch: Batch): Promise<Submission> {
    const discussion = this.#discussion;
    return this.#once(
      batch.body,
      () => discussion.submit(batch),
      () => discussion.submissions(),
    );
  }

  /** The remarks that a batch made of its bodies, which its answer does not name. */
  async arrivals(bodies: readonly string[]): Promise<(Remark | undefined)[]> {
    const remarks = await this.#look(() => this.#discussion.remarks());
    return bodies.map((body) => this.#claim(remarks, body));
  }

  /** Makes a change that does no harm if it is made twice. */
  async change(write: (discussion: Discussion) => Promise<void>): Promise<void> {
    if (this.obstacle) throw this.obstacle;
    for (let attempt = 1; ; attempt++) {
      try {
        return await write(this.#discussion);
      } catch (error) {
        if (!isTrouble(error, "uncertain") || attempt === ATTEMPTS) throw error;
        await this.#forge.settle();
      }
    }
  }

  #comment(spot: Spot | null, body: string): Promise<Remark> {
    const discussion = this.#discussion;
    return this.#once(
      body,
      () => discussion.comment(spot, body),
      () => discussion.remarks(),
    );
  }

  /** A write without a clear answer is repeated only when a list shows that it did not arrive. */
  async #once<Made extends Remark>(
    body: string,
    write: () => Promise<Made>,
    list: () => Promise<Made[]>,
  ): Promise<Made> {
    if (this.obstacle) throw this.obstacle;
    for (let attempt = 1; ; attempt++) {
      const made = await write().catch(forgeFailure);
      if (!(made instanceof ForgeError)) {
        this.#known.add(made.id);
        return made;
      }
      if (made.trouble === "blocked") this.obstacle = made;
      if (made.trouble !== "uncertain") throw made;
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
    this.obstacle = new ForgeError(
      "blocked",
      true,
      message,
      "post again later; nothing will be repeated",
    );
    throw this.obstacle;
  }

  #claim<Made extends Remark>(remarks: readonly Made[], body: string): Made | undefined {
    const marker = JSON.stringify(readBody(body).marker);
    const found = remarks.find(
      (it) => !this.#known.has(it.id) && JSON.stringify(it.marker) === marker,
    );
    if (found) this.#known.add(found.id);
    return found;
  }
}

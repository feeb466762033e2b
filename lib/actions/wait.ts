import * as z from "zod/mini";
import { ReviewError } from "../core/error.ts";
import { Author, type Entry, Id, Provenance } from "../core/review/event.ts";
import { Review } from "../core/review/review.ts";
import { entriesSince } from "../core/review/since.ts";
import { isPerson } from "../core/review/speaker.ts";
import { ReviewRevision, SCHEMA } from "../core/review/view.ts";
import { asShown } from "../core/review/withdrawal.ts";
import { action, option, phrase } from "../core/text/phrase.ts";
import { type Loaded, loadReview } from "../engine/catalog/load.ts";
import { openReview } from "../engine/open/open.ts";
import { readWorkspace } from "../engine/open/workspace.ts";
import type { ReadOptions } from "../engine/options.ts";
import { ContextTooLarge } from "../formats/context/budget.ts";
import { mostThatFit, printedBytes } from "../formats/text/json-line.ts";
import { type Repository, withRepository } from "../io/git/repository.ts";
import { ownEventsAt } from "../io/store/own-history.ts";
import { watchReviews } from "../io/store/watch.ts";
import { Amount, checkArgument, checkOptions, Count, READ_OPTIONS } from "./arguments.ts";
import { loggedEvent } from "./log.ts";

/** The longest delay of a timer. One that is set for longer fires at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export interface WaitOptions extends ReadOptions {
  /** Sleeps through everything but a person's verdict. */
  for?: "verdict" | undefined;
  /** In seconds. Without it, the wait has no end. */
  timeout?: number | undefined;
  /** Leaves out the events that do not fit in this many bytes of JSON, and counts them. */
  maxBytes?: number | undefined;
  signal?: AbortSignal | undefined;
}

export const Waited = z.object({
  schema: z.literal(SCHEMA),
  review: z.extend(ReviewRevision, { state: Review.shape.state }),
  /** As `log` has them. Each type has further fields of its own. */
  events: z.array(
    z.looseObject({
      id: Id,
      type: z.string(),
      at: z.string(),
      author: Author,
      provenance: Provenance,
      note: z.optional(Id),
      body: z.optional(z.string()),
    }),
  ),
  omitted: z.int().check(z.describe("How many further events did not fit in the budget.")),
});
export type Waited = z.infer<typeof Waited>;

/** Returns once the review is past `revision`, with the events that took it there. Null is the revision that
 * it has now. */
export async function waitForReview(
  revision: number | null,
  options: WaitOptions = {},
): Promise<Waited> {
  checkArgument("revision", z.nullable(Count), revision);
  options = checkOptions(
    {
      ...READ_OPTIONS,
      for: z.enum(["verdict"]),
      timeout: Amount,
      maxBytes: Amount,
      signal: z.instanceof(AbortSignal),
    },
    options,
  );
  const { timeout, signal } = options;
  let wake = () => {};
  let expired = false;
  const rouse = () => wake();
  const expire = () => ((expired = true), wake());
  const stop = await watchReviews(options, rouse);
  const timer =
    timeout === undefined
      ? undefined
      : setTimeout(expire, Math.min(timeout * 1000, LONGEST_TIMER_MS));
  signal?.addEventListener("abort", rouse);
  try {
    for (const look = follow(revision, options); ;) {
      if (signal?.aborted) throw new ReviewError("cancelled", "the wait was cancelled");
      const last = expired;
      const woken = new Promise<void>((resolve) => (wake = resolve));
      const news = await withRepository(options, look);
      if (news) return withinBytes(news, options.maxBytes);
      if (last) throw timedOut(revision, options);
      await woken;
    }
  } finally {
    signal?.removeEventListener("abort", rouse);
    clearTimeout(timer);
    stop();
  }
}

/** Looks at the review again and again. It stays the same one though it closes, or the user switches branch. */
function follow(given: number | null, options: WaitOptions) {
  let revision = given;
  let { review: name } = options;
  let id: string | undefined;
  let seen: string[] = [];
  const find = async (repo: Repository): Promise<Loaded> => {
    const workspace = await readWorkspace(repo, { ...options, review: name });
    // Revision 0 is that of the review to come, not of one that was closed.
    const open = await openReview(workspace, { starts: !revision });
    name ??= open.branch?.local ?? undefined;
    id = open.review?.id;
    return open;
  };
  return async (repo: Repository): Promise<Waited | null> => {
    const { stored, review } = await (id === undefined ? find(repo) : loadReview(repo, id));
    if (!review && id !== undefined) {
      throw new ReviewError("review_not_found", `review ${id} was deleted`, {
        hint: phrase`${action("list", option("all"))} shows the reviews`,
      });
    }
    revision ??= review?.revision ?? 0;
    if (!review || review.revision <= revision) {
      seen = stored.entries.map((entry) => entry.id);
      return null;
    }
    const written = seen.length < revision ? await ownEventsAt(repo, stored, revision) : [];
    const events = entriesSince(
      asShown(stored.entries, review),
      revision,
      new Set([...seen, ...written]),
    );
    const isVerdict = ({ event }: Entry) => event?.type === "verdict" && isPerson(event);
    if (options.for === "verdict" && !events.some(isVerdict)) return null;
    // What was waited for comes first, so that no budget leaves it out.
    if (options.for) events.sort((a, b) => Number(isVerdict(b)) - Number(isVerdict(a)));
    return {
      schema: SCHEMA,
      review: { id: review.id, revision: review.revision, state: review.state },
      events: events.flatMap(({ event }) => (event ? loggedEvent(review.id, event) : [])),
      omitted: 0,
    };
  };
}

function withinBytes(news: Waited, maxBytes: number | undefined): Waited {
  if (maxBytes === undefined) return news;
  const { events } = news;
  const first = (count: number) => ({
    ...news,
    events: events.slice(0, count),
    omitted: events.length - count,
  });
  const needed = printedBytes(first(0));
  if (needed > maxBytes)
    throw new ContextTooLarge("the answer", needed, phrase`raise ${option("maxBytes")}`);
  return first(mostThatFit(events.length, maxBytes, first));
}

function timedOut(revision: number | null, options: WaitOptions): ReviewError {
  const past = revision === null ? "did not change" : `did not get past revision ${revision}`;
  return new ReviewError(
    "timeout",
    `${options.for ? "no person gave a verdict" : `the review ${past}`} in ${options.timeout} s`,
    { hint: phrase`wait again; what others write arrives only with a fetch or ${action("sync")}` },
  );
}

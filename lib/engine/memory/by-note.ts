import { unique } from "../../core/collections.ts";
import { ReviewError } from "../../core/error.ts";
import { option, phrase } from "../../core/text/phrase.ts";
import { withRepository } from "../../io/git/repository.ts";
import type { ReadOptions } from "../options.ts";

/** As with git's objects, a shorter start of an id is too easily a slip to reach into another review. */
const NOTE_ID = /^[0-9a-f]{4,32}$/i;

/** Runs an action on the chosen review. If none was named and that lacks the notes, on the one that has them. */
export async function inReviewOf<Options extends ReadOptions, Result>(
  names: readonly string[],
  options: Options,
  run: (options: Options) => Promise<Result>,
): Promise<Result> {
  try {
    return await run(options);
  } catch (error) {
    const isMissing = error instanceof ReviewError && /^(note|review)_not_found$/.test(error.code);
    const prefixes = names.filter((name) => NOTE_ID.test(name)).map((name) => name.toLowerCase());
    if (!isMissing || options.review !== undefined || prefixes.length === 0) throw error;
    const { indexThreads } = await import("./thread-index.ts");
    const index = await withRepository(options, (repo) => indexThreads(repo, {}));
    const holders = prefixes.map((prefix) =>
      index.filter(({ ids }) => ids.some((id) => id.startsWith(prefix))).map(({ id }) => id),
    );
    if (holders.some(({ length }) => length === 0)) throw error;
    const reviews = unique(holders.flat()).sort();
    if (reviews.length === 1) return run({ ...options, review: reviews[0] });
    throw new ReviewError("note_not_found", `that names notes of ${reviews.length} reviews`, {
      hint: phrase`choose with ${option("review")} among ${reviews.slice(0, 5).join(", ")}`,
    });
  }
}

import * as z from "zod/mini";
import { ReviewError } from "../core/error.ts";
import { SCHEMA } from "../core/review/view.ts";
import { PastThreads } from "../core/team/past.ts";
import { option, phrase } from "../core/text/phrase.ts";
import type { IndexOptions } from "../engine/catalog/index-reviews.ts";
import { howToGetReviews } from "../engine/catalog/load.ts";
import { findMatches, placeMatches, type Query } from "../engine/memory/search.ts";
import { readWorkspace } from "../engine/open/workspace.ts";
import { fromRoot } from "../engine/typed-path.ts";
import { withRepository } from "../io/git/repository.ts";
import {
  checkArgument,
  checkOptions,
  Count,
  FILTER_OPTIONS,
  Flag,
  INDEX_OPTIONS,
} from "./arguments.ts";

export interface SearchOptions extends IndexOptions, Omit<Query, "text"> {
  /** Takes `path` from the repository's root, not from `cwd`. */
  fromRoot?: boolean | undefined;
  /** How many matches to pass over, and the most to give. Finding each one's place is what takes time. */
  offset?: number | undefined;
  limit?: number | undefined;
}

export const Searched = z.extend(PastThreads, {
  /** How many threads match, whatever the limit. */
  total: z.int(),
});
export type Searched = z.infer<typeof Searched>;

/** The threads of all reviews in which someone said `text`, whatever its case. */
export async function searchThreads(text: string, options: SearchOptions = {}): Promise<Searched> {
  checkArgument("text", z.string(), text);
  const own = { by: z.string(), path: z.string(), fromRoot: Flag, offset: Count, limit: Count };
  options = checkOptions({ ...INDEX_OPTIONS, ...FILTER_OPTIONS, ...own }, options);
  const { by, path: typed, status, severity, offset = 0, limit = Infinity } = options;
  if (text.trim() === "" && (by ?? typed ?? status ?? severity) === undefined) {
    throw new ReviewError("usage", "there is nothing to search for", {
      hint: phrase`give a text, ${option("by")}, ${option("path")} or ${option("status")}`,
    });
  }
  return withRepository(options, async (repo) => {
    const origin = options.fromRoot ? { ...repo, prefix: "" } : repo;
    const path = typed === undefined ? undefined : fromRoot(origin, typed);
    const today = await (await readWorkspace(repo, options)).checkout();
    const matches = await findMatches(repo, today, { text, by, path, status, severity }, options);
    const notes = await placeMatches(repo, today, matches.slice(offset, offset + limit));
    return { schema: SCHEMA, notes, total: matches.length, ...howToGetReviews(repo) };
  });
}

import { existsSync } from "node:fs";
import { resolve } from "node:path";
import * as z from "zod/mini";
import { excerptOf } from "../core/changeset/content.ts";
import { ReviewError } from "../core/error.ts";
import { SCHEMA } from "../core/review/view.ts";
import type { PastThreads } from "../core/team/past.ts";
import { action, option, phrase } from "../core/text/phrase.ts";
import type { IndexOptions } from "../engine/catalog/index-reviews.ts";
import { howToGetReviews } from "../engine/catalog/load.ts";
import { overlaps, threadsOnFile } from "../engine/memory/blame.ts";
import { readWorkspace } from "../engine/open/workspace.ts";
import { fromRoot } from "../engine/typed-path.ts";
import { parseLocation } from "../formats/text/location.ts";
import { withRepository } from "../io/git/repository.ts";
import { checkArgument, checkOptions, Flag, INDEX_OPTIONS } from "./arguments.ts";

export interface BlameOptions extends IndexOptions {
  /** Takes the path from the repository's root, not from `cwd`. */
  fromRoot?: boolean | undefined;
}

/** The threads of all reviews that are about a file on disk, or its lines: `PATH[:LINE[-END]]`. */
export async function blameThreads(
  location: string,
  options: BlameOptions = {},
): Promise<PastThreads> {
  checkArgument("location", z.string(), location);
  options = checkOptions({ ...INDEX_OPTIONS, fromRoot: Flag }, options);
  return withRepository(options, async (repo) => {
    const prefix = options.fromRoot ? "" : repo.prefix;
    const typed = parseLocation(location, (path) => existsSync(resolve(repo.cwd, prefix, path)));
    const path = fromRoot({ ...repo, prefix }, typed.path);
    const { start, end = start } = typed;
    const today = await (await readWorkspace(repo, options)).checkout();
    const content = (await today.read([path])).get(path);
    if (!content) {
      throw new ReviewError("location_not_found", `there is no file '${typed.path}'`, {
        hint: phrase`${action("search", option("path", typed.path))} finds the threads on a folder, or on a file that is gone`,
      });
    }
    if (start && end && !excerptOf(content, start, end)) {
      throw new ReviewError("location_not_found", `${path} has no line ${end}`, {
        hint: "leave out the line for the threads on the whole file",
      });
    }
    const { notes, unplaced } = await threadsOnFile(repo, today, path, options);
    const wanted = notes.filter(
      ({ anchor }) => !start || !end || overlaps(anchor?.current, start, end),
    );
    return { schema: SCHEMA, notes: wanted, unplaced, ...howToGetReviews(repo) };
  });
}

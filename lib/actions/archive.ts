import * as z from "zod/mini";
import { ReviewError } from "../core/error.ts";
import { SCHEMA } from "../core/review/view.ts";
import { type Planned, Skipped } from "../engine/archive/plan.ts";
import { ArchiveRun, type ArchiveRunOptions } from "../engine/archive/run.ts";
import { Clone } from "../engine/sync/clone.ts";
import { chooseRemote } from "../io/git/remote.ts";
import { withRepository } from "../io/git/repository.ts";
import { countWriters } from "../io/store/tips.ts";
import { Callback, checkOptions, Flag, REPOSITORY_OPTIONS } from "./arguments.ts";

const DAY_MS = 24 * 60 * 60 * 1000;

export interface ArchiveOptions extends ArchiveRunOptions {
  /** Only reviews that have had no event for this many days. */
  olderThan?: number | undefined;
  /** A remote's name or address. Defaults to where the current branch is pushed. */
  remote?: string | undefined;
  /** Says what would be archived, and moves no ref here or there. */
  dryRun?: boolean | undefined;
  /** Asked with what would be archived, if that is anything, before it is. */
  confirm?: ((planned: Archived) => Promise<boolean>) | undefined;
}

export const Archived = z.object({
  schema: z.literal(SCHEMA),
  /** Null in a repository without remotes, whose own refs are archived. */
  remote: z.nullable(z.string()),
  dryRun: z.boolean(),
  reviews: z.array(z.object({ id: z.string() })),
  /** How many refs they had there, one for each writer of each. */
  refs: z.int(),
  skipped: z.array(Skipped),
});
export type Archived = z.infer<typeof Archived>;

/** Folds the closed and landed reviews that a remote has into one ref, there and here. They are read as before. */
export async function archiveReviews(options: ArchiveOptions = {}): Promise<Archived> {
  options = checkOptions(
    {
      ...REPOSITORY_OPTIONS,
      olderThan: z.number().check(z.minimum(0)),
      remote: z.string(),
      dryRun: Flag,
      verify: Flag,
      confirm: Callback,
      onProgress: Callback,
    },
    options,
  );
  const { olderThan = 0, dryRun = false, confirm } = options;
  return withRepository(options, async (repo) => {
    const isAlone = options.remote === undefined && repo.config.remotes.length === 0;
    const remote = isAlone ? null : chooseRemote(repo, options.remote);
    const until = olderThan > 0 ? Date.now() - olderThan * DAY_MS : Infinity;
    const run = new ArchiveRun(new Clone(repo, dryRun), remote, until, options);
    const { reviews, skipped } = await run.plan();
    const resultOf = (archived: Planned[]): Archived => ({
      schema: SCHEMA,
      remote: remote?.name ?? null,
      dryRun,
      reviews: archived.map(({ id }) => ({ id })),
      refs: archived.reduce((sum, { tips }) => sum + countWriters(tips), 0),
      skipped,
    });
    if (dryRun || reviews.length === 0) return resultOf(reviews);
    if (confirm && !(await confirm(resultOf(reviews))))
      throw new ReviewError("cancelled", "nothing was archived");
    return resultOf(await run.carryOut(reviews));
  });
}

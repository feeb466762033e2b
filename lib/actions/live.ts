import { LiveReview } from "../engine/live-review.ts";
import type { WriteOptions } from "../engine/options.ts";
import { withRepository } from "../io/git/repository.ts";
import { checkOptions, WRITE_OPTIONS } from "./arguments.ts";

/** Opens a repository for many actions in a row. Fails at once outside one. The caller closes it. */
export async function openLiveReview(options: WriteOptions = {}): Promise<LiveReview> {
  const live = new LiveReview(checkOptions(WRITE_OPTIONS, options));
  await withRepository(live.options, () => Promise.resolve());
  return live;
}

import type { IndexOptions } from "../../../../engine/catalog/index-reviews.ts";
import type { Console } from "../../console.ts";

/** Runs an action over all reviews, with a count on the terminal while it fills a cache. */
export async function withIndexOptions<Result>(
  { progress, actionOptions }: Console,
  run: (options: IndexOptions) => Promise<Result>,
): Promise<Result> {
  let shown = "";
  const onProgress = (done: number, total: number) => {
    if (done % 50 === 0) progress?.(`${(shown = `Reading reviews: ${done} of ${total}`)}\r`);
  };
  try {
    return await run({ ...actionOptions, onProgress });
  } finally {
    if (shown) progress?.(`${" ".repeat(shown.length)}\r`);
  }
}

import type { IndexOptions } from "../catalog/index-reviews.ts";

/** A step with fewer reviews is over before anyone could read a count. */
const COUNTED_FROM = 100;

/** Counts the reviews of one step as git counts objects: one line, drawn again for each percent. */
export function counter(
  title: string,
  { onProgress }: { onProgress?: ((text: string) => void) | undefined },
): IndexOptions["onProgress"] {
  if (!onProgress) return undefined;
  let shown = -1;
  return (done, total) => {
    const percent = Math.floor((100 * done) / total);
    if (total < COUNTED_FROM || percent === shown) return;
    shown = percent;
    onProgress(`${title}: ${percent}% (${done}/${total})${done === total ? ", done.\n" : "\r"}`);
  };
}

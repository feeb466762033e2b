import { neighbour } from "../outline.ts";
import type { Line } from "../text.ts";
import type { Trace } from "../trace.ts";

/** How far a copied block is followed from a line, to find a part of the original that stayed: about a paragraph. */
const REACH = 8;

/**
 * Whether `line` has the text of `old` only as part of a new copy of the code around it: the lines beside
 * it are the old ones too, but those are accounted for elsewhere. The original is then the one to follow.
 */
export function isInNewCopy(trace: Trace, old: Line, line: Line): boolean {
  return [-1, 1].some((step) => {
    for (let far = 1; far <= REACH; far++) {
      const [before, after] = [neighbour(old, step * far), neighbour(line, step * far)];
      if (!before || !after || before.key !== after.key) return false;
      const link = trace.links.get(before);
      if (!link) continue;
      const isInFile = link.first.file.path === before.file.path;
      return link.first !== after && isInFile && trace.isDistinct(before);
    }
    return false;
  });
}

import { neighbour } from "../outline.ts";
import type { Line } from "../text.ts";
import type { Trace } from "../trace.ts";

/** How far a copied block is followed from a line, to find a part of the original that stayed: about a paragraph. */
const REACH = 8;
/** The most twins of a line that are compared with it, so that repetitive text is not quadratic. */
const MOST_TWINS = 16;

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

/** Whether `line` has the text of another old line, and more of that line's neighbours than of those of `old`. */
export function isCopyOfTwin(old: Line, line: Line): boolean {
  const shared = (it: Line) => sameBeside(it, line, -1) + sameBeside(it, line, 1);
  const twins = old.file.withKey(line.key).slice(0, MOST_TWINS);
  return twins.some((twin) => twin !== old && shared(twin) > shared(old));
}

/** How many lines in a row above (-1) or below (1) two lines are the same. */
function sameBeside(a: Line, b: Line, step: 1 | -1): number {
  for (let same = 0; same < REACH; same++) {
    const [left, right] = [neighbour(a, step * (same + 1)), neighbour(b, step * (same + 1))];
    if (!left || left.key !== right?.key) return same;
  }
  return REACH;
}

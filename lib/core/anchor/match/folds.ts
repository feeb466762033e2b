import { indentOf } from "../outline.ts";
import { keptShare } from "../similarity.ts";
import { beside, type Line, saysSomething } from "../text.ts";
import { type Hunk, spanOf, type Trace } from "../trace.ts";

/** The share of a line that must live on in the unfolded block, or in the folded line: clearly most. */
const KEPT_SHARE = 0.6;
/** The most lines of an unfolded block. A longer one was never one line. */
const MOST_LINES = 30;
/** The most pairs of old and new lines in a hunk. In a larger one, blocks that open and close alike are common. */
const MOST_PAIRS = 400;

/** Step 4: a line that was unfolded into an indented block, or such a block folded into a line, edits and all. */
export function matchFolds(trace: Trace, hunk: Hunk): void {
  const [lost, free] = [hunk.old.filter(trace.isLost), hunk.new.filter(trace.isFree)];
  if (lost.length * free.length > MOST_PAIRS) return;
  for (const old of lost) {
    const block = blockFor(old, free, lost, trace.isFree);
    const [first, last] = [block[0], block.at(-1)];
    const score = first ? keptShare(old.text, block.map(({ text }) => text).join("\n")) : 0;
    if (first && last && score >= KEPT_SHARE) trace.link(old, { first, last }, "similarity", score);
  }
  for (const line of free.filter(trace.isFree)) {
    const block = blockFor(line, lost, free, trace.isLost);
    const shares = block.map((old) => keptShare(old.text, line.text));
    if (!shares.slice(1, -1).some((share) => share >= KEPT_SHARE)) continue;
    block.forEach((old, at) => {
      if ((shares[at] ?? 0) >= KEPT_SHARE) trace.link(old, spanOf(line), "similarity", shares[at]);
    });
  }
}

/** The one block among `lines` that opens as only `whole` among `peers` starts, and closes as it ends. */
function blockFor(
  whole: Line,
  lines: readonly Line[],
  peers: readonly Line[],
  isOpen: (line: Line) => boolean,
): Line[] {
  const [opening, ...ties] = lines.filter(
    (line) => saysSomething(line) && whole.key.startsWith(line.key),
  );
  if (!opening || ties.length > 0 || !isOpen(opening) || opening.key === whole.key) return [];
  if (peers.some((peer) => peer !== whole && peer.key.startsWith(opening.key))) return [];
  const body = beside(
    opening,
    1,
    (line) => isOpen(line) && indentOf(line) > indentOf(opening),
    MOST_LINES,
  );
  const closing = opening.file.lines[opening.at + body.length + 1];
  const isClosed =
    closing &&
    body.length > 0 &&
    isOpen(closing) &&
    closing.key !== "" &&
    whole.key.endsWith(closing.key);
  return isClosed ? [opening, ...body, closing] : [];
}

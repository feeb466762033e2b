// Works out where a box was opened from where it is now. The editor moves it along with each edit, and tells
// its lines only as it is sent.

/** An edit of the lines `first` to `last`, from 0, whose new text has `breaks` line ends. */
export interface LineMove {
  first: number;
  last: number;
  breaks: number;
  /** False if the box may not have been on the screen, and so may have stayed behind. */
  isSeen: boolean;
}

/**
 * The line that a box was on before these edits. Null if it could have been any of several: a reload from disk
 * is one edit from the first difference to the last, which sweeps all between them to its end.
 */
export function lineBefore(moves: readonly LineMove[], line: number): number | null {
  let [low, high] = [line, line];
  for (const { first, last, breaks, isSeen } of moves.toReversed()) {
    const back = (at: number, inside: number) =>
      at < first ? at : at > first + breaks ? at - first - breaks + last : inside;
    const [from, to] = [back(low, first), back(high, last)];
    [low, high] = isSeen ? [from, to] : [Math.min(low, from), Math.max(high, to)];
  }
  return low === high ? low : null;
}

import { once } from "../../memoize.ts";
import { namesOf } from "../names.ts";
import { piecesOf } from "../similarity.ts";
import type { Line } from "../text.ts";

/** How many of a line's rarest marks it is looked up by. An edit seldom removes them all. */
const MARKS_TRIED = 3;
/** The most lines that share a useful mark. A commoner one points nowhere, and would make the search quadratic. */
const MOST_OCCURRENCES = 24;
/** The most lines that are indexed. Among more, some pair is alike by chance. */
const MOST_LINES = 20_000;

/** Indexes `lines`, and finds those that may be like a line: with its text, its frame or a rare word of it. */
export function lookAlikesAmong(lines: readonly Line[]): (wanted: Line) => Line[] {
  if (lines.length > MOST_LINES) return () => [];
  const index = once(() => {
    const byMark = new Map<string, Line[]>();
    for (const line of lines)
      for (const mark of marksOf(line)) if (!byMark.get(mark)?.push(line)) byMark.set(mark, [line]);
    return byMark;
  });
  return (wanted) =>
    marksOf(wanted)
      .map((mark) => index().get(mark) ?? [])
      .filter(({ length }) => length > 0 && length <= MOST_OCCURRENCES)
      .sort((a, b) => a.length - b.length)
      .slice(0, MARKS_TRIED)
      .flat();
}

/** What a line is looked up by: its letters, its frame and each of its words. */
function marksOf(line: Line): string[] {
  return [`=${line.letters}`, `~${namesOf(line).frame}`, ...new Set(piecesOf(line).words)];
}

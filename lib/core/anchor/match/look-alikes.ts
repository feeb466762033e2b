import { once } from "../../memoize.ts";
import { namesOf } from "../names.ts";
import { piecesOf } from "../similarity.ts";
import { type Line, perLine } from "../text.ts";

/** The most lines that share a useful mark. A commoner one points nowhere, and would make the search quadratic. */
const MOST_OCCURRENCES = 24;
/** How many lines are found for one. Each is then compared in full, and the right one ranks near the top. */
const MOST_FOUND = 4;
/** The most lines that are indexed. Among more, some pair is alike by chance. */
const MOST_LINES = 20_000;

/** Indexes `lines`, and finds the few that share most with a line. A long or rare mark counts for more. */
export function lookAlikesAmong(lines: readonly Line[]): (wanted: Line) => Line[] {
  if (lines.length > MOST_LINES) return () => [];
  const index = once(() => {
    const byMark = new Map<string, Line[]>();
    for (const line of lines)
      for (const mark of marksOf(line)) if (!byMark.get(mark)?.push(line)) byMark.set(mark, [line]);
    return byMark;
  });
  return (wanted) => {
    const votes = new Map<Line, number>();
    for (const mark of marksOf(wanted)) {
      const sharing = index().get(mark) ?? [];
      if (sharing.length > MOST_OCCURRENCES) continue;
      for (const line of sharing)
        votes.set(line, (votes.get(line) ?? 0) + mark.length / sharing.length);
    }
    const ranked = [...votes].sort((a, b) => b[1] - a[1]);
    // Of lines that share just as much none is left out, or the others would seem to have no rival.
    const least = ranked[MOST_FOUND - 1]?.[1] ?? 0;
    return ranked.filter(([, vote]) => vote >= least).map(([line]) => line);
  };
}

/** What a line is looked up by: its letters, its frame and each of its words. */
const marksOf = perLine((line): string[] => [
  `=${line.letters}`,
  `~${namesOf(line).frame}`,
  ...new Set(piecesOf(line).words),
]);

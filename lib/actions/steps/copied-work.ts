import { changeId } from "../../core/changeset/change-id.ts";
import { groupBy } from "../../core/collections.ts";
import { patchesOfRanges, pathsOfRanges, type Range } from "../../io/git/range-diffs.ts";
import type { RecentCommits } from "../../io/git/recent-commits.ts";
import type { Repository } from "../../io/git/repository.ts";
import { exactFiles } from "./change-ids.ts";

/** Commits that are not in the history of `tip`, whose change may be there all the same. */
export interface Search {
  tip: string;
  works: { id: string; head: string; commits: ReadonlySet<string> }[];
}

/** Commits of the tip's line of first parents, where position 0 is the tip. */
interface Run {
  range: Range;
  /** The position of the commit that it starts from. */
  from: number;
}

/**
 * The ids of the works that were squashed into one commit of the tip's line, or rebased into a run of
 * them. Paths are cheap to compare, so only what touches the same paths is compared by content.
 */
export async function findCopied(
  repo: Repository,
  graph: RecentCommits,
  searches: readonly Search[],
): Promise<string[]> {
  const outlines = searches.map((search) => outline(graph, search));
  const paths = await pathsOfRanges(
    repo,
    outlines.flatMap(({ steps, works }) => [
      ...steps,
      ...works.flatMap((it) => [it.whole, it.last]),
    ]),
  );
  const suspects = outlines.flatMap(({ steps, works, run }) => {
    const positions = groupBy(steps.keys(), (at) => paths(steps[at] as Range));
    // A squash touches the paths of the whole work, and a rebase ends with those of its last commit.
    const shapes = works.flatMap((work) => [
      { work, length: 1, touched: paths(work.whole) },
      ...(work.length > 1 ? [{ work, length: work.length, touched: paths(work.last) }] : []),
    ]);
    const alike = groupBy(shapes, ({ length, touched }) => `${length} ${touched}`).values();
    return [...alike].flatMap((group) => {
      const [{ length, touched }] = group as [(typeof group)[number]];
      const ends = (touched && positions.get(touched)) || [];
      const runs = ends.filter((at) => at + length <= steps.length).map((at) => run(at, length));
      return runs.length > 0 ? { works: group.map(({ work }) => work), runs } : [];
    });
  });
  const patches = await patchesOfRanges(
    repo,
    suspects.flatMap(({ works, runs }) => [
      ...works.map((it) => it.whole),
      ...runs.map((it) => it.range),
    ]),
  );
  const idOf = (range: Range) => changeId(exactFiles(patches(range)));
  return suspects.flatMap(({ works, runs }) => {
    const byChange = groupBy(runs, ({ range }) => idOf(range));
    return works
      .filter(({ whole, fork }) => byChange.get(idOf(whole))?.some(({ from }) => from <= fork))
      .map(({ id }) => id);
  });
}

/** Each work with the position where it forks from the line, and the line's commits since the earliest. */
function outline(graph: RecentCommits, { tip, works }: Search) {
  const line: string[] = [];
  for (let it = graph.get(tip); it; it = graph.get(it.parents[0] ?? "")) line.push(it.oid);
  const positions = new Map(line.map((oid, at) => [oid, at]));
  const range = (from = "", to = ""): Range => [
    graph.get(from)?.tree ?? "",
    graph.get(to)?.tree ?? "",
  ];
  const run = (at: number, length: number): Run => ({
    range: range(line[at + length], line[at]),
    from: at + length,
  });
  const forked = works.flatMap(({ id, head, commits }) => {
    const parents = [...commits].flatMap((oid) => graph.get(oid)?.parents ?? []);
    const fork = Math.min(...parents.flatMap((oid) => positions.get(oid) ?? []));
    const [whole, last] = [range(line[fork], head), range(graph.get(head)?.parents[0], head)];
    const isKnown = !whole.includes("") && !last.includes("");
    return isKnown && fork > 0 ? { id, whole, last, length: commits.size, fork } : [];
  });
  const earliest = forked.reduce((most, { fork }) => Math.max(most, fork), 0);
  const steps = line.slice(0, earliest).map((_, at) => run(at, 1).range);
  return { steps, works: forked, run };
}

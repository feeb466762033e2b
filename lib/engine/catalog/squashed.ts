import { changeId } from "../../core/changeset/change-id.ts";
import { groupBy } from "../../core/collections.ts";
import { outlinesOfRanges, patchesOfRanges, type Range } from "../../io/git/range-diffs.ts";
import type { RecentCommits } from "../../io/git/recent-commits.ts";
import type { Repository } from "../../io/git/repository.ts";
import { exactFiles } from "../code/change-id.ts";

/** Branches that are not in the history of `tip`, whose change may have been squashed or rebased into it. */
export interface SquashSearch {
  tip: string;
  works: {
    id: string;
    head: string;
    commits: ReadonlySet<string>;
    /** If only the last of the commits are looked for: the one below them, and how many they are. */
    part?: { base: string; length: number };
  }[];
}

/** Commits of the tip's line of first parents, where position 0 is the tip. */
interface Run {
  range: Range;
  /** The position of the commit that it starts from. */
  from: number;
  /** Its last commit. */
  end: string;
}

/** A work's change as a whole, and the position of the commit that it forks from. */
interface Work {
  id: string;
  whole: Range;
  fork: number;
}

/** Works and runs that touch the same paths, and so may be the same change. */
interface Candidates {
  works: Work[];
  runs: Run[];
}

/**
 * The ids of the works that were squashed into one commit of the tip's line, or rebased into a run of
 * them, each with the last such commit. Patches are the dearest evidence, and are read only where paths and blob ids leave it open.
 */
export async function findSquashed(
  repo: Repository,
  graph: RecentCommits,
  searches: readonly SquashSearch[],
): Promise<[string, string][]> {
  const lines = searches.map((search) => firstParentLine(graph, search));
  const outlineOf = await outlinesOfRanges(
    repo,
    lines.flatMap(({ steps, works }) => [...steps, ...works.flatMap((it) => [it.whole, it.last])]),
  );
  const candidates = lines.flatMap((line) => candidatesOn(line, (range) => outlineOf(range).paths));
  const identical = new Map(
    candidates.flatMap((it) => matches(it, (range) => outlineOf(range).files)),
  );
  const open = candidates
    .map(({ works, runs }) => ({ works: works.filter(({ id }) => !identical.has(id)), runs }))
    .filter(({ works }) => works.length > 0);
  const patchOf = await patchesOfRanges(
    repo,
    open.flatMap(({ works, runs }) => [
      ...works.map((it) => it.whole),
      ...runs.map((it) => it.range),
    ]),
  );
  const idOf = (range: Range) => changeId(exactFiles(patchOf(range)));
  return [...identical, ...open.flatMap((it) => matches(it, idOf))];
}

/**
 * Pairs each branch with the commits that may hold it. A squash touches the paths of the whole branch, and
 * a rebase ends with those of its last commit.
 */
function candidatesOn(
  { steps, works, run }: ReturnType<typeof firstParentLine>,
  pathsOf: (range: Range) => string,
): Candidates[] {
  const positions = groupBy(steps.keys(), (at) => pathsOf(steps[at] as Range));
  const shapes = works.flatMap((work) => [
    { work, length: 1, paths: pathsOf(work.whole) },
    ...(work.length > 1 ? [{ work, length: work.length, paths: pathsOf(work.last) }] : []),
  ]);
  const alike = groupBy(shapes, ({ length, paths }) => `${length} ${paths}`).values();
  return [...alike].flatMap((group) => {
    const [{ length, paths }] = group as [(typeof group)[number]];
    const ends = (paths && positions.get(paths)) || [];
    const runs = ends.filter((at) => at + length <= steps.length).map((at) => run(at, length));
    return runs.length > 0 ? { works: group.map(({ work }) => work), runs } : [];
  });
}

/** The ids of the works that have the key of a run after their fork. An empty key matches nothing. */
function matches({ works, runs }: Candidates, keyOf: (range: Range) => string): [string, string][] {
  const byKey = groupBy(runs, ({ range }) => keyOf(range));
  byKey.delete("");
  return works.flatMap(({ id, whole, fork }) => {
    const first = byKey.get(keyOf(whole))?.findLast(({ from }) => from <= fork);
    return first ? [[id, first.end]] : [];
  });
}

/** Each work with the position where it forks from the line, and the line's commits since the earliest. */
function firstParentLine(graph: RecentCommits, { tip, works }: SquashSearch) {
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
    end: line[at] ?? "",
  });
  const forked = works.flatMap(({ id, head, commits, part }) => {
    const parents = [...commits].flatMap((oid) => graph.get(oid)?.parents ?? []);
    const fork = Math.min(...parents.flatMap((oid) => positions.get(oid) ?? []));
    const whole = range(part?.base ?? line[fork], head);
    const last = range(graph.get(head)?.parents[0], head);
    const isKnown = !whole.includes("") && !last.includes("");
    return isKnown && fork > 0
      ? { id, whole, last, length: part?.length ?? commits.size, fork }
      : [];
  });
  const earliest = forked.reduce((most, { fork }) => Math.max(most, fork), 0);
  const steps = line.slice(0, earliest).map((_, at) => run(at, 1).range);
  return { steps, works: forked, run };
}

// Which reviews are about a change, whatever their branch is called and whether or not they are closed.
// An added event can only add evidence.
import { changeId } from "../../core/changeset/change-id.ts";
import { type Sketch, sketchOf } from "../../core/changeset/sketch.ts";
import { pathHash } from "../../core/digest.ts";
import { eventsIn, hasObjections, isSettled } from "../../core/gate/blockers.ts";
import { generations } from "../../core/review/ids.ts";
import type { CommitRange } from "../../io/git/changes.ts";
import { hasCommit } from "../../io/git/history.ts";
import { patchesOfRanges, type Range } from "../../io/git/range-diffs.ts";
import { treeOf } from "../../io/git/replay.ts";
import type { Repository } from "../../io/git/repository.ts";
import { Snapshot } from "../../io/git/snapshot.ts";
import { catalogOf } from "../../io/store/tips.ts";
import type { Loaded } from "../catalog/load.ts";
import { withoutRemote } from "../code/branches.ts";
import { exactFiles } from "../code/change-id.ts";
import { codeBetween } from "../code/code.ts";
import type { Change } from "./change.ts";
import type { Gate } from "./gate.ts";
import { type History, recordedRanges } from "./history.ts";

/** The reviews that have had one of these commits. */
export function reviewsSharing(history: History, commits: ReadonlySet<string>): Loaded[] {
  return history.reviews.filter((loaded) =>
    recordedRanges(loaded).some((range) => overlaps(history.commitsOf(range), commits)),
  );
}

/**
 * The reviews with objections that have not landed, and share with one of the changes a commit, a commit's
 * identity or a change id. A branch's name is enough until its review is settled.
 * @param known reviews that are weighed anyway
 */
export async function objectingReviews(
  gate: Gate,
  history: History,
  changes: readonly Change[],
  known: readonly Loaded[],
): Promise<Loaded[]> {
  const { repo, rules } = gate;
  const ids = new Set(known.map(({ stored }) => stored.id));
  const candidates = history.reviews.filter(
    (it) => !ids.has(it.stored.id) && hasObjections(it, rules.severity),
  );
  if (candidates.length === 0) return [];
  const commits = new Set(changes.flatMap((change) => [...history.commitsOf(change)]));
  const files = await Promise.all(changes.map((change) => change.files()));
  const paths = new Set(files.flatMap(({ names }) => names.map(pathHash)));
  const names = new Set([...branchesAt(repo, commits), ...known.flatMap(branchesOf)]);
  const { tips } = catalogOf(repo.refs);
  const namesakes = new Set(
    [...names].flatMap((name) => generations({ label: name, name }, tips).ids),
  );
  const nearby = candidates.filter((it) => overlaps(pathsOf(it), paths));
  const keysOf = await keyFinder(repo, history, [...changes, ...nearby.flatMap(recordedRanges)]);
  const keys = new Set([
    ...changes.flatMap(keysOf),
    ...files.map((it) => it.files),
    ...(await Promise.all(changes.map((change) => fingerprintOf(repo, change)))),
  ]);
  const authors = authorsOf(history, commits);

  const isRelated = async (loaded: Loaded) => {
    if (!loaded.review) return namesakes.has(loaded.stored.id);
    const isNearby = nearby.includes(loaded);
    const ranges = recordedRanges(loaded);
    const isShared = (range: CommitRange) =>
      overlaps(history.commitsOf(range), commits) || (isNearby && overlaps(keysOf(range), keys));
    const heads = [
      ...ranges.filter(isShared).map(({ head }) => head),
      ...(isNearby ? headsWithKeys(loaded, keys) : []),
    ];
    if (isNearby && overlaps(branchesOf(loaded), names)) {
      const theirs = authorsOf(
        history,
        ranges.flatMap((range) => [...history.commitsOf(range)]),
      );
      const isStrangers = theirs.size > 0 && !overlaps(theirs, authors);
      if (!isStrangers && !(await gate.decide((trusts) => isSettled(loaded, false, trusts))))
        heads.push(...(ranges.length > 0 ? ranges.map(({ head }) => head) : [null]));
    }
    for (const head of heads) if (head === null || !(await history.hasLanded(head))) return true;
    return false;
  };
  const related: Loaded[] = [];
  for (const loaded of candidates) if (await isRelated(loaded)) related.push(loaded);
  return related;
}

export function overlaps<Item>(items: Iterable<Item>, others: ReadonlySet<Item>): boolean {
  for (const item of items) if (others.has(item)) return true;
  return false;
}

/** The hashes of the paths that the review has changed or noted. */
export function pathsOf(loaded: Loaded): string[] {
  return eventsIn(loaded).flatMap((event) => {
    if (event.type === "version") return event.pathHashes;
    return event.type === "note" && event.anchor ? pathHash(event.anchor.path) : [];
  });
}

function branchesOf(loaded: Loaded): string[] {
  return eventsIn(loaded).flatMap((event) =>
    "source" in event && event.source?.kind === "branch" ? event.source.branch : [],
  );
}

function branchesAt(repo: Repository, commits: ReadonlySet<string>): string[] {
  return [...repo.refs.oids].flatMap(([ref, oid]) => {
    const [, kind, name = ""] =
      (commits.has(oid) && /^refs\/(heads|remotes)\/(.*)/.exec(ref)) || [];
    return kind === "heads" ? name : (kind && withoutRemote(repo, name)) || [];
  });
}

function authorsOf({ commits }: History, oids: Iterable<string>): Set<string> {
  return new Set([...oids].flatMap((oid) => commits.get(oid)?.authorEmail ?? []));
}

/**
 * The heads of the events that themselves record one of the keys, and so need no commit that was rewritten
 * away. Null stands for work that was not committed.
 */
function headsWithKeys(loaded: Loaded, keys: ReadonlySet<string | null>): (string | null)[] {
  return eventsIn(loaded).flatMap((event) => {
    if (
      event.type === "version" &&
      overlaps([event.fingerprint, ...identitiesIn(event.sketch)], keys)
    )
      return [event.head === event.base ? null : event.head];
    if (
      event.type === "verdict" &&
      overlaps([event.changeId ?? "", event.change?.files ?? ""], keys)
    )
      return [event.head];
    return [];
  });
}

function identitiesIn(sketch: Sketch | undefined): string[] {
  return sketch ? [...sketch.commits, ...sketch.authorships] : [];
}

async function fingerprintOf(repo: Repository, { base, head }: CommitRange) {
  return (await codeBetween(repo, new Snapshot(repo, base), new Snapshot(repo, head))).fingerprint;
}

/** Gives what a range is known by: its change id, and each commit's identity and change id. */
async function keyFinder(
  repo: Repository,
  history: History,
  ranges: readonly CommitRange[],
): Promise<(range: CommitRange) => string[]> {
  const commitsOf = (range: CommitRange) =>
    [...history.commitsOf(range)].flatMap((oid) => history.commits.get(oid) ?? []);
  const stepsOf = (range: CommitRange): CommitRange[] => [
    ...(history.commits.has(range.head) ? [range] : []),
    ...commitsOf(range).flatMap(({ oid, parents }) =>
      parents.length === 1 ? { base: parents[0] ?? null, head: oid } : [],
    ),
  ];
  const trees = new Map<string, Range>();
  const nameOf = ({ base, head }: CommitRange) => `${base} ${head}`;
  await Promise.all(
    ranges.flatMap(stepsOf).map(async (step) => {
      if (step.base === null || !(await hasCommit(repo, step.base))) return;
      trees.set(nameOf(step), [await treeOf(repo, step.base), await treeOf(repo, step.head)]);
    }),
  );
  const patchOf = await patchesOfRanges(repo, [...trees.values()]);
  return (range) => [
    ...identitiesIn(sketchOf(new Map(commitsOf(range).map((it) => [it.oid, it.identity])), [])),
    ...stepsOf(range).flatMap((step) => {
      const between = trees.get(nameOf(step));
      const files = between ? exactFiles(patchOf(between)) : [];
      return files.length > 0 ? changeId(files) : [];
    }),
  ];
}

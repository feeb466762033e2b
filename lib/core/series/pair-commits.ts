// Which commit of today's series an earlier commit has become. A tie pairs nothing.
import { groupBy } from "../collections.ts";
import type { CommitChange, CommitMark, LostCommit, NotedCommit } from "./commit.ts";
import { likeness, overlap } from "./likeness.ts";

/** What `post-rewrite` has reported: by a commit's id, the one that took its place. */
export type Rewrites = ReadonlyMap<string, string>;

/** The share of their lines from which two commits are one, or one is a part of the other. */
const ALIKE = 0.5;

interface Evidence {
  name: string;
  of: (mark: CommitMark) => string | null;
  /** Counts only for commits that also have a file or a line in common. */
  isWeak?: true;
}

const IDS: Evidence[] = [
  { name: "id", of: ({ id }) => id },
  { name: "header", of: ({ header }) => header },
  { name: "trailer", of: ({ trailer }) => trailer },
];

const TRAITS: Evidence[] = [
  { name: "copy", of: ({ patch, message }) => `${patch} ${message}` },
  { name: "patch", of: ({ patch }) => patch },
  { name: "authorship", of: ({ authored, subject }) => `${authored} ${subject}` },
  { name: "subject", of: ({ subject }) => subject, isWeak: true },
];

const AUTHOR_DATE: Evidence = { name: "authored", of: ({ authored }) => authored, isWeak: true };

/** Each earlier commit's successor, from the strongest evidence that sets the two apart from all others. */
export function pairCommits(
  earlier: readonly CommitMark[],
  now: readonly CommitMark[],
  rewrites: Rewrites = new Map(),
): Map<CommitMark, CommitMark> {
  const pairs = new Map<CommitMark, CommitMark>();
  const [left, right] = [new Set(earlier), new Set(now)];
  const pair = (before: CommitMark, after: CommitMark) => {
    pairs.set(before, after);
    left.delete(before);
    right.delete(after);
  };
  const pairBy = ({ name, of, isWeak }: Evidence, among: Iterable<CommitMark> = left) => {
    const successors = groupBy(right, of);
    for (const [key, [before, rival]] of groupBy(among, of)) {
      const [after, other] = successors.get(key) ?? [];
      if (key === null || !before || !after || rival || other || !left.has(before)) continue;
      if (!before.shared?.includes(name) && (!isWeak || areRelated(before, after)))
        pair(before, after);
    }
  };
  const ids = new Set(now.map(({ id }) => id));
  for (const evidence of IDS) pairBy(evidence);
  pairBy({ name: "rewrite", of: ({ id }) => rewrittenTo(id, rewrites, ids) });
  for (const evidence of TRAITS) pairBy(evidence);
  for (const before of left) {
    const after = likest(before, right);
    const isNearer = after && likeness(before, after) > (before.nearest ?? 0);
    if (isNearer && likest(after, left) === before) pair(before, after);
  }
  // A script gives many commits one date, so it must have been this commit's alone.
  pairBy(AUTHOR_DATE, earlier);
  return pairs;
}

/** The mark with what it has in common with its neighbours, so that none of them is later taken for it. */
export function setApart(mark: CommitMark, series: readonly CommitMark[]): CommitMark {
  const others = series.filter(({ id }) => id !== mark.id);
  const shared = [...IDS, ...TRAITS, AUTHOR_DATE]
    .filter(({ of }) => of(mark) !== null && others.some((other) => of(other) === of(mark)))
    .map(({ name }) => name);
  const nearest = others.reduce(
    (most, other) => Math.max(most, ...overlap(mark.lines, other.lines)),
    0,
  );
  return { ...mark, ...(shared.length > 0 && { shared }), ...(nearest > 0 && { nearest }) };
}

/**
 * The commit that a note is about now. After a split that is the part which changes the noted lines, and
 * after a squash the commit that took them in.
 */
export function followNote(
  noted: NotedCommit,
  now: readonly CommitMark[],
  rewrites?: Rewrites,
): CommitMark | LostCommit["reason"] {
  const successor = pairCommits([noted], now, rewrites).get(noted);
  const lines = noted.noted ?? [];
  const hasLines = (commit: CommitMark) => lines.some((line) => commit.lines.includes(line));
  if (successor && (lines.length === 0 || hasLines(successor))) return successor;
  const heirs = now.filter((commit) => {
    const share = Math.max(...overlap(noted.lines, commit.lines));
    return share >= ALIKE && share > (noted.nearest ?? 0);
  });
  const [heir, other] = lines.length > 0 ? heirs.filter(hasLines) : heirs;
  if (heir && !other) return heir;
  const mayBeIt = (commit: CommitMark) =>
    [...IDS, ...TRAITS].some(
      ({ name, of, isWeak }) =>
        !isWeak && !noted.shared?.includes(name) && of(noted) !== null && of(commit) === of(noted),
    );
  return successor ?? (other || now.some(mayBeIt) ? "ambiguous" : "dropped");
}

export function changeOf(
  before: CommitMark | undefined,
  after: CommitMark,
): Exclude<CommitChange, "dropped"> {
  if (!before) return "new";
  if (before.patch !== after.patch) return "edited";
  return before.message === after.message ? "same" : "reworded";
}

function areRelated(a: CommitMark, b: CommitMark): boolean {
  return overlap(a.paths, b.paths)[0] > 0 || likeness(a, b) > 0;
}

function likest(mark: CommitMark, others: Iterable<CommitMark>): CommitMark | undefined {
  const [best, next] = [...others]
    .map((other) => ({ other, score: likeness(mark, other) }))
    .sort((a, b) => b.score - a.score);
  return best && best.score >= ALIKE && best.score !== next?.score ? best.other : undefined;
}

function rewrittenTo(id: string, rewrites: Rewrites, present: ReadonlySet<string>): string | null {
  const chain = new Set([id]);
  for (const link of chain) {
    if (present.has(link)) return link;
    chain.add(rewrites.get(link) ?? link);
  }
  return null;
}

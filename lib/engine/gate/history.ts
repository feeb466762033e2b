import { eventsIn } from "../../core/gate/blockers.ts";
import { unique } from "../../core/collections.ts";
import { ReviewError } from "../../core/error.ts";
import { fold } from "../../core/review/fold.ts";
import { eventId } from "../../core/review/ids.ts";
import { type AuthoredCommits, type CommitRange, readCommits } from "../../io/git/changes.ts";
import { mergeBase } from "../../io/git/history.ts";
import { reachable, readRecentCommits } from "../../io/git/recent-commits.ts";
import type { Repository } from "../../io/git/repository.ts";
import { readStoredReview } from "../../io/store/read.ts";
import { catalogOf } from "../../io/store/tips.ts";
import { type Loaded, mapReviews } from "../catalog/load.ts";
import { type LookupEntry, lookupEntries, lookUp } from "../catalog/lookup.ts";
import { findSquashed } from "../catalog/squashed.ts";
import type { Gate } from "./gate.ts";
import { unhidden } from "./unhidden.ts";

/** How far back the target's history is searched for a squashed or rebased change. */
const MOST_COMMITS = 3000;

/** The reviews, with the commits that they and the judged head have and the target lacks. */
export class History {
  /** At least those that have had one of the head's commits, have objected, or lift an objection. */
  readonly reviews: readonly Loaded[];
  readonly commits: AuthoredCommits;
  readonly #gate: Gate;
  readonly #repo: Repository;
  readonly #target: string | null;
  readonly #bases = new Map<string, Promise<string | null>>();
  readonly #squashed = new Map<string, Promise<boolean>>();
  #read: readonly Loaded[];

  private constructor(
    gate: Gate,
    target: string | null,
    reviews: Loaded[],
    commits: AuthoredCommits,
  ) {
    [this.#gate, this.#repo, this.#target] = [gate, gate.repo, target];
    [this.reviews, this.#read, this.commits] = [reviews, reviews, commits];
  }

  /** @param loaded reviews that need not be read again */
  static async read(
    gate: Gate,
    target: string | null,
    head: string,
    loaded: readonly Loaded[],
  ): Promise<History> {
    const { repo, rules } = gate;
    const weighs = ({ objectsAt, lifts }: LookupEntry) =>
      lifts || objectsAt.includes(rules.severity);
    const weighing = await withReviews(gate, loaded, await lookUp(repo, weighs));
    const heads = [
      ...weighing.flatMap(recordedRanges).map((range) => range.head),
      ...(await lookupEntries(repo)).flatMap((entry) => entry.heads),
    ];
    const commits = await readCommits(repo, unique([head, ...heads]), target);
    const near = withDescendants(commits, reachable(commits, [head]));
    const sharing = await lookUp(repo, (entry) => entry.heads.some((oid) => near.has(oid)));
    return new History(gate, target, await withReviews(gate, weighing, sharing), commits);
  }

  /** `reviews`, and at least those others whose entry passes the test. */
  async including(test: (entry: LookupEntry) => boolean): Promise<readonly Loaded[]> {
    this.#read = await withReviews(this.#gate, this.#read, await lookUp(this.#repo, test));
    return this.#read;
  }

  /** The commits of a range that the target lacks. */
  commitsOf({ base, head }: CommitRange): Set<string> {
    return reachable(this.commits, [head], reachable(this.commits, base === null ? [] : [base]));
  }

  /** The latest commit of the target that `head` has. */
  baseOf(head: string): Promise<string | null> {
    const target = this.#target;
    const parents = [...this.commitsOf({ base: null, head })].flatMap(
      (oid) => this.commits.get(oid)?.parents ?? [],
    );
    const forks = unique(parents.filter((oid) => !this.commits.has(oid))).sort();
    if (target === null || forks.includes(target)) return Promise.resolve(target);
    if (forks.length === 1) return Promise.resolve(forks[0] ?? null);
    const key = forks.join(" ") || head;
    if (!this.#bases.has(key)) this.#bases.set(key, mergeBase(this.#repo, head, target));
    return this.#bases.get(key) as Promise<string | null>;
  }

  /** Whether the target has this commit, or its change as a squash or a rebase. False if it is not here. */
  async hasLanded(head: string): Promise<boolean> {
    if (!this.commits.has(head)) return (await this.#repo.objects.commit(head)) !== null;
    if (!this.#squashed.has(head)) this.#squashed.set(head, this.#isSquashed(head));
    return this.#squashed.get(head) as Promise<boolean>;
  }

  async #isSquashed(head: string): Promise<boolean> {
    const [tip, base] = [this.#target, await this.baseOf(head)];
    if (tip === null || base === null || base === tip) return false;
    const commits = this.commitsOf({ base: null, head });
    const [since, [fork]] = await Promise.all([
      readRecentCommits(this.#repo, [tip], [base], MOST_COMMITS),
      readRecentCommits(this.#repo, [base], [], 1),
    ]);
    const graph = new Map([...this.commits, ...since, ...(fork ? [fork] : [])]);
    const found = await findSquashed(this.#repo, graph, [
      { tip, works: [{ id: head, head, commits }] },
    ]);
    return found.length > 0;
  }
}

/** Adds the commits that have one of `found` in their history. */
function withDescendants(commits: AuthoredCommits, found: Set<string>): Set<string> {
  for (const { oid, parents } of [...commits.values()].toReversed())
    if (parents.some((parent) => found.has(parent))) found.add(oid);
  return found;
}

/** The loaded reviews, and those of `ids` that are not among them. */
async function withReviews(gate: Gate, loaded: readonly Loaded[], ids: readonly string[]) {
  const read = new Set(loaded.map(({ stored }) => stored.id));
  const others = await readReviews(
    gate.repo,
    ids.filter((id) => !read.has(id)),
  );
  return [...loaded, ...(await Promise.all(others.map((it) => unhidden(gate, it))))];
}

/** The commits that a review's versions and verdicts were about. */
export function recordedRanges(loaded: Loaded): CommitRange[] {
  const ranges = new Map<string, CommitRange>();
  let base: string | null = null;
  for (const event of eventsIn(loaded)) {
    if (event.type !== "version" && event.type !== "verdict") continue;
    if (event.type === "version") base = event.base;
    const range = { base: ("change" in event && event.change?.base) || base, head: event.head };
    if (range.head !== null && range.head !== range.base)
      ranges.set(`${range.base} ${range.head}`, { ...range, head: range.head });
  }
  return [...ranges.values()];
}

/** A tip that is refused counts as an invalid event, and cannot hide what the others hold. */
async function readReviews(repo: Repository, ids: string[]): Promise<Loaded[]> {
  const refused: string[] = [];
  const readable = await mapReviews(
    repo,
    (loaded) => loaded,
    (_, id) => refused.push(id),
    ids,
  );
  return [...readable, ...(await Promise.all(refused.sort().map((id) => readInPart(repo, id))))];
}

async function readInPart(repo: Repository, id: string): Promise<Loaded> {
  const tips = catalogOf(repo.refs).tips.get(id) ?? [];
  const faults = await Promise.all(
    tips.map((tip) =>
      readStoredReview(repo, id, [tip]).then(
        () => [],
        (error: unknown) => {
          if (!(error instanceof ReviewError) || error.code === "git_failed") throw error;
          return [{ id: eventId(tip.oid), reason: error.message, ref: tip.ref }];
        },
      ),
    ),
  );
  const sound = tips.filter((_, at) => faults[at]?.length === 0);
  const stored = await readStoredReview(repo, id, sound);
  stored.invalid.push(...faults.flat());
  return { stored, review: fold(id, stored.entries) };
}

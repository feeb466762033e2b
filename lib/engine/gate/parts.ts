// Splits the commits between the target and a head into changes that each have their approvals.
import { unique } from "../../core/collections.ts";
import { pathHash } from "../../core/digest.ts";
import { eventsIn } from "../../core/gate/blockers.ts";
import { ownerReasons } from "../../core/gate/owners.ts";
import { eventsOf } from "../../core/review/fold.ts";
import { approvalReasons, type Reason } from "../../core/review/gate.ts";
import {
  isRequest,
  onePerSpeaker,
  standingApprovals,
  type VerdictView,
} from "../../core/review/verdicts.ts";
import type { AuthoredCommit, CommitRange } from "../../io/git/changes.ts";
import { isCleanMerge } from "../../io/git/replay.ts";
import type { Loaded } from "../catalog/load.ts";
import type { LookupEntry } from "../catalog/lookup.ts";
import { Change } from "./change.ts";
import type { Gate } from "./gate.ts";
import { type History, recordedRanges } from "./history.ts";
import { overlaps, pathsOf, reviewsSharing } from "./related.ts";
import { approvalsIn, type Test, treeTest } from "./verdicts.ts";

/** Besides recorded bases, a part may start from this many of the latest approved commits below it. */
const STARTS_TRIED = 8;
/** The most reviews that are tried for a part on no better evidence than that they change the same paths. */
const LOOKALIKES_TRIED = 20;

/** One change on the way from the target to the head. */
export interface Part {
  change: Change;
  /** Those whose approvals stand for it. */
  reviews: Loaded[];
  approvals: VerdictView[];
  /** The approvals that it lacks. */
  reasons: Reason[];
}

const approvalsOf = (loaded: Loaded) =>
  eventsOf(eventsIn(loaded), "verdict").filter((it) => !isRequest(it));

export class PartFinder {
  readonly #gate: Gate;
  readonly #history: History;
  readonly #head: string;
  /** If there are any, they alone can approve the part that ends at the head. */
  readonly #own: readonly Loaded[];
  /** Those that have had one of the head's commits. */
  readonly #sharing: Loaded[];
  readonly #recordedBases: Set<string | null>;
  /** Where a reviewed change is likely to end. Only there is an approval of other paths carried over. */
  readonly #ends: Set<string | null>;
  readonly #parts = new Map<string, Promise<Part>>();
  /** The parts that lead to each commit, where all of them pass. */
  readonly #approved = new Map<string, Part[]>();

  constructor(gate: Gate, history: History, head: string, own: readonly Loaded[]) {
    [this.#gate, this.#history, this.#head, this.#own] = [gate, history, head, own];
    const commits = history.commitsOf({ base: null, head });
    const others = reviewsSharing(history, commits).filter(
      ({ stored }) => !own.some((it) => it.stored.id === stored.id),
    );
    this.#sharing = [...own, ...others];
    const ranges = this.#sharing.flatMap(recordedRanges);
    this.#recordedBases = new Set(ranges.map(({ base }) => base));
    this.#ends = new Set([
      head,
      ...this.#recordedBases,
      ...ranges.map((range) => range.head),
      ...gate.repo.refs.oids.values(),
    ]);
  }

  /** The parts, lowest first. If no split passes, the one that the reviews suggest, with what each part lacks. */
  async find(whole: CommitRange): Promise<Part[]> {
    const part = await this.#weigh(whole);
    if (part.reasons.length === 0 || !this.#history.commits.has(whole.head)) return [part];
    return unique((await this.#search(whole.head)) ?? (await this.#explain(whole.head)));
  }

  /**
   * A merge that leaves out what it claims to bring in, which no approval's head has. It would mark commits
   * that nobody has read as merged.
   */
  async findHollowMerge(parts: readonly Part[]): Promise<string | undefined> {
    const { commits } = this.#history;
    const approvals = parts.flatMap((part) => standingApprovals(part.approvals));
    const read = new Set(approvals.flatMap(({ head }) => (head ? [...this.#upTo(head)] : [])));
    for (const oid of this.#upTo(this.#head)) {
      const commit = commits.get(oid) as AuthoredCommit;
      if (commit.parents.length < 2 || read.has(oid)) continue;
      for (const kept of commit.parents) {
        if ((await this.#gate.repo.objects.commit(kept))?.tree !== commit.tree) continue;
        const below = this.#upTo(kept);
        const drops = commit.parents.some((it) => commits.has(it) && !below.has(it));
        if (drops && !(await isCleanMerge(this.#gate.repo, commit))) return oid;
      }
    }
    return undefined;
  }

  #upTo(head: string): Set<string> {
    return this.#history.commitsOf({ base: null, head });
  }

  /** Goes up from the target, and keeps each commit that passing parts lead to. */
  async #search(head: string): Promise<Part[] | undefined> {
    const wanted = this.#upTo(head);
    for (const commit of [...this.#history.commits.values()].toReversed()) {
      if (!wanted.has(commit.oid) || this.#approved.has(commit.oid)) continue;
      const parts = (await this.#byMerge(commit)) ?? (await this.#byPart(commit));
      if (parts) this.#approved.set(commit.oid, parts);
    }
    return this.#approved.get(head);
  }

  /** A merge that git makes by itself needs no approval beyond those of its parents. */
  async #byMerge(commit: AuthoredCommit): Promise<Part[] | undefined> {
    const added = commit.parents.filter((oid) => this.#history.commits.has(oid));
    if (commit.parents.length !== 2 || !added.every((oid) => this.#approved.has(oid))) return;
    if (added.length === 0 || !(await isCleanMerge(this.#gate.repo, commit))) return;
    return added.flatMap((oid) => this.#approved.get(oid) ?? []);
  }

  async #byPart({ oid: head, parents }: AuthoredCommit): Promise<Part[] | undefined> {
    const approved = await this.#startsBelow(head, (oid) => this.#approved.has(oid));
    const starts = approved.filter((oid, at) => at < STARTS_TRIED || this.#recordedBases.has(oid));
    for (const base of [...starts, await this.#history.baseOf(head)]) {
      const below = this.#approved.get(base ?? "") ?? [];
      const part = await this.#weigh({ base, head });
      if (part.reasons.length === 0) return [...below, part];
      const isSquash = head === this.#head && parents.length === 1 && parents[0] === base;
      const stack = isSquash ? await this.#asSquashedStack(part.change) : undefined;
      if (stack) return [...below, ...stack];
    }
    return undefined;
  }

  /**
   * The commits below `head` that a part may start from, the nearest first. One that has less of the target
   * than `head` will not do, as the part could undo the rest unseen.
   */
  async #startsBelow(head: string, wanted: (oid: string) => boolean): Promise<string[]> {
    const history = this.#history;
    const [below, base] = [this.#upTo(head), await history.baseOf(head)];
    const starts: string[] = [];
    for (const oid of history.commits.keys())
      if (oid !== head && below.has(oid) && wanted(oid) && (await history.baseOf(oid)) === base)
        starts.push(oid);
    return starts;
  }

  /** The parts of an approved stack, if the change is all of that stack in one commit. */
  async #asSquashedStack(change: Change): Promise<Part[] | undefined> {
    const history = this.#history;
    const paths = new Set((await change.files()).names.map(pathHash));
    const isStacked = ({ judged }: LookupEntry) => judged.some((it) => history.commits.has(it));
    const tops = (await history.including(isStacked))
      .filter((loaded) => overlaps(pathsOf(loaded), paths))
      .flatMap(approvalsOf)
      .flatMap(({ change: it, head }) => (history.commits.has(it?.base ?? "") && head) || []);
    for (const top of unique(tops)) {
      if (!history.commits.has(top) || this.#upTo(top).has(change.head)) continue;
      const whole = { base: await history.baseOf(top), head: top };
      const recorded = await new Change(this.#gate.repo, whole).record();
      if (recorded.paths !== (await change.files()).paths) continue;
      if (!(await change.is(recorded)) || (await history.hasLanded(top))) continue;
      const parts = await this.#search(top);
      if (parts) return parts;
    }
    return undefined;
  }

  async #explain(head: string): Promise<Part[]> {
    const known = this.#approved.get(head);
    if (known) return known;
    const history = this.#history;
    const commit = history.commits.get(head) as AuthoredCommit;
    const added = commit.parents.filter((oid) => history.commits.has(oid));
    const isOwnHead = this.#sharing.flatMap(recordedRanges).some((range) => range.head === head);
    if (added.length > 0 && !isOwnHead && (await isCleanMerge(this.#gate.repo, commit)))
      return (await Promise.all(added.map((oid) => this.#explain(oid)))).flat();
    const isOthers = (oid: string) =>
      this.#approved
        .get(oid)
        ?.at(-1)
        ?.reviews.some((it) => !this.#own.includes(it)) ?? false;
    const [start] = await this.#startsBelow(
      head,
      (oid) => this.#recordedBases.has(oid) || isOthers(oid),
    );
    const part = await this.#weigh({ base: start ?? (await history.baseOf(head)), head });
    return [...(start ? await this.#explain(start) : []), part];
  }

  #weigh(range: CommitRange): Promise<Part> {
    const key = `${range.base} ${range.head}`;
    if (!this.#parts.has(key))
      this.#parts.set(key, this.#collectApprovals(new Change(this.#gate.repo, range)));
    return this.#parts.get(key) as Promise<Part>;
  }

  async #collectApprovals(change: Change): Promise<Part> {
    const { approvals: required, ownersOf } = this.#gate.rules;
    const { names, paths, files } = await change.files();
    const part: Part = { change, reviews: [], approvals: [], reasons: [] };
    const lacking = () => [
      ...approvalReasons(part.approvals, required),
      ...ownerReasons(ownersOf, names, part.approvals),
    ];
    const take = async (loaded: Loaded, showsLapsed: boolean) => {
      const views = await approvalsIn(this.#gate, loaded, this.#unspent(treeTest(change)));
      if (standingApprovals(views).length > 0) part.reviews.push(loaded);
      const shown = views.filter(({ state }) => showsLapsed || state === "standing");
      part.approvals = onePerSpeaker([...part.approvals, ...shown]);
    };
    const has = (loaded: Loaded, field: "paths" | "files") =>
      approvalsOf(loaded).some((it) => it.change?.[field] === { paths, files }[field]);
    const isOwn = change.head === this.#head && this.#own.length > 0;
    const likely = (isOwn ? this.#own : this.#sharing).filter(
      (it) => this.#ends.has(change.head) || has(it, "paths"),
    );
    for (const loaded of likely) await take(loaded, true);
    if (isOwn || lacking().length === 0) return { ...part, reasons: lacking() };
    const possible = await this.#history.including(
      ({ judged, heads }) =>
        judged.includes(paths) || judged.includes(files) || heads.some((it) => this.#isAtEnd(it)),
    );
    const others = possible.filter((it) => !likely.includes(it));
    const lookalikes = others.filter((it) => has(it, "paths") || this.#isAwaited(it, change));
    const timeOf = (loaded: Loaded) => Date.parse(approvalsOf(loaded).at(-1)?.at ?? "");
    for (const loaded of unique([
      ...others.filter((it) => has(it, "files")),
      ...lookalikes.sort((a, b) => timeOf(b) - timeOf(a)).slice(0, LOOKALIKES_TRIED),
    ]))
      if (lacking().length > 0) await take(loaded, false);
    return { ...part, reasons: lacking() };
  }

  /** Whether a branch is still at an approved head of the review. The head may be that, squashed after a rename. */
  #isAwaited(loaded: Loaded, change: Change): boolean {
    return (
      change.head === this.#head &&
      approvalsOf(loaded).some(({ head }) => head !== null && this.#isAtEnd(head))
    );
  }

  #isAtEnd(commit: string): boolean {
    return this.#ends.has(commit) && this.#history.commits.has(commit);
  }

  /** An approval lets its change in once. It does not bring it back after a revert. */
  #unspent(test: Test): Test {
    return async (verdict, weighed) => {
      const standing = await test(verdict, weighed);
      const isSpent =
        standing.state === "standing" &&
        verdict.head &&
        (await this.#history.hasLanded(verdict.head));
      return isSpent ? { state: "lapsed", discounted: "landed" } : standing;
    };
  }
}

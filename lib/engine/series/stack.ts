// The stack around one review.
import * as z from "zod/mini";
import { groupBy, unique } from "../../core/collections.ts";
import { once } from "../../core/memoize.ts";
import { Review, Status } from "../../core/review/review.ts";
import { VerdictView } from "../../core/review/verdicts.ts";
import { inStackOrder } from "../../core/series/stack-order.ts";
import { action, option, phrase, type Sentence } from "../../core/text/phrase.ts";
import { firstParent, hasCommit, isAncestor } from "../../io/git/history.ts";
import type { Repository } from "../../io/git/repository.ts";
import { catalogOf } from "../../io/store/tips.ts";
import { latestReviewOf } from "../catalog/load.ts";
import type { Summary } from "../catalog/summaries.ts";
import { defaultBranch, typedName, withoutRemote } from "../code/branches.ts";
import type { Code } from "../code/code.ts";
import { readVerdicts } from "../gate/verdicts.ts";
import { openReview } from "../open/open.ts";
import type { OpenReview } from "../open/open-review.ts";
import { readWorkspace } from "../open/workspace.ts";
import { type RepositoryOptions, warn } from "../options.ts";
import { branchOfReview, findParents, lineBelow, summariseStacks, tipOfReview } from "./parents.ts";
import { seriesOf } from "./series.ts";
import { findStackFaults, type StackFault } from "./stack-faults.ts";
import { branchesByTip } from "./stacked-branches.ts";

/** How many commits a diff looks back for another branch. */
const MOST_STEPS = 100;

export const StackedReview = z.extend(z.pick(Review, { id: true, state: true, title: true }), {
  branch: z.nullable(z.string()),
  parent: z.nullable(z.string()),
  notes: z.record(Status, z.int()),
  verdicts: z.array(VerdictView),
  /** Whether its parent's branch has moved on, so that it needs a rebase. */
  behind: z.boolean(),
  /** Set if its branch has gone on to code that the one here lacks. `behind` is about that newer code. */
  outdated: z.optional(z.literal(true)),
});
export type StackedReview = z.infer<typeof StackedReview>;

export interface Stack {
  /** The reviews of this clone, less the archived ones that can be in no stack. */
  all: Summary[];
  parents: Map<string, Summary>;
  /** The lowest first. */
  below: Summary[];
  /** Those below, the review itself, and the open ones above it. Empty if it is in no stack. */
  members: Summary[];
  /** Where the members' branches no longer lie as their reviews say. */
  faults: StackFault[];
}

export async function readStack({ repo, id }: OpenReview): Promise<Stack> {
  const { unarchived, archives } = catalogOf(repo.refs);
  const hasOthers = archives.length > 0 || [...unarchived.keys()].some((other) => other !== id);
  const all = hasOthers ? await summariseStacks(repo, {}, [id]) : [];
  const parents = await findParents(repo, all);
  const below = lineBelow(parents, id);
  const isAbove = (it: Summary) =>
    it.state === "open" && lineBelow(parents, it.id).some((under) => under.id === id);
  const members = all.filter((it) => it.id === id || below.includes(it) || isAbove(it));
  const ordered = inStackOrder(
    members.map((it) => ({ id: it.id, parent: parents.get(it.id)?.id ?? null, it })),
  );
  return {
    all,
    parents,
    below,
    faults: await findStackFaults(repo, members, parents),
    members: ordered.length > 1 ? ordered.map(({ review }) => review.it) : [],
  };
}

/** Each review of the stack with its state. */
export async function describeStack(open: OpenReview, stack: Stack): Promise<StackedReview[]> {
  const { repo } = open;
  const described: StackedReview[] = [];
  /** Each branch's newest commit, or null if this clone lacks it. A parent comes before its children. */
  const newest = new Map<string, string | null>();
  for (const member of stack.members) {
    const { id, state, title, notes } = member;
    const parent = stack.parents.get(id);
    const opened =
      id === open.id
        ? open
        : await openReview(await readWorkspace(repo, { review: id, view: "committed" }));
    const { newer } = opened.code;
    const known = newer ?? tipOfReview(repo, member);
    const tip = known && (await hasCommit(repo, known)) ? known : null;
    const under = parent && newest.get(parent.id);
    newest.set(id, tip);
    described.push({
      id,
      state,
      title,
      branch: branchOfReview(member),
      parent: parent?.id ?? null,
      notes,
      verdicts: await readVerdicts(opened),
      behind: tip && under ? !(await isAncestor(repo, under, tip)) : false,
      ...(newer && { outdated: true }),
    });
  }
  return described;
}

/** Tells a branch whose change holds another reviewed branch how to leave that out. */
export async function stackHint(open: OpenReview, stack: Stack): Promise<Sentence | undefined> {
  const { repo, id, source, branch } = open;
  if (source.kind !== "branch" || stack.faults.some(({ review }) => review === id))
    return undefined;
  const other = (await heldReviews(open, stack)).at(-1);
  const isCurrent = branch?.local && branch.local === repo.refs.current;
  const named = isCurrent ? [] : [branch ? typedName(branch) : source.branch];
  return (
    other &&
    phrase`${source.branch} sits on ${branchOfReview(other) ?? other.id}, which has a review of its own; ${action("start", ...named, option("stack"))} leaves its commits out of this one`
  );
}

/** The open reviews whose branches end inside this one's change, the lowest first. */
async function heldReviews(open: OpenReview, { all }: Stack): Promise<Summary[]> {
  const { repo, id, source, code } = open;
  if (source.kind !== "branch") return [];
  const own = [source.branch, defaultBranch(repo)?.name];
  const others = all.filter(
    (it) =>
      it.id !== id && it.state === "open" && !own.includes(branchOfReview(it) ?? source.branch),
  );
  if (others.length === 0) return [];
  const byTip = groupBy(others, (it) => tipOfReview(repo, it));
  const { commits } = await seriesOf(open);
  return commits.flatMap(({ view }) => (view.id !== code.head && byTip.get(view.id)) || []);
}

/** The reviews whose commits lie below this one's, the lowest first, whether or not they were stacked. */
export async function reviewsUnder(open: OpenReview, stack: Stack): Promise<Summary[]> {
  const insertedIn = ({ id }: Summary) =>
    (stack.faults.find(({ review }) => review === id)?.inserted ?? []).flatMap((name) =>
      stack.all.filter((it) => it.state === "open" && branchOfReview(it) === name),
    );
  const below = stack.below.flatMap((it) => [...insertedIn(it), it]);
  return unique([...below, ...(await heldReviews(open, stack))]).filter(({ id }) => id !== open.id);
}

export function warnOfFaults(faults: readonly StackFault[], options: RepositoryOptions): void {
  for (const { advice } of faults) warn(options, advice);
}

/** Warns if a stacked review's change takes in commits from below. Other reviews are read only if it may. */
export async function warnOfOwnFault(open: OpenReview, options: RepositoryOptions): Promise<void> {
  const { repo, id, source, code } = open;
  if (source.kind !== "branch" || catalogOf(repo.refs).tips.size < 2) return;
  const base = source.base && (withoutRemote(repo, source.base) ?? source.base);
  const isOnReview =
    base && base !== defaultBranch(repo)?.name && (await latestReviewOf(repo, base));
  if (!isOnReview && !(await passesBranch(repo, code))) return;
  warnOfFaults(
    (await readStack(open)).faults.filter(({ review }) => review === id),
    options,
  );
}

/** Whether some branch ends between a change's head and its base. After a merge the base may never be met. */
async function passesBranch(repo: Repository, { base, head }: Code): Promise<boolean> {
  const tips = once(() => branchesByTip(repo));
  let id = head === base ? null : head;
  for (let steps = 0; id !== null && steps < MOST_STEPS; steps++) {
    id = await firstParent(repo, id);
    if (id === null || id === base) return false;
    if (tips().has(id)) return true;
  }
  return false;
}

// The stack around one review.
import * as z from "zod/mini";
import { Review, Status } from "../../core/review/review.ts";
import { VerdictView } from "../../core/review/verdicts.ts";
import { inStackOrder } from "../../core/series/stack-order.ts";
import { action, option, phrase, type Sentence } from "../../core/text/phrase.ts";
import { isAncestor } from "../../io/git/history.ts";
import { catalogOf } from "../../io/store/tips.ts";
import { summariseReviews, type Summary } from "../catalog/summaries.ts";
import { defaultBranch } from "../code/branches.ts";
import { readVerdicts } from "../gate/verdicts.ts";
import { openReview } from "../open/open.ts";
import type { OpenReview } from "../open/open-review.ts";
import { readWorkspace } from "../open/workspace.ts";
import { branchOfReview, findParents, lineBelow, tipOfReview } from "./parents.ts";
import { seriesOf } from "./series.ts";

export const StackedReview = z.extend(z.pick(Review, { id: true, state: true, title: true }), {
  branch: z.nullable(z.string()),
  parent: z.nullable(z.string()),
  notes: z.record(Status, z.int()),
  verdicts: z.array(VerdictView),
  /** Whether its parent's branch has moved on, so that it needs a rebase. */
  behind: z.boolean(),
});
export type StackedReview = z.infer<typeof StackedReview>;

export interface Stack {
  /** Every review of this clone. */
  all: Summary[];
  parents: Map<string, Summary>;
  /** The lowest first. */
  below: Summary[];
  /** Those below, the review itself, and the open ones above it. Empty if it is in no stack. */
  members: Summary[];
}

export async function readStack({ repo, id }: OpenReview): Promise<Stack> {
  const hasOthers = [...catalogOf(repo.refs).tips.keys()].some((other) => other !== id);
  const all = hasOthers ? await summariseReviews(repo, {}) : [];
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
    members: ordered.length > 1 ? ordered.map(({ review }) => review.it) : [],
  };
}

/** Each review of the stack with its state. */
export async function describeStack(open: OpenReview, stack: Stack): Promise<StackedReview[]> {
  const { repo } = open;
  const described: StackedReview[] = [];
  for (const member of stack.members) {
    const { id, state, title, notes } = member;
    const parent = stack.parents.get(id);
    const [tip, under] = [member, parent].map((it) => it && tipOfReview(repo, it));
    const opened =
      id === open.id
        ? open
        : await openReview(await readWorkspace(repo, { review: id, view: "committed" }));
    described.push({
      id,
      state,
      title,
      branch: branchOfReview(member),
      parent: parent?.id ?? null,
      notes,
      verdicts: await readVerdicts(opened),
      behind: tip && under ? !(await isAncestor(repo, under, tip)) : false,
    });
  }
  return described;
}

/** Tells a branch whose change holds another reviewed branch how to leave that out. */
export async function stackHint(open: OpenReview, { all }: Stack): Promise<Sentence | undefined> {
  const { repo, id, source, code } = open;
  if (source.kind !== "branch") return undefined;
  const own = [source.branch, defaultBranch(repo)?.name];
  const others = all.filter(
    (it) =>
      it.id !== id && it.state === "open" && !own.includes(branchOfReview(it) ?? source.branch),
  );
  const byTip = new Map(others.map((it) => [tipOfReview(repo, it), it]));
  if (byTip.size === 0) return undefined;
  const { commits } = await seriesOf(open);
  const nearest = commits.findLast(({ view }) => view.id !== code.head && byTip.has(view.id));
  const other = nearest && byTip.get(nearest.view.id);
  return (
    other &&
    phrase`${source.branch} sits on ${branchOfReview(other) ?? other.id}, which has a review of its own; ${action("start", option("stack"))} leaves its commits out of this one`
  );
}

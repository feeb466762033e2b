// Whether each verdict holds for the code as it is now.
import { eventsIn, isOverruled, verdictsOf, type Weighed } from "../../core/gate/blockers.ts";
import { ownersOfAny } from "../../core/gate/owners.ts";
import { once } from "../../core/memoize.ts";
import { eventsOf, fold } from "../../core/review/fold.ts";
import { seenBy } from "../../core/review/seen.ts";
import { speakerKey } from "../../core/review/speaker.ts";
import {
  isDismissal,
  isRequest,
  onePerSpeaker,
  type Standing,
  stateByChangeId,
  type VerdictEvent,
  verdictView,
  type VerdictView,
} from "../../core/review/verdicts.ts";
import { isAncestor } from "../../io/git/history.ts";
import { judgedChange } from "../code/change-id.ts";
import type { OpenReview } from "../open/open-review.ts";
import { Change } from "./change.ts";
import { type Gate, usualGate } from "./gate.ts";
import { withProofs } from "./proofs.ts";

/** Tells whether a verdict of this review is on today's code. */
export type Test = (verdict: VerdictEvent, weighed: Weighed) => Promise<Standing>;

/** Each speaker's latest verdict. The change is not read unless there is one. */
export async function readVerdicts(open: OpenReview): Promise<VerdictView[]> {
  if (!eventsIn(open).some(({ type }) => type === "verdict")) return [];
  const gate = await usualGate(open.repo);
  const test = testOn(gate, open);
  const [requests, approvals] = await Promise.all([
    requestsIn(gate, open, { reviews: [open], paths: open.code.changedPaths, test }),
    approvalsIn(gate, open, test),
  ]);
  return withProofs(gate, [open], inOrderGiven([open], onePerSpeaker([...approvals, ...requests])));
}

export function inOrderGiven(reviews: readonly Weighed[], views: VerdictView[]): VerdictView[] {
  const speakers = reviews.flatMap((it) => eventsOf(eventsIn(it), "verdict").map(speakerKey));
  return views.toSorted(
    (a, b) => speakers.indexOf(speakerKey(a)) - speakers.indexOf(speakerKey(b)),
  );
}

export interface RequestContext {
  /** Those whose events may lift or overrule a request. */
  reviews: readonly Weighed[];
  /** The changed paths, whose owners may overrule. */
  paths: readonly string[];
  /** Null where no edit lapses a request, as under a policy. */
  test: Test | null;
}

export async function requestsIn(
  gate: Gate,
  weighed: Weighed,
  { reviews, paths, test }: RequestContext,
): Promise<VerdictView[]> {
  if (!eventsOf(eventsIn(weighed), "verdict").some(isRequest)) return [];
  const rules = { owners: ownersOfAny(gate.rules.ownersOf, paths), authorsMay: false };
  const requests = await gate.decide((trusts) =>
    verdictsOf(weighed, reviews, trusts)
      .filter(isRequest)
      .map((event) => ({ event, overruled: isOverruled(event, reviews, rules, trusts) })),
  );
  const standingOf = async (event: VerdictEvent, overruled: boolean): Promise<Standing> => {
    if (overruled) return { state: "lapsed", discounted: "overruled" };
    if (isDismissal(event)) return { state: "lapsed" };
    return test && !gate.strict ? test(event, weighed) : { state: "standing" };
  };
  return Promise.all(
    requests.map(async ({ event, overruled }) =>
      verdictView(event, await standingOf(event, overruled)),
    ),
  );
}

export async function approvalsIn(
  gate: Gate,
  weighed: Weighed,
  test: Test,
): Promise<VerdictView[]> {
  const approvals = await gate.decide((trusts) =>
    verdictsOf(weighed, [], trusts)
      .filter((event) => !isRequest(event))
      .map((event) => ({ event, trusted: trusts(weighed, event) })),
  );
  return Promise.all(
    approvals.map(async ({ event, trusted }) => {
      const standing = await test(event, weighed);
      if (standing.state !== "standing") return verdictView(event, standing);
      const isOwn = gate.strict && event.change?.authors.includes(speakerKey(event));
      const discounted = isOwn ? "author" : trusted ? standing.discounted : "unsigned";
      return verdictView(event, { state: "standing", ...(discounted && { discounted }) });
    }),
  );
}

/** The test of a policy: an approval is of a tree, or does not count. */
export function treeTest(change: Change | null): Test {
  return async ({ change: recorded, head }) => {
    const same = recorded && change ? await change.is(recorded) : null;
    if (same !== null) return { state: same ? "standing" : "lapsed" };
    const mayStand = !change || head === change.head;
    return { state: mayStand ? "standing" : "unknown", discounted: "unrecorded" };
  };
}

/** The test for a review's own code. Without a policy, the change id decides what the trees cannot. */
export function testOn(gate: Gate, open: OpenReview): Test {
  const change = Change.of(open);
  if (gate.strict && !open.code.missing) return treeTest(change);
  const judged = once(() => judgedChange(open));
  const stateOf = async (verdict: VerdictEvent, weighed: Weighed) => {
    const same = verdict.change && change ? await change.is(verdict.change) : null;
    if (same || (same === null && isOnSameCommits(verdict, weighed, change))) return "standing";
    return same === false && !isRequest(verdict)
      ? "lapsed"
      : stateByChangeId(verdict, await judged());
  };
  return async (verdict, weighed) => {
    const state = await stateOf(verdict, weighed);
    if (state !== "standing" || isRequest(verdict)) return { state };
    // Without the base, nothing tells whether another one has brought in more commits.
    if (open.code.missing)
      return { state: sinceApproval(open, verdict, weighed).hasOtherBase ? "unknown" : state };
    return (await isOnOtherBase(gate, open, verdict, weighed))
      ? { state: "lapsed", discounted: "other-base" }
      : { state };
  };
}

/** Whether a verdict that names only its head is on these very commits. Attributes can change its change id. */
function isOnSameCommits(verdict: VerdictEvent, { review }: Weighed, change: Change | null) {
  const versions = review?.versions.filter(({ head }) => head === verdict.head) ?? [];
  return (
    verdict.head === change?.head &&
    !verdict.foreign &&
    versions.length > 0 &&
    versions.every(({ base }) => base === change.base)
  );
}

/**
 * Whether the review was given another base after the approval, and that has commits which the target
 * lacks. They would otherwise go in unread.
 */
async function isOnOtherBase(
  { repo, target }: Gate,
  open: OpenReview,
  approval: VerdictEvent,
  weighed: Weighed,
): Promise<boolean> {
  const { code } = open;
  if (code.base === null || code.base === approval.change?.base) return false;
  const { base, hasOtherBase } = sinceApproval(open, approval, weighed);
  if (!hasOtherBase || base === code.base) return false;
  for (const known of [target?.tip, base])
    if (known && (await isAncestor(repo, code.base, known).catch(() => false))) return false;
  return true;
}

/** The commit that an approved change started from, and whether the review has named another base since. */
function sinceApproval({ source }: OpenReview, approval: VerdictEvent, { stored }: Weighed) {
  const seen = seenBy(stored.entries, [approval]);
  const then = fold(
    stored.id,
    stored.entries.filter(({ id }) => seen.has(id)),
  );
  const namedBase = (it = source) =>
    it.kind === "branch" ? it.base : it.kind === "range" ? it.from : it.kind;
  return {
    base: approval.change?.base ?? then?.versions.at(-1)?.base,
    hasOtherBase: namedBase(then?.source) !== namedBase(),
  };
}

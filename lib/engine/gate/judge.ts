// Weighs reviews against a change, and gives every reason why it may not go in.
import { unique } from "../../core/collections.ts";
import { eventsIn, isOverruled, unsettledNotes } from "../../core/gate/blockers.ts";
import { ownerReasons, ownersOfAny } from "../../core/gate/owners.ts";
import {
  approvalReasons,
  blockingNotes,
  noteReasons,
  type Reason,
  reason,
  requestReasons,
} from "../../core/review/gate.ts";
import type { Note } from "../../core/review/review.ts";
import { onePerSpeaker, standingApprovals, type VerdictView } from "../../core/review/verdicts.ts";
import { plural, shortId } from "../../core/text/wording.ts";
import type { Loaded } from "../catalog/load.ts";
import type { OpenReview } from "../open/open-review.ts";
import { Change } from "./change.ts";
import type { Gate } from "./gate.ts";
import { History } from "./history.ts";
import { type Part, PartFinder } from "./parts.ts";
import { objectingReviews } from "./related.ts";
import { approvalsIn, inOrderGiven, type RequestContext, requestsIn, testOn } from "./verdicts.ts";

export interface Judgement {
  /** Empty if the change passes. */
  reasons: Reason[];
  /** One for each speaker. */
  verdicts: VerdictView[];
  /** The fewest that stand for any part. */
  approvals: number;
  /** Each review that was weighed, with what blocks in it. */
  blockers: Blockers[];
  /** The changed paths. */
  paths: readonly string[];
  /** Under a policy, lowest first. */
  parts: Part[];
}

export interface Blockers extends Loaded {
  notes: Note[];
  /** Lapsed and overruled ones too. */
  requests: VerdictView[];
  invalid: Loaded["stored"]["invalid"];
}

/**
 * Judges a review's code as one change.
 * @param reviews those to weigh. A closed one's approvals count only if it is the review itself.
 * @param requestsLapse false where the code may be another change than the one that they were about
 */
export async function judgeReview(
  gate: Gate,
  open: OpenReview,
  reviews: readonly Loaded[],
  requestsLapse: boolean,
): Promise<Judgement> {
  const { approvals: required, ownersOf } = gate.rules;
  const [test, paths] = [testOn(gate, open), open.code.changedPaths];
  const approving = reviews.filter((it) => it.stored.id === open.id || it.review?.state === "open");
  const context = { reviews, paths, test: requestsLapse ? test : null };
  const [blockers, approvals] = await Promise.all([
    Promise.all(reviews.map((loaded) => blockersIn(gate, loaded, context))),
    Promise.all(approving.map((loaded) => approvalsIn(gate, loaded, test))),
  ]);
  const verdicts = shownVerdicts(blockers, approvals.flat());
  return {
    reasons: [
      ...blockers.flatMap((it) => blockerReasons(gate, it, open.id)),
      ...approvalReasons(verdicts, required),
      ...ownerReasons(ownersOf, paths, verdicts),
    ],
    verdicts,
    approvals: standingApprovals(verdicts).length,
    blockers,
    paths,
    parts: [],
  };
}

/**
 * Judges, under a policy, all commits that `head` has and `target` lacks.
 * @param own the review that was asked about and those that go with it, if any
 */
export async function judgeCommits(
  gate: Gate,
  { target, head }: { target: string | null; head: string },
  own: readonly Loaded[] = [],
): Promise<Judgement> {
  const history = await History.read(gate, target, head, own);
  const whole = { base: await history.baseOf(head), head };
  const approving = own.filter(({ review }) => review);
  const finder = new PartFinder(gate, history, head, approving);
  const parts = await finder.find(whole);
  const [first] = parts;
  const isWhole = first?.change.base === whole.base && first.change.head === head;
  const change = isWhole ? first.change : new Change(gate.repo, whole);
  const known = unique([...own, ...parts.flatMap(({ reviews }) => reviews)]);
  const changes = unique([change, ...parts.map((part) => part.change)]);
  const weighed = [...known, ...(await objectingReviews(gate, history, changes, known))];
  const { names: paths } = await change.files();
  const lifting = history.reviews.filter((loaded) =>
    eventsIn(loaded).some((it) => it.type === "overrule" || "lifts" in it),
  );
  const context = { reviews: lifting, paths, test: null };
  const blockers = await Promise.all(weighed.map((loaded) => blockersIn(gate, loaded, context)));
  const needsApproval = gate.rules.approvals > 0 || gate.rules.ownersOf !== null;
  const hollow = needsApproval ? await finder.findHollowMerge(parts) : undefined;
  return {
    reasons: [
      ...blockers.flatMap((it) => blockerReasons(gate, it, own[0]?.stored.id)),
      ...parts.flatMap((part) => partReasons(part, parts.length > 1)),
      ...(hollow
        ? [reason("unreviewed_commits", `merge ${shortId(hollow)} drops the commits that it adds`)]
        : []),
    ],
    verdicts: shownVerdicts(blockers, parts.at(-1)?.approvals ?? []),
    approvals: Math.min(...parts.map(({ approvals }) => standingApprovals(approvals).length)),
    blockers,
    paths,
    parts,
  };
}

async function blockersIn(gate: Gate, loaded: Loaded, context: RequestContext): Promise<Blockers> {
  const { stored, review } = loaded;
  const { severity, ownersOf } = gate.rules;
  const [requests, found] = await Promise.all([
    requestsIn(gate, loaded, context),
    gate.decide((trusts) => ({
      notes: gate.signatures
        ? unsettledNotes(loaded, severity, trusts)
        : blockingNotes(review?.notes ?? [], severity),
      invalid: stored.invalid.filter(({ id }) => {
        const rules = { owners: ownersOfAny(ownersOf, context.paths), authorsMay: !gate.strict };
        return !isOverruled({ id }, context.reviews, rules, trusts);
      }),
    })),
  ]);
  return { stored, review, requests, ...found };
}

function shownVerdicts(blockers: readonly Blockers[], approvals: VerdictView[]): VerdictView[] {
  const requests = blockers.flatMap((it) => it.requests);
  return inOrderGiven(blockers, onePerSpeaker([...approvals, ...requests]));
}

function blockerReasons({ rules }: Gate, blockers: Blockers, ownId?: string): Reason[] {
  const { stored, notes, requests, invalid } = blockers;
  const reasons = [
    ...noteReasons(notes, rules.severity),
    ...requestReasons(requests),
    ...invalid.slice(0, 1).map((first) => {
      const message = `${plural(invalid.length, "event")} cannot be read (${shortId(first.id)}: ${first.reason})`;
      return reason("invalid_events", message, invalid);
    }),
  ];
  if (stored.id === ownId) return reasons;
  return reasons.map((it) => ({
    ...it,
    message: `${it.message}, in review ${stored.id}`,
    review: stored.id,
  }));
}

function partReasons({ change: { base, head }, reasons }: Part, isOneOfMany: boolean): Reason[] {
  const commits = base === null ? `up to ${shortId(head)}` : `${shortId(base)}..${shortId(head)}`;
  return isOneOfMany
    ? reasons.map((it) => ({ ...it, message: `${commits}: ${it.message}`, part: { base, head } }))
    : reasons;
}

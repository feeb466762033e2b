// What people read for each status, decision and verdict, in every front end, report and forge.
import type { Decision, Verdict } from "../review/event.ts";
import type { Status } from "../review/review.ts";
import type { Proof } from "../review/speaker.ts";
import type { Discount } from "../review/verdicts.ts";
import type { NoteView } from "../review/view.ts";
import type { CommitName, LostCommit } from "../series/commit.ts";
import { capitalised, lineSpan, plural } from "./wording.ts";

export const STATUS_LABELS: Record<Status, string> = {
  open: "open",
  resolved: "resolved",
  dismissed: "dismissed",
  "accepted-risk": "risk accepted",
};

export const DISCOUNT_LABELS: Record<Discount, string> = {
  author: "does not count: an author of the change",
  unsigned: "does not count without a valid signature",
  unrecorded: "does not count: cannot tell of which tree",
  "other-base": "lapsed: put on other commits since",
  landed: "lapsed: has landed once",
  overruled: "overruled",
};

export const INBOX_LABELS = {
  you: "Your turn",
  others: "Waiting for others",
  ready: "Ready to land",
  landed: "Landed",
};

export const PROOF_LABELS: Record<Proof, string> = {
  verified: "verified",
  unsigned: "not signed",
  false: "false signature",
};

const LOST_COMMIT_LABELS: Record<LostCommit["reason"], string> = {
  dropped: "was dropped from the review",
  ambiguous: "cannot be told from others",
  unavailable: "is not in this clone",
};

/** "commit 2", or what has become of a note's commit. Empty for a note that is about none. */
export function commitLabel({
  commit,
  lostCommit,
}: {
  commit: CommitName | null;
  lostCommit?: LostCommit | undefined;
}): string {
  if (lostCommit?.inBase) return `its commit "${lostCommit.subject}" is in the base now`;
  if (lostCommit)
    return `its commit "${lostCommit.subject}" ${LOST_COMMIT_LABELS[lostCommit.reason]}`;
  return commit ? `commit ${commit.number}` : "";
}

/** Where a note is, short of its file's name: "Lines 20-24", "Whole file", "Commit message". */
export function placeInFileLabel({ anchor, message, commit, lostCommit }: NoteView): string {
  if (!anchor && (commit ?? lostCommit)) return message ? "Commit message" : "Whole commit";
  if (!anchor) return "Whole review";
  if (!anchor.current) return `Unplaced (${anchor.state})`;
  const { start, end, side } = anchor.current;
  const lines = start && end ? `${start === end ? "Line" : "Lines"} ${lineSpan(start, end)}` : null;
  return `${lines ?? "Whole file"}${side === "old" ? ", old side" : ""}`;
}

interface Label {
  /** As an order: "accept the risk". */
  order: string;
  /** After the name of who did it: "accepted the risk". */
  done: string;
  /** On its own: "risk accepted". */
  state: string;
  /** What joins `order` or `done` to an object: "accepted the risk of this". */
  before?: string;
}

export const LABELS: Record<Decision | Verdict | "edit" | "move", Label> = {
  resolve: { order: "resolve", done: "resolved", state: "resolved" },
  dismiss: { order: "dismiss", done: "dismissed", state: "dismissed" },
  "accept-risk": {
    order: "accept the risk",
    done: "accepted the risk",
    state: "risk accepted",
    before: "of",
  },
  reopen: { order: "reopen", done: "reopened", state: "reopened" },
  edit: { order: "edit", done: "edited", state: "edited" },
  move: { order: "move", done: "moved", state: "moved" },
  approve: { order: "approve", done: "approved", state: "approved" },
  "request-changes": {
    order: "request changes",
    done: "requested changes",
    state: "changes requested",
    before: "in",
  },
};

export type Labelled = keyof typeof LABELS;

/** "Resolve 1a2b3c4d", "Approve" */
export function orderLabel(type: Labelled, object?: string): string {
  return capitalised(withObject(type, LABELS[type].order, object));
}

/** "resolved this", "proposed to accept the risk" */
export function doneLabel(
  { type, proposal }: { type: Labelled; proposal?: boolean | undefined },
  object?: string,
): string {
  const { order, done } = LABELS[type];
  return withObject(type, proposal ? `proposed to ${order}` : done, object);
}

function withObject(type: Labelled, verb: string, object: string | undefined): string {
  return object === undefined
    ? verb
    : [verb, LABELS[type].before, object].filter(Boolean).join(" ");
}

/** What one and several events of a type are called, in the order to name them. */
const COUNTED: Record<string, [one: string, many?: string]> = {
  note: ["note"],
  reply: ["reply", "replies"],
  edit: ["edit"],
  withdraw: ["withdrawal"],
  resolve: ["resolved note"],
  dismiss: ["dismissed note"],
  "accept-risk": ["accepted risk"],
  reopen: ["reopened note"],
  proposal: ["proposed decision"],
  move: ["moved note"],
  approve: ["approval"],
  "request-changes": ["request for changes", "requests for changes"],
  overrule: ["overruling"],
  request: ["request for a review", "requests for a review"],
  viewed: ["mark of viewed files", "marks of viewed files"],
  version: ["new version"],
  describe: ["new description"],
  close: ["closing"],
  receipt: ["record of a post", "records of posts"],
};

/** "2 notes, 1 reply and 1 approval", from counts by type. A start and its version go without saying. */
export function eventsLabel(types: Record<string, number>): string {
  const { start = 0, version = 0, signature: _, ...rest } = types;
  const counts: Record<string, number> = { ...rest, version: start > 0 ? 0 : version };
  const others = Object.entries(counts).filter(([type]) => !Object.hasOwn(COUNTED, type));
  const other = others.reduce((sum, [, count]) => sum + count, 0);
  const words = [
    ...Object.entries(COUNTED).flatMap(([type, names]) => {
      const count = counts[type] ?? 0;
      return count > 0 ? plural(count, ...names) : [];
    }),
    ...(other > 0 ? [plural(other, "other event")] : []),
  ];
  const last = words.pop() ?? (start > 0 ? "the start" : "a signature");
  return words.length > 0 ? `${words.join(", ")} and ${last}` : last;
}

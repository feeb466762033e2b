// What people read for each status, decision and verdict, in every front end, report and forge.
import type { Decision, Verdict } from "../review/event.ts";
import type { Status } from "../review/review.ts";
import { capitalised } from "./wording.ts";

export const STATUS_LABELS: Record<Status, string> = {
  open: "open",
  resolved: "resolved",
  dismissed: "dismissed",
  "accepted-risk": "risk accepted",
};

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

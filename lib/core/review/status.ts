// A note's status, and the decisions that set it.
import type { Decision } from "./event.ts";
import type { Note, NoteEvent, Status } from "./review.ts";

export const STATUS_AFTER: Record<Decision, Status> = {
  resolve: "resolved",
  dismiss: "dismissed",
  "accept-risk": "accepted-risk",
  reopen: "open",
};

export const DECISION_FOR: Record<Status, Decision> = {
  open: "reopen",
  resolved: "resolve",
  dismissed: "dismiss",
  "accepted-risk": "accept-risk",
};

/** The decision that gave a note its status. */
export function standingDecision({ events }: Pick<Note, "events">): NoteEvent | undefined {
  return events.findLast(({ type, proposal }) => type in STATUS_AFTER && !proposal);
}

/** Whether someone has yet to decide: the note is open, or a proposal on it awaits a person. */
export function isPending({ status, proposed }: Pick<Note, "status" | "proposed">): boolean {
  return status === "open" || proposed !== null;
}

import type { Decision, NewEvent, Provenance } from "./event.ts";
import type { Note, NoteEvent, Reply, Status } from "./review.ts";
import { isPerson } from "./speaker.ts";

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

type Owned = Pick<Note, "provenance" | "events">;

export interface Decider {
  provenance: Provenance;
  /** `review.agentsDecide` */
  agentsDecide: boolean;
}

/** The decision that gave a note its status. */
export function standingDecision({ events }: Pick<Note, "events">): NoteEvent | undefined {
  return events.findLast(({ type, proposal }) => type in STATUS_AFTER && !proposal);
}

/** A person has the last word on what people wrote, imported words included, and on what people decided. */
function belongsToPerson(note: Owned): boolean {
  return [note, standingDecision(note)].some((it) => it && isPerson(it));
}

/** Whether this writer may only propose changes to the note. */
export function mayOnlyPropose(note: Owned, { provenance, agentsDecide }: Decider): boolean {
  return provenance.kind === "agent" && !agentsDecide && belongsToPerson(note);
}

/** Whether this writer may edit the note, or that reply to it. Decisions protect the note alone. */
export function mayEdit(note: Note, reply: Reply | null | undefined, decider: Decider): boolean {
  return !mayOnlyPropose(reply ? { ...reply, events: [] } : note, decider);
}

/** Whether the decision leaves the note waiting for a person. One that withdraws a proposal does not. */
export function isProposal(note: Note, decision: Decision, decider: Decider): boolean {
  return mayOnlyPropose(note, decider) && STATUS_AFTER[decision] !== note.status;
}

/** The event that records a decision, or null if it would change nothing. */
export function planDecision(
  note: Note,
  decision: Decision,
  body: string | undefined,
  decider: Decider,
): NewEvent | null {
  const status = STATUS_AFTER[decision];
  const proposal = mayOnlyPropose(note, decider);
  const standing = proposal
    ? (note.proposed ?? note.status) === status
    : note.status === status && note.proposed === null;
  const repeated = body === undefined || body === note.events.at(-1)?.body;
  if (standing && repeated) return null;
  return { type: decision, note: note.id, body, proposal: proposal || undefined };
}

/** Whether someone has yet to decide: the note is open, or a proposal on it awaits a person. */
export function isPending({ status, proposed }: Pick<Note, "status" | "proposed">): boolean {
  return status === "open" || proposed !== null;
}

import type { Decision, Draft, Provenance } from "./event.ts";
import type { Note, Status } from "./review.ts";

export const STATUS_AFTER: Record<Decision, Status> = {
  resolve: "resolved",
  dismiss: "dismissed",
  "accept-risk": "accepted-risk",
  reopen: "open",
};

type Owned = Pick<Note, "provenance" | "events">;

export interface Decider {
  provenance: Provenance;
  /** `review.agentsDecide` */
  agentsDecide: boolean;
}

/** A person has the last word on what people wrote, imported words included, and on what people decided. */
function belongsToPerson(note: Owned): boolean {
  const decided = note.events.findLast((event) => event.type in STATUS_AFTER && !event.proposal);
  return [note, decided].some(
    (it) => it?.provenance.kind === "human" || it?.provenance.kind === "import",
  );
}

/** Whether this writer may only propose changes to the note. */
export function mayOnlyPropose(note: Owned, { provenance, agentsDecide }: Decider): boolean {
  return provenance.kind === "agent" && !agentsDecide && belongsToPerson(note);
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
): Draft | null {
  const status = STATUS_AFTER[decision];
  const proposal = mayOnlyPropose(note, decider);
  const standing = proposal
    ? (note.proposed ?? note.status) === status
    : note.status === status && note.proposed === null;
  const repeated = body === undefined || body === note.events.at(-1)?.body;
  if (standing && repeated) return null;
  return { type: decision, note: note.id, body, proposal: proposal || undefined };
}

import type { Decision, NewEvent } from "./event.ts";
import { mayDecide, type Permissions } from "./permissions.ts";
import type { Note } from "./review.ts";
import { STATUS_AFTER } from "./status.ts";

/** Whether the decision leaves the note waiting for a person. One that withdraws a proposal does not. */
export function isProposal(note: Note, decision: Decision, permissions: Permissions): boolean {
  return !mayDecide(permissions, note) && STATUS_AFTER[decision] !== note.status;
}

/**
 * The event that records a decision, or null if it would change nothing. A signed one is always recorded,
 * as the one before it may lack a signature that counts.
 */
export function planDecision(
  note: Note,
  decision: Decision,
  body: string | undefined,
  permissions: Permissions,
): NewEvent | null {
  const status = STATUS_AFTER[decision];
  const proposal = !mayDecide(permissions, note);
  const standing = proposal
    ? (note.proposed ?? note.status) === status
    : note.status === status && note.proposed === null;
  const repeated = body === undefined || body === note.events.at(-1)?.body;
  if (standing && repeated && !permissions.signs) return null;
  return { type: decision, note: note.id, body, proposal: proposal || undefined };
}

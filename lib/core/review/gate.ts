import * as z from "zod/mini";
import { plural } from "../text/wording.ts";
import { Id, type Severity } from "./event.ts";
import { passes } from "./filter.ts";
import type { Note } from "./review.ts";
import { standingApprovals, standingRequests, type VerdictView } from "./verdicts.ts";

/** Why a review does not pass. `ids` are those of the notes or the verdicts in question. */
export const Reason = z.object({
  code: z.enum(["open_notes", "changes_requested", "too_few_approvals"]),
  message: z.string(),
  ids: z.array(Id),
});
export type Reason = z.infer<typeof Reason>;

export interface Policy {
  /** An open note of this severity or more blocks. */
  severity: Severity;
  approvals: number;
}

/**
 * The open notes of at least this severity, placed or not: a note that has lost its place has not been
 * dealt with.
 */
export function blockingNotes(notes: readonly Note[], least: Severity): Note[] {
  return notes.filter((note) => passes(note, { status: ["open"], severity: least }));
}

export function reasonsAgainst(
  notes: readonly Note[],
  verdicts: readonly VerdictView[],
  policy: Policy,
): Reason[] {
  const open = blockingNotes(notes, policy.severity);
  const [requests, approvals] = [standingRequests(verdicts), standingApprovals(verdicts)];
  const reasons: Reason[] = [];
  const add = (code: Reason["code"], about: readonly { id: string }[], message: string) =>
    reasons.push({ code, message, ids: about.map(({ id }) => id) });
  if (open.length > 0)
    add(
      "open_notes",
      open,
      `${plural(open.length, "open note")} of severity ${policy.severity} or more`,
    );
  if (requests.length > 0)
    add(
      "changes_requested",
      requests,
      `changes requested by ${requests.map(({ author }) => author.name).join(", ")}`,
    );
  if (approvals.length < policy.approvals)
    add(
      "too_few_approvals",
      approvals,
      `${approvals.length} of ${plural(policy.approvals, "required approval")}`,
    );
  return reasons;
}

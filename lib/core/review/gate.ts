// The reasons for which a change does not pass.
import * as z from "zod/mini";
import { ObjectId } from "../changeset/changeset.ts";
import { unique } from "../collections.ts";
import { plural } from "../text/wording.ts";
import { Id, type Severity } from "./event.ts";
import { passes } from "./filter.ts";
import type { Note } from "./review.ts";
import { standingApprovals, standingRequests, type VerdictView } from "./verdicts.ts";

/** Why a change does not pass. `ids` are those of the notes, verdicts or events in question. */
export const Reason = z.object({
  code: z.enum([
    "open_notes",
    "changes_requested",
    "too_few_approvals",
    "owner_approval_missing",
    "invalid_events",
    "unreviewed_commits",
    "faulty_policy",
    "cannot_tell",
  ]),
  message: z.string(),
  ids: z.array(Id),
  /** The review that they are in, if it is not the one that was checked. */
  review: z.optional(z.string()),
  /** The commits that it is about, if the change was judged in several parts. */
  part: z.optional(z.object({ base: z.nullable(ObjectId), head: ObjectId })),
  /** The files that lack an owner's approval, and the addresses of which any one can give it. */
  paths: z.optional(z.array(z.string())),
  owners: z.optional(z.array(z.string())),
});
export type Reason = z.infer<typeof Reason>;

export interface Thresholds {
  /** An open note of this severity or more blocks. */
  severity: Severity;
  approvals: number;
}

export function reason(
  code: Reason["code"],
  message: string,
  about: readonly { id: string }[] = [],
): Reason {
  return { code, message, ids: about.map(({ id }) => id) };
}

/**
 * The open notes of at least this severity, placed or not: a note that has lost its place has not been
 * dealt with.
 */
export function blockingNotes(notes: readonly Note[], least: Severity): Note[] {
  return notes.filter((note) => passes(note, { status: ["open"], severity: least }));
}

/** @param blocking those that look settled among them lack a signature */
export function noteReasons(blocking: readonly Note[], least: Severity): Reason[] {
  if (blocking.length === 0) return [];
  const unsigned = blocking.length - blockingNotes(blocking, least).length;
  const open = `${plural(blocking.length, "open note")} of severity ${least} or more`;
  const more = unsigned > 0 ? `, counting ${unsigned} that no signer has settled` : "";
  return [reason("open_notes", open + more, blocking)];
}

export function requestReasons(verdicts: readonly VerdictView[]): Reason[] {
  const requests = standingRequests(verdicts);
  const names = unique(requests.map(({ author }) => author.name)).join(", ");
  return requests.length === 0
    ? []
    : [reason("changes_requested", `changes requested by ${names}`, requests)];
}

export function approvalReasons(verdicts: readonly VerdictView[], required: number): Reason[] {
  const approvals = standingApprovals(verdicts);
  const message = `${approvals.length} of ${plural(required, "required approval")}`;
  return approvals.length < required ? [reason("too_few_approvals", message, approvals)] : [];
}

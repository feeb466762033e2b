import * as z from "zod/mini";
import { Severity } from "../core/review/event.ts";
import { blockingNotes, Reason, reasonsAgainst } from "../core/review/gate.ts";
import { standingApprovals, VerdictView } from "../core/review/verdicts.ts";
import { NoteView, ReviewView, SCHEMA } from "../core/review/view.ts";
import { phrase } from "../core/text/phrase.ts";
import { shortId } from "../core/text/wording.ts";
import { howToGetReviews } from "../engine/catalog/load.ts";
import { findBase } from "../engine/code/base.ts";
import { tipOf } from "../engine/code/branches.ts";
import { readVerdicts } from "../engine/code/change-id.ts";
import { compare } from "../engine/code/code.ts";
import { openReview } from "../engine/open/open.ts";
import type { OpenReview } from "../engine/open/open-review.ts";
import { siblingReviews } from "../engine/open/siblings.ts";
import { missingCodeWarning, reviewView } from "../engine/open/view.ts";
import { readWorkspace, type Workspace } from "../engine/open/workspace.ts";
import type { ReadOptions } from "../engine/options.ts";
import { placeNotes } from "../engine/place/place.ts";
import { isAncestor } from "../io/git/history.ts";
import { withRepository } from "../io/git/repository.ts";
import { Snapshot } from "../io/git/snapshot.ts";
import { checkOptions, Count, READ_OPTIONS } from "./arguments.ts";

export interface CheckOptions extends ReadOptions {
  /** An open note of this severity or more blocks. Defaults to `high`. */
  severity?: Severity | undefined;
  /** How many people's approvals must stand. Defaults to 0. */
  approvals?: number | undefined;
}

export const Checked = z.object({
  schema: z.literal(SCHEMA),
  ok: z.boolean(),
  reasons: z.array(Reason),
  review: z.nullable(ReviewView),
  severity: Severity,
  approvals: z.object({ required: z.int(), standing: z.int() }),
  verdicts: z.array(VerdictView),
  /** Those that block. */
  notes: z.array(NoteView),
  hint: z.optional(z.string()),
});
export type Checked = z.infer<typeof Checked>;

/** Whether the change may go in, and if not, every reason. */
export async function checkReview(options: CheckOptions = {}): Promise<Checked> {
  options = checkOptions({ ...READ_OPTIONS, severity: Severity, approvals: Count }, options);
  const { severity = "high", approvals = 0 } = options;
  return withRepository(options, async (repo) => {
    const workspace = await readWorkspace(repo, options);
    const open = await atCheckout(workspace, await openReview(workspace));
    const own = open.review?.notes ?? [];
    const all = [...own, ...(await siblingReviews(open, options)).flatMap(({ notes }) => notes)];
    const [verdicts, notes] = await Promise.all([
      readVerdicts(open),
      placeNotes(open, blockingNotes(own, severity)),
    ]);
    const missing = verdicts.some(({ state }) => state === "unknown") && missingCodeWarning(open);
    if (missing) workspace.warn(phrase`cannot tell whether every verdict stands: ${missing}`);
    const reasons = reasonsAgainst(all, verdicts, { severity, approvals });
    return {
      schema: SCHEMA,
      ok: reasons.length === 0,
      reasons,
      review: open.review && reviewView(open, open.review),
      severity,
      approvals: { required: approvals, standing: standingApprovals(verdicts).length },
      verdicts,
      notes,
      ...howToGetReviews(repo),
    };
  });
}

/**
 * The review on the commit that is checked out, where HEAD is detached as in a CI job. Judging the
 * review's last version would let any later edit through on its approvals.
 */
async function atCheckout(workspace: Workspace, open: OpenReview): Promise<OpenReview> {
  const { repo, head } = workspace;
  const { source, branch, code, review } = open;
  if (head.kind !== "detached" || source.kind !== "branch" || code.head === head.commit)
    return open;
  if (!branch) return open;
  const tip = tipOf(repo, branch);
  if (tip !== null && !(await isAncestor(repo, tip, head.commit))) {
    workspace.warn(`HEAD is not on ${branch.name}, so that branch is judged, at ${shortId(tip)}`);
    return open;
  }
  const base = await findBase(repo, {
    branch,
    head: head.commit,
    chosen: source.base,
    versions: review?.versions ?? [],
    hasTrackedEdits: () => Promise.resolve(false),
  });
  return { ...open, code: await compare(repo, base, new Snapshot(repo, head.commit)) };
}

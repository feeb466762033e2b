import * as z from "zod/mini";
import { ObjectId } from "../core/changeset/changeset.ts";
import { unique } from "../core/collections.ts";
import { Severity } from "../core/review/event.ts";
import { Reason } from "../core/review/gate.ts";
import { VerdictView } from "../core/review/verdicts.ts";
import { NoteView, ReviewView, SCHEMA } from "../core/review/view.ts";
import { phrase } from "../core/text/phrase.ts";
import { howToGetReviews } from "../engine/catalog/load.ts";
import type { Summary } from "../engine/catalog/summaries.ts";
import { check, type Ends } from "../engine/gate/check.ts";
import { readGate } from "../engine/gate/gate.ts";
import { withProofs } from "../engine/gate/proofs.ts";
import { missingCodeWarning, reviewView } from "../engine/open/view.ts";
import { readWorkspace } from "../engine/open/workspace.ts";
import type { ReadOptions } from "../engine/options.ts";
import { placeNotes } from "../engine/place/place.ts";
import { tipOfReview } from "../engine/series/parents.ts";
import { readStack, reviewsUnder, warnOfFaults } from "../engine/series/stack.ts";
import { withStoredHistory } from "../io/git/changes.ts";
import { checkOptions, Count, Flag, READ_OPTIONS } from "./arguments.ts";

export interface CheckOptions extends ReadOptions, Ends {
  /** An open note of this severity or more blocks. Defaults to `high`. It can only tighten a policy. */
  severity?: Severity | undefined;
  /** How many people's approvals must stand. Defaults to 0. It can only tighten a policy. */
  approvals?: number | undefined;
  /** Passes only if each review below this one does too. */
  stack?: boolean | undefined;
}

const Commits = z.object({ base: z.nullable(ObjectId), head: z.nullable(ObjectId) });

export const Checked = z.object({
  schema: z.literal(SCHEMA),
  ok: z.boolean(),
  reasons: z.array(Reason),
  review: z.nullable(ReviewView),
  judged: Commits,
  /** Where the policy was read, and what it asks besides the thresholds. Null if there is none. */
  policy: z.nullable(
    z.object({ target: z.string(), commit: ObjectId, owners: z.boolean(), signers: z.boolean() }),
  ),
  /** Under a policy, the changes that the commits were judged as, lowest first, and who approved each. */
  parts: z.array(z.extend(Commits, { ok: z.boolean(), reviews: z.array(z.string()) })),
  /** The ids of all reviews that were weighed. */
  weighed: z.array(z.string()),
  severity: Severity,
  approvals: z.object({ required: z.int(), standing: z.int() }),
  verdicts: z.array(VerdictView),
  /** Those that block. */
  notes: z.array(NoteView),
  /** With `stack`: the reviews below, the lowest first. Their reasons and notes are among those above. */
  stack: z.optional(z.array(z.extend(Commits, { review: z.string(), ok: z.boolean() }))),
  hint: z.optional(z.string()),
});
export type Checked = z.infer<typeof Checked>;

export const ENDS_OPTIONS = { head: z.string(), base: z.string() };

/** Whether the change may go in, and if not, every reason. */
export async function checkReview(options: CheckOptions = {}): Promise<Checked> {
  options = checkOptions(
    { ...READ_OPTIONS, ...ENDS_OPTIONS, severity: Severity, approvals: Count, stack: Flag },
    options,
  );
  const { checked, below } = await checkOne(options);
  return below ? withThoseBelow(checked, below, options) : checked;
}

function checkOne(options: CheckOptions) {
  return withStoredHistory(options, async (repo) => {
    const [workspace, gate] = await Promise.all([
      readWorkspace(repo, options),
      readGate(repo, options),
    ]);
    const { open, reasons, blockers, parts, ...found } = await check(workspace, gate, options);
    const [verdicts, notes] = await Promise.all([
      withProofs(gate, blockers, found.verdicts),
      Promise.all(
        blockers.map(({ stored: { id }, review, notes: blocking }) =>
          placeNotes({ ...open, id, review }, blocking),
        ),
      ),
    ]);
    const missing = verdicts.some(({ state }) => state === "unknown") && missingCodeWarning(open);
    if (missing) workspace.warn(phrase`cannot tell whether every verdict stands: ${missing}`);
    const { target, rules, strict } = gate;
    const [owners, signers] = [rules.ownersOf !== null, rules.signers !== null];
    const checked: Checked = {
      schema: SCHEMA,
      ok: reasons.length === 0,
      reasons,
      review: open.review && reviewView(open, open.review),
      judged: { base: open.code.base, head: open.code.head },
      policy:
        strict && target ? { target: target.name, commit: target.tip, owners, signers } : null,
      parts: parts.map(({ change: { base, head }, ...part }) => ({
        base,
        head,
        ok: part.reasons.length === 0,
        reviews: part.reviews.map(({ stored }) => stored.id),
      })),
      weighed: blockers.map(({ stored }) => stored.id),
      severity: rules.severity,
      approvals: { required: rules.approvals, standing: found.approvals },
      verdicts,
      notes: notes.flat(),
      ...howToGetReviews(repo),
    };
    if (!options.stack) return { checked, below: undefined };
    // A detached HEAD is what a check judges, unless it is told another commit.
    const headOf = (it: Summary) =>
      workspace.head.kind === "detached"
        ? (tipOfReview(repo, it) ?? it.reviewed.at(-1))
        : undefined;
    const stack = await readStack(open);
    warnOfFaults(stack.faults, options);
    const below = (await reviewsUnder(open, stack)).map((it) => ({
      review: it.id,
      head: headOf(it),
    }));
    return { checked, below };
  });
}

async function withThoseBelow(
  top: Checked,
  below: { review: string; head: string | undefined }[],
  options: CheckOptions,
): Promise<Checked> {
  const all = { ...top, stack: [] as NonNullable<Checked["stack"]> };
  for (const { review, head } of below) {
    const { checked } = await checkOne({ ...options, review, head, stack: false });
    const { ok, judged, reasons, notes, weighed } = checked;
    all.ok &&= ok;
    all.stack.push({ review, ok, ...judged });
    all.reasons.push(
      ...reasons.map((it) => ({
        ...it,
        review: it.review ?? review,
        message: `below, in ${review}: ${it.message}`,
      })),
    );
    all.notes.push(...notes.filter(({ id }) => !all.notes.some((it) => it.id === id)));
    all.weighed = unique([...all.weighed, ...weighed]);
  }
  return all;
}

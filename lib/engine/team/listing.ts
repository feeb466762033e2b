// Reviews as `list` and `inbox` show them.
import * as z from "zod/mini";
import { compareText } from "../../core/collections.ts";
import { Author } from "../../core/review/event.ts";
import { VerdictView } from "../../core/review/verdicts.ts";
import { Requested } from "../../core/team/requests.ts";
import { commitAuthor } from "../../io/git/people.ts";
import type { Repository } from "../../io/git/repository.ts";
import { ReviewOutline, type TeamSummary } from "../catalog/summaries.ts";
import { allTips } from "../code/branches.ts";
import { usualGate } from "../gate/gate.ts";
import { readVerdicts } from "../gate/verdicts.ts";
import { tryNewest } from "./newest.ts";

export const TeamReview = z.extend(ReviewOutline, {
  /** Whether its change is in the base branch: merged, squashed or rebased. */
  landed: z.boolean(),
  /** Of its last commit. Null if this clone lacks that. */
  author: z.nullable(Author),
  verdicts: z.array(VerdictView),
  requested: z.array(Requested),
});
export type TeamReview = z.infer<typeof TeamReview>;

export function teamReview(
  summary: TeamSummary,
  facts: Pick<TeamReview, "landed" | "author" | "verdicts">,
): TeamReview {
  const { id, state, source, title, revision, notes, updatedAt, parts } = summary;
  const { requested } = parts;
  return { id, state, source, title, revision, notes, updatedAt, ...facts, requested };
}

export function latestFirst(summaries: readonly TeamSummary[]): TeamSummary[] {
  return summaries
    .map((summary) => ({ summary, time: Date.parse(summary.updatedAt) }))
    .sort((a, b) => b.time - a.time || compareText(a.summary.id, b.summary.id))
    .map(({ summary }) => summary);
}

/** Who wrote the change: the author of the latest reviewed commit that this clone has. */
export async function authorOf(repo: Repository, summary: TeamSummary): Promise<Author | null> {
  if (summary.parts.uncommittedBy) return summary.parts.uncommittedBy;
  for (const commit of [...summary.reviewed.toReversed(), ...liveTips(repo, summary)]) {
    const author = await commitAuthor(repo, commit);
    if (author) return author;
  }
  return null;
}

/** The verdicts as `status` has them. The code is read only where their commits leave a doubt. */
export async function verdictsIn(
  repo: Repository,
  summary: TeamSummary,
  landed: boolean,
): Promise<VerdictView[]> {
  const { id, state, source, parts } = summary;
  if (parts.verdicts.length === 0 || state === "closed" || landed) return recordedVerdicts(summary);
  const tips = [...liveTips(repo, summary), ...summary.reviewed.slice(-1)];
  const isPlain =
    source.kind === "branch" &&
    !parts.isDisputed &&
    parts.verdicts.every(({ head }) => tips.every((tip) => tip === head)) &&
    !(await usualGate(repo)).strict;
  const open = isPlain ? null : await tryNewest(repo, id);
  return open ? readVerdicts(open) : recordedVerdicts(summary);
}

/** The verdicts of a review whose code is at rest. Only those on its last commit are known to stand. */
export function recordedVerdicts({ parts, reviewed }: TeamSummary): VerdictView[] {
  const last = parts.isDisputed ? undefined : reviewed.at(-1);
  return parts.verdicts.map((it) => (it.head === last ? { ...it, state: "standing" } : it));
}

/** Where an open review's branch is, here and on remotes. */
function liveTips(repo: Repository, { state, source }: TeamSummary): string[] {
  if (state !== "open" || source.kind !== "branch") return [];
  return allTips(repo, source.branch);
}

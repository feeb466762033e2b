import type { Source } from "../../core/changeset/changeset.ts";
import { eventsOf } from "../../core/review/fold.ts";
import type { Review } from "../../core/review/review.ts";
import { branchesContaining, hasCommit, isAncestor, mergeBase } from "../../io/git/history.ts";
import type { Repository } from "../../io/git/repository.ts";
import { findBase } from "./base.ts";
import { type Branch, remoteRefs, tipOf } from "./branches.ts";

interface ReviewedBranch {
  source: Source;
  branch: Branch | null;
  review: Review | null;
}

/**
 * Where a detached HEAD is in a branch's work: at a tip, at an earlier head or commit of it, or on new commits
 * beyond it that no branch has. Null if it is elsewhere, as in the base or on another branch.
 */
export async function detachedAt(
  repo: Repository,
  commit: string,
  { source, branch, review }: ReviewedBranch,
): Promise<"tip" | "inside" | "beyond" | null> {
  const pushed = branch ? remoteRefs(repo, branch).map((ref) => repo.refs.oids.get(ref)) : [];
  const tips = [branch && tipOf(repo, branch), ...pushed].flatMap((tip) => tip ?? []);
  if (tips.includes(commit)) return "tip";
  const recorded = eventsOf(review?.events ?? [], "version").flatMap(({ head }) => head ?? []);
  if (recorded.includes(commit)) return "inside";
  if (source.kind !== "branch") return null;
  const here = await Promise.all(recorded.map((head) => hasCommit(repo, head)));
  const heads = [...new Set([...tips, ...recorded.filter((_, at) => here[at])])];
  const [head] = heads;
  if (head === undefined) return null;
  const shared = await mergeBase(repo, commit, ...heads);
  if (shared === null) return null;
  if (shared !== commit) {
    const isBeyond = tips.includes(shared) && (await branchesContaining(repo, commit)).length === 0;
    return isBeyond ? "beyond" : null;
  }
  const base = await findBase(repo, {
    branch: branch ?? { name: source.branch, local: null },
    head,
    chosen: source.base,
    versions: review?.versions ?? [],
    hasTrackedEdits: () => Promise.resolve(false),
  });
  return typeof base === "string" && (await isAncestor(repo, commit, base)) ? null : "inside";
}

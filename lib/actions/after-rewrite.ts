import { localBranch } from "../engine/code/branches.ts";
import { mayHaveReview } from "../engine/open/may-have-review.ts";
import type { OpenReview } from "../engine/open/open-review.ts";
import { openBranch, checkOpened } from "../engine/open/open.ts";
import type { RepositoryOptions } from "../engine/options.ts";
import { seriesOf } from "../engine/series/series.ts";
import { branchName, pendingBranchMoves, readHead } from "../io/git/head.ts";
import { BRANCHES } from "../io/git/refs.ts";
import { type Repository, withRepository } from "../io/git/repository.ts";
import { type Refreshed, refreshWith } from "./refresh.ts";

/**
 * Refreshes the review of each branch that an amend or a rebase has just rewritten.
 * @param report what git gives the hook: a line for each commit, with its old id and its new one
 */
export async function afterRewrite(
  options: RepositoryOptions = {},
  report = "",
): Promise<Refreshed[]> {
  const { branches, moves } = await withRepository(options, rewritten, BRANCHES);
  const refreshed: Refreshed[] = [];
  for (const local of branches) {
    const result = await refreshWith(options, {
      async open(workspace) {
        const { repo } = workspace;
        for (const [ref, oid] of moves) repo.refs.oids.set(ref, oid);
        const open = await openBranch(workspace, await localBranch(repo, local), {});
        return checkOpened(workspace, { ...open, rewrites: await rewritesOf(open, report) });
      },
    });
    if (result.changed) refreshed.push(result);
  }
  return refreshed;
}

/** The rewritten branches, less those without a review, which should not wait while years of reviews are listed. */
async function rewritten(repo: Repository) {
  const [head, moves] = [await readHead(repo), pendingBranchMoves(repo)];
  const all = head.kind === "branch" ? [head.branch, ...[...moves.keys()].map(branchName)] : [];
  const branches: string[] = [];
  for (const local of all)
    if (await mayHaveReview(repo, await localBranch(repo, local))) branches.push(local);
  return { branches, moves };
}

/** The reported rewrites that gave this review's commits. */
async function rewritesOf(open: OpenReview, report: string): Promise<OpenReview["rewrites"]> {
  if (!open.review || report.trim() === "") return undefined;
  const ids = new Set((await seriesOf(open)).commits.map(({ view }) => view.id));
  const pairs = [...report.matchAll(/^([0-9a-f]{40}|[0-9a-f]{64}) ([0-9a-f]+)/gm)]
    .map(([, before = "", after = ""]) => [before, after] as const)
    .filter(([before, after]) => before !== after && ids.has(after));
  return pairs.length > 0 ? Object.fromEntries(pairs) : undefined;
}

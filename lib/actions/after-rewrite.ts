import { localBranch } from "../engine/code/branches.ts";
import type { OpenReview } from "../engine/open/open-review.ts";
import { openBranch, checkOpened } from "../engine/open/open.ts";
import type { RepositoryOptions } from "../engine/options.ts";
import { seriesOf } from "../engine/series/series.ts";
import { branchName, pendingBranchMoves, readHead } from "../io/git/head.ts";
import { withRepository } from "../io/git/repository.ts";
import { type Refreshed, refreshWith } from "./refresh.ts";

/**
 * Refreshes the review of each branch that an amend or a rebase has just rewritten.
 * @param report what git gives the hook: a line for each commit, with its old id and its new one
 */
export async function afterRewrite(
  options: RepositoryOptions = {},
  report = "",
): Promise<Refreshed[]> {
  const { head, moves } = await withRepository(options, async (repo) => ({
    head: await readHead(repo),
    moves: pendingBranchMoves(repo),
  }));
  if (head.kind !== "branch") return [];
  const refreshed: Refreshed[] = [];
  for (const local of [head.branch, ...[...moves.keys()].map(branchName)]) {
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

/** The reported rewrites that gave this review's commits. */
async function rewritesOf(open: OpenReview, report: string): Promise<OpenReview["rewrites"]> {
  if (!open.review || report.trim() === "") return undefined;
  const ids = new Set((await seriesOf(open)).commits.map(({ view }) => view.id));
  const pairs = [...report.matchAll(/^([0-9a-f]{40}|[0-9a-f]{64}) ([0-9a-f]+)/gm)]
    .map(([, before = "", after = ""]) => [before, after] as const)
    .filter(([before, after]) => before !== after && ids.has(after));
  return pairs.length > 0 ? Object.fromEntries(pairs) : undefined;
}

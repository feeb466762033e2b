import { localBranch } from "../engine/code/branches.ts";
import { openBranch, checkOpened } from "../engine/open/open.ts";
import type { RepositoryOptions } from "../engine/options.ts";
import { branchName, pendingBranchMoves, readHead } from "../io/git/head.ts";
import { withRepository } from "../io/git/repository.ts";
import { type Refreshed, refreshWith } from "./refresh.ts";

/** Refreshes the review of each branch that an amend or a rebase has just rewritten. */
export async function afterRewrite(options: RepositoryOptions = {}): Promise<Refreshed[]> {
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
        return checkOpened(
          workspace,
          await openBranch(workspace, await localBranch(repo, local), {}),
        );
      },
    });
    if (result.changed) refreshed.push(result);
  }
  return refreshed;
}

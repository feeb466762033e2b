import { groupBy } from "../../core/collections.ts";
import type { Repository } from "../../io/git/repository.ts";
import { branchOfBase, defaultBranch } from "../code/branches.ts";
import type { Summary } from "./summaries.ts";

/** Gives the reviews whose base names a review's branch, then those on theirs and so on. */
export function reviewsNamedAbove(repo: Repository, all: readonly Summary[]) {
  const byBase = groupBy(all, ({ source }) =>
    source.kind === "branch" ? branchOfBase(repo, source.base) : undefined,
  );
  byBase.delete(defaultBranch(repo)?.name);
  return (review: Summary): Summary[] => {
    const stack = new Set([review]);
    for (const { source } of stack)
      for (const above of (source.kind === "branch" && byBase.get(source.branch)) || [])
        stack.add(above);
    return [...stack].slice(1);
  };
}

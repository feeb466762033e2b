import { askGit, gitText, records, tryGit } from "./process.ts";
import type { Repository } from "./repository.ts";

/** The commit that a revision names, or null. */
export async function resolveCommit(repo: Repository, revision: string): Promise<string | null> {
  const args = ["rev-parse", "--quiet", "--verify", "--end-of-options", `${revision}^{commit}`];
  const { status, stdout } = await tryGit(repo, args);
  const oid = stdout.toString().trim();
  return status === 0 && /^[0-9a-f]+$/.test(oid) ? oid : null;
}

export async function hasCommit(repo: Repository, oid: string): Promise<boolean> {
  return (await repo.objects.commit(oid)) !== null;
}

/** The latest commit that `head` shares with any of `others`. */
export async function mergeBase(
  repo: Repository,
  head: string,
  ...others: string[]
): Promise<string | null> {
  return others.includes(head) ? head : askGit(repo, ["merge-base", head, ...others]);
}

export async function isAncestor(
  repo: Repository,
  ancestor: string,
  commit: string,
): Promise<boolean> {
  return (await mergeBase(repo, commit, ancestor)) === ancestor;
}

/** Those of the commits that none of the others contains. */
export async function independent(repo: Repository, commits: readonly string[]): Promise<string[]> {
  if (commits.length < 2) return [...commits];
  return records(await gitText(repo, ["merge-base", "--independent", ...commits]), "\n");
}

/** The root commits of a history. Empty in a shallow clone, which cannot see them. */
export async function rootCommits(repo: Repository, commit: string | null): Promise<string[]> {
  if (commit === null || repo.shallow) return [];
  return records(await gitText(repo, ["rev-list", "--max-parents=0", commit, "--"]), "\n").sort();
}

/** The first parent that the commit itself names, which a shallow clone may lack. */
export async function firstParent(repo: Repository, commit: string): Promise<string | null> {
  const text = (await repo.objects.read(commit))?.data?.toString("latin1") ?? "";
  return /^tree \w+\nparent (\w+)/.exec(text)?.[1] ?? null;
}

/** Whether a shallow clone lacks the parents of a commit that `head` has and `base` lacks. */
export async function isCutOff(repo: Repository, base: string | null, head: string) {
  if (!repo.shallow) return false;
  const args = ["rev-list", "--max-parents=0", head, ...(base === null ? [] : [`^${base}`]), "--"];
  for (const root of records(await gitText(repo, args), "\n"))
    if ((await firstParent(repo, root)) !== null) return true;
  return false;
}

/** The local and remote-tracking branches whose history has the commit, by their full names. */
export async function branchesContaining(repo: Repository, commit: string): Promise<string[]> {
  const args = ["for-each-ref", "--format=%(refname)", "--contains", commit];
  return records(await gitText(repo, [...args, "refs/heads", "refs/remotes"]), "\n");
}

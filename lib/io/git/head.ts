import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { askGit } from "./process.ts";
import type { Repository } from "./repository.ts";

export type Head =
  | { kind: "branch"; branch: string; commit: string | null }
  /** `branch` still points at its tip from before the rebase. */
  | { kind: "rebasing"; branch: string }
  /** In a jj workspace, `bookmarks` are the nearest. */
  | { kind: "detached"; commit: string; bookmarks?: string[] };

export async function readHead(repo: Repository): Promise<Head> {
  const { current } = repo.refs;
  if (current !== null)
    return { kind: "branch", branch: current, commit: branchTip(repo, current) };
  const rebased = rebaseState(repo, "head-name")?.trim();
  if (rebased?.startsWith("refs/heads/")) return { kind: "rebasing", branch: branchName(rebased) };
  const commit = await askGit(repo, ["rev-parse", "--quiet", "--verify", "HEAD"]);
  if (commit !== null) return { kind: "detached", commit };
  const unborn = await askGit(repo, ["symbolic-ref", "--quiet", "HEAD"]);
  return { kind: "branch", branch: branchName(unborn ?? ""), commit: null };
}

export function isMerging({ gitDir }: Repository): boolean {
  return existsSync(join(gitDir, "MERGE_HEAD"));
}

export function branchTip(repo: Repository, branch: string): string | null {
  return repo.refs.oids.get(`refs/heads/${branch}`) ?? null;
}

export function localBranches(repo: Repository): string[] {
  return [...repo.refs.oids.keys()].filter((ref) => ref.startsWith("refs/heads/")).map(branchName);
}

/** Where `rebase --update-refs` will put other branches. Git moves them only after its hook has run. */
export function pendingBranchMoves(repo: Repository): Map<string, string> {
  const moves = (rebaseState(repo, "update-refs") ?? "").matchAll(
    /^(refs\/heads\/.+)\n\w+\n(\w+)$/gm,
  );
  return new Map(
    [...moves].filter(([, , to = ""]) => /[^0]/.test(to)).map(([, ref = "", to = ""]) => [ref, to]),
  );
}

/** The other branches that `rebase --update-refs` is to move. */
export function rebasedBranches(repo: Repository): string[] {
  return (rebaseState(repo, "update-refs")?.match(/^refs\/heads\/.+/gm) ?? []).map(branchName);
}

/** The commit that a rebase could not apply, until its resolution is committed. */
export function conflictedPick(repo: Repository): string | undefined {
  const isUncommitted = existsSync(join(repo.gitDir, "MERGE_MSG"));
  if (!isUncommitted || rebaseState(repo, "amend") !== undefined) return undefined;
  return rebaseState(repo, "stopped-sha")?.trim();
}

export function branchName(ref: string): string {
  return ref.replace(/^refs\/heads\//, "");
}

function rebaseState({ gitDir }: Repository, name: string): string | undefined {
  const file = ["rebase-merge", "rebase-apply"]
    .map((folder) => join(gitDir, folder, name))
    .find(existsSync);
  return file && readFileSync(file, "utf8");
}

// Commits that are made beside the index, so that other uncommitted work stays as it is.
import type { Entry } from "./object-reader.ts";
import { gitText, runGit } from "./process.ts";
import type { Repository } from "./repository.ts";
import { PLAIN_INDEX, stage, stagedTree, withScratch } from "./scratch.ts";

export type Entries = (readonly [path: string, entry: Entry | null])[];

/** The commits that last changed these lines of `head`. */
export async function blameLines(
  repo: Repository,
  head: string,
  { path, start, end }: { path: string; start: number; end: number },
): Promise<Set<string>> {
  const plain = ["--porcelain", "--no-textconv", "--ignore-revs-file="];
  const text = await gitText(repo, ["blame", ...plain, `-L${start},${end}`, head, "--", path]);
  return new Set(text.match(/^[0-9a-f]{40,64}(?= \d+ \d+)/gm));
}

export function writeBlob(repo: Repository, input: Buffer): Promise<string> {
  return gitText(repo, ["hash-object", "-w", "--stdin"], { input });
}

/** Writes a commit on `parent` that changes these files, signed if git's settings ask for it. No ref moves. */
export async function commitFiles(
  repo: Repository,
  parent: string,
  files: Entries,
  message: string,
): Promise<string> {
  const tree = await withScratch(repo, async ({ env }) => {
    const beside = { ...repo, env: { ...repo.env, GIT_INDEX_FILE: env.GIT_INDEX_FILE } };
    await runGit(beside, [...PLAIN_INDEX, "read-tree", parent]);
    await stage(beside, files);
    return stagedTree(beside);
  });
  const signing = repo.config.isTrue("commit.gpgsign") ? ["-S"] : [];
  return gitText(repo, ["commit-tree", ...signing, "-p", parent, tree], { input: `${message}\n` });
}

/** A state of the checked-out branch: its tip, and some of the index's entries. */
export interface BranchState {
  head: string;
  index: Entries;
}

/** Moves the branch and those entries of the index. Both are put back if `then` fails. */
export async function withBranchMoved<Result>(
  repo: Repository,
  from: BranchState,
  to: BranchState,
  then: () => Promise<Result>,
): Promise<Result> {
  const setIndex = ({ index }: BranchState) =>
    runGit(repo, ["update-index", "-z", "--index-info"], {
      input: index.map(([path, entry]) => `${entry?.mode} ${entry?.oid}\t${path}\0`).join(""),
    });
  const move = (old: BranchState, { head }: BranchState) =>
    runGit(repo, ["update-ref", "-m", "commit: apply suggestions", "HEAD", head, old.head]);
  await setIndex(to);
  try {
    await move(from, to);
    return await then().catch(async (error: unknown) => {
      await move(to, from);
      throw error;
    });
  } catch (error) {
    await setIndex(from);
    throw error;
  }
}

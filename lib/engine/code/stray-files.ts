import type { Review } from "../../core/review/review.ts";
import { findIdentity } from "../../io/git/identity.ts";
import { authorEmail } from "../../io/git/recent-commits.ts";
import type { Repository } from "../../io/git/repository.ts";
import type { Snapshot } from "../../io/git/snapshot.ts";
import { untrackedPaths, withoutUntracked } from "../../io/git/without-untracked.ts";
import { type Branch, defaultBranch, remoteRefs } from "./branches.ts";
import type { Base } from "./code.ts";

/** On someone else's branch, an untracked file is no part of the change until it has a note. */
export async function withoutStrayFiles(
  repo: Repository,
  branch: Branch,
  base: Base,
  files: Snapshot,
  review: Review | null,
): Promise<Snapshot> {
  const untracked = untrackedPaths(files);
  if (untracked.length === 0 || files.commit === base) return files;
  const noted = new Set(review?.notes.map(({ followed }) => followed?.anchor.path));
  const stray = untracked.filter((path) => !noted.has(path));
  const isOmitted = stray.length > 0 && (await isSomeoneElses(repo, branch, files.commit));
  return isOmitted ? withoutUntracked(repo, files, stray) : files;
}

/**
 * Whether another person wrote a branch's last commit. That says nothing on the default branch, or on a
 * new branch that still stands where it was cut from.
 */
export async function isSomeoneElses(
  repo: Repository,
  branch: Branch,
  head: string | null,
): Promise<boolean> {
  if (head === null || branch.name === defaultBranch(repo)?.name) return false;
  const [author, reader] = await Promise.all([authorEmail(repo, head), findIdentity(repo)]);
  if (author === null || author.toLowerCase() === reader?.email.toLowerCase()) return false;
  if (branch.local === null || remoteRefs(repo, branch).length > 0) return true;
  const isAnotherTip = ([ref, oid]: [string, string]) =>
    oid === head && ref !== `refs/heads/${branch.local}`;
  return ![...repo.refs.oids].some(isAnotherTip);
}

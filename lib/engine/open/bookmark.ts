// Where a jj user is. Git's HEAD is always detached there, so the nearest bookmark stands for the branch.
import { ReviewError } from "../../core/error.ts";
import { option, phrase } from "../../core/text/phrase.ts";
import { branchName, branchTip, type Head } from "../../io/git/head.ts";
import { firstParent, independent, isAncestor } from "../../io/git/history.ts";
import { workingCopyCommit } from "../../io/git/jj.ts";
import { gitText, records } from "../../io/git/process.ts";
import type { Repository } from "../../io/git/repository.ts";
import { Snapshot } from "../../io/git/snapshot.ts";
import { defaultBranch } from "../code/branches.ts";

/**
 * The nearest bookmark that has `@`, else that has its parent, else that lies below. Inside a bookmark's
 * commits the head stays detached, and `bookmarks` says whose they are.
 */
export async function jjHead(repo: Repository, parent: string): Promise<Head> {
  const given = await workingCopyCommit(repo);
  const copy = given && (await firstParent(repo, given)) === parent ? given : null;
  const trunk = defaultBranch(repo)?.name;
  const bookmarks = async (...filter: string[]) => {
    const args = ["for-each-ref", "--format=%(refname)", ...filter, "refs/heads"];
    return records(await gitText(repo, args), "\n").map(branchName);
  };
  const tipOf = (name: string) => branchTip(repo, name) ?? "";
  const others = (names: string[]) => names.filter((name) => name !== trunk);
  const headAt = (commit: string, names: string[], isInside = false): Head => {
    const [branch, other] = names;
    return branch && !other && !isInside
      ? { kind: "branch", branch, commit }
      : { kind: "detached", commit, bookmarks: names };
  };
  for (const commit of copy ? [copy, parent] : [parent]) {
    const above = await bookmarks("--contains", commit);
    if (trunk !== undefined && above.includes(trunk)) {
      // Every bookmark has the default branch's commits, and one that was merged has nothing else.
      return headAt(commit, tipOf(trunk) === commit ? [trunk] : []);
    }
    const nearest: string[] = [];
    for (const name of above) {
      const lower = above.filter((it) => tipOf(it) !== tipOf(name));
      const between = await Promise.all(
        lower.map((it) => isAncestor(repo, tipOf(it), tipOf(name))),
      );
      if (!between.includes(true)) nearest.push(name);
    }
    if (nearest[0]) return headAt(commit, nearest, tipOf(nearest[0]) !== commit);
  }
  const unmerged = trunk && branchTip(repo, trunk) ? ["--no-merged", tipOf(trunk)] : [];
  const below = others(await bookmarks("--merged", parent, ...unmerged));
  const tips = await independent(repo, below.map(tipOf));
  return headAt(
    parent,
    below.filter((name) => tips.includes(tipOf(name))),
  );
}

/** The one bookmark that a detached head belongs to, if there is any. */
export function soleBookmark(names: readonly string[] = []): string | undefined {
  if (names.length < 2) return names[0];
  throw new ReviewError(
    "review_not_found",
    `the bookmarks ${names.join(" and ")} are equally near`,
    {
      hint: phrase`name one with ${option("review", "BOOKMARK")}`,
    },
  );
}

/** The same files as what differs from `commit`. Git compares them with HEAD, which is the parent of `@`. */
export async function laidOver(repo: Repository, files: Snapshot, commit: string | null) {
  const changes = await files.changesSince(new Snapshot(repo, commit));
  const laid = new Snapshot(repo, commit, new Map(changes.map((it) => [it.path, it.new])));
  for (const [id, content] of files.unstored) laid.unstored.set(id, content);
  for (const [path, content] of files.unread) laid.unread.set(path, content);
  return laid;
}

import { slug } from "../../core/review/ids.ts";
import { hasRefs } from "../../io/git/refs.ts";
import type { Repository } from "../../io/git/repository.ts";
import { boundReview, type Branch } from "../code/branches.ts";

/**
 * Whether a branch is bound to a review, or some review may be named for it. It lists no other review's refs,
 * and so misses one that has another name and that this clone has never written to.
 */
export async function mayHaveReview(repo: Repository, branch: Branch): Promise<boolean> {
  if (branch.isMirror || boundReview(repo, branch) !== undefined) return true;
  const remotes = repo.config.remotes.map((remote) => `remote-reviews/${remote}`);
  const folders = ["reviews", "local-reviews", ...remotes];
  return hasRefs(
    repo,
    folders.map((folder) => `refs/${folder}/${slug(branch.name)}-??????/**`),
  );
}

import { type CommitIdentity, commitIdentity } from "../../core/changeset/commit-identity.ts";
import { readRecentCommits } from "./recent-commits.ts";
import type { Repository } from "./repository.ts";

/** The identities of the newest `most` commits from `base` to `head`, by commit id, the newest first. */
export async function readIdentities(
  repo: Repository,
  base: string | null,
  head: string,
  most: number,
): Promise<Map<string, CommitIdentity>> {
  const ids = [...(await readRecentCommits(repo, [head], base ? [base] : [], most)).keys()];
  const objects = await Promise.all(ids.map((id) => repo.objects.read(id)));
  return new Map(ids.map((id, at) => [id, commitIdentity(objects[at]?.data?.toString() ?? "")]));
}

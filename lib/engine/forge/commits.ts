// A pull request's commits in this clone.
import { ObjectId } from "../../core/changeset/changeset.ts";
import { unique } from "../../core/collections.ts";
import { ReviewError } from "../../core/error.ts";
import type { PullRequest } from "../../core/forge/model.ts";
import { shortId } from "../../core/text/wording.ts";
import { hasCommit, mergeBase } from "../../io/git/history.ts";
import type { Repository } from "../../io/git/repository.ts";
import { fetchRefs } from "../../io/git/transport.ts";
import { namedTarget } from "../code/base.ts";
import type { Connection } from "./connect.ts";

async function lacking(repo: Repository, commits: readonly (string | null)[]): Promise<string[]> {
  // Anything but an id would be read as a refspec.
  const wanted = unique(commits).flatMap((commit) => ObjectId.safeParse(commit).data ?? []);
  const here = await Promise.all(wanted.map((commit) => hasCommit(repo, commit)));
  return wanted.filter((_, index) => !here[index]);
}

/** Brings the head here unless it is, without writing a ref. Gives the reason if it cannot. */
export async function fetchHead(
  repo: Repository,
  { pullRequest, remote }: Connection,
): Promise<ReviewError | null> {
  const { head, headRef, number, repository } = pullRequest;
  if (await hasCommit(repo, head.commit)) return null;
  let failure: string | null = null;
  // The ref may lag behind the API, and not every host hands out a commit by its id.
  for (const name of [headRef, head.commit]) {
    if (remote === null) break;
    const reason = await fetchRefs(repo, { remote }, [name]);
    if (await hasCommit(repo, head.commit)) return null;
    failure ??= reason;
  }
  return new ReviewError(
    "forge_lookup_failed",
    `this clone lacks commit ${shortId(head.commit)}, the head of pull request ${number}${failure ? `: ${failure}` : ""}`,
    { hint: `add a remote for ${repository}, or fetch ${headRef} from it` },
  );
}

/** Fetches commits that are good to have, where the remote is not known to be another host than the forge. */
export async function tryFetching(
  repo: Repository,
  { remote, isRemoteElsewhere }: Connection,
  commits: readonly (string | null)[],
): Promise<void> {
  if (remote === null || isRemoteElsewhere) return;
  const wanted = await lacking(repo, commits);
  if (wanted.length > 0) await fetchRefs(repo, { remote }, wanted);
}

/** Where the pull request's change starts when its head is `commit`. Null if this clone cannot tell. */
export async function baseOf(
  repo: Repository,
  { base }: PullRequest,
  commit: string,
): Promise<string | null> {
  if (!(await hasCommit(repo, commit))) return null;
  if (base.commit && (await hasCommit(repo, base.commit)))
    return mergeBase(repo, commit, base.commit);
  const target = base.branch === null ? null : await namedTarget(repo, base.branch);
  return target && mergeBase(repo, commit, ...target.tips);
}

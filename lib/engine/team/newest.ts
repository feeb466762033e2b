import { mapAtMost } from "../../core/collections.ts";
import { ReviewError } from "../../core/error.ts";
import type { Repository } from "../../io/git/repository.ts";
import { remoteBranches, tipOf } from "../code/branches.ts";
import { withCode } from "../open/match.ts";
import { openReview } from "../open/open.ts";
import type { OpenReview } from "../open/open-review.ts";
import { readWorkspace } from "../open/workspace.ts";

/**
 * A review on its newest committed code: the remote's, where the local branch lags behind. `code.newer` is
 * still set if no branch here has that code. What concerns only the checked-out code is not warned of.
 */
export async function openNewest(repo: Repository, id: string): Promise<OpenReview> {
  const workspace = await readWorkspace(repo, { review: id, view: "committed" });
  const open = await openReview(workspace);
  const { source, code } = open;
  const branches = source.kind === "branch" ? remoteBranches(repo, source.branch) : [];
  const ahead = branches.find((branch) => tipOf(repo, branch) === code.newer);
  return ahead ? withCode(workspace, open, source, ahead) : open;
}

/** As `openNewest`, for one review among many: null if it is refused, which stops no other. */
export function tryNewest(repo: Repository, id: string): Promise<OpenReview | null> {
  return openNewest({ ...repo, held: undefined }, id).catch((error: unknown) => {
    if (!(error instanceof ReviewError) || error.code === "git_failed") throw error;
    return null;
  });
}

/** Reviews are opened this many at a time, as each takes several git processes. */
const AT_ONCE = 8;

/** `Promise.all` over `items`, a few at a time. */
export function mapFew<Item, Result>(
  items: readonly Item[],
  use: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  return mapAtMost(AT_ONCE, items, use);
}

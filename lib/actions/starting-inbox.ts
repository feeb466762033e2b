import { defaultBranch } from "../engine/code/branches.ts";
import { findReader } from "../engine/identity.ts";
import { openReview } from "../engine/open/open.ts";
import { readWorkspace } from "../engine/open/workspace.ts";
import type { ReaderOptions } from "../engine/options.ts";
import { withRepository } from "../io/git/repository.ts";
import { checkOptions, READER_OPTIONS } from "./arguments.ts";
import type { InboxReview } from "./inbox.ts";

/** The inbox, if there is nothing to review here: the default branch, without edits or an open review. Else empty. */
export async function inboxToStartOn(options: ReaderOptions): Promise<InboxReview[]> {
  options = checkOptions(READER_OPTIONS, options);
  if ((options.review ?? options.view) !== undefined) return [];
  const isIdle = await withRepository(options, async (repo) => {
    if (repo.refs.current !== defaultBranch(repo)?.name) return false;
    const workspace = await readWorkspace(repo, {});
    const { review } = await openReview(workspace, { starts: true });
    if (review || (await workspace.checkout()).hasTrackedEdits) return false;
    return (await findReader(repo, options)) !== null;
  });
  return isIdle ? (await (await import("./inbox.ts")).readInbox(options)).reviews : [];
}

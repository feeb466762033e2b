import { SCHEMA, type Shown } from "../core/review/view.ts";
import type { Sentence } from "../core/text/phrase.ts";
import { isRebaseWarning } from "../engine/code/capture.ts";
import { notesWithProofs } from "../engine/gate/proofs.ts";
import { openReview } from "../engine/open/open.ts";
import type { OpenReview } from "../engine/open/open-review.ts";
import { reviewView, warnOfMissingCode } from "../engine/open/view.ts";
import { readWorkspace, type Workspace } from "../engine/open/workspace.ts";
import type { ReadOptions } from "../engine/options.ts";
import { placeNotes } from "../engine/place/place.ts";
import { resolveCommit } from "../io/git/history.ts";
import { whileUnchanged, withRepository } from "../io/git/repository.ts";
import type { Snapshot } from "../io/git/snapshot.ts";
import { withUnsaved } from "../io/git/unsaved.ts";
import { isCheckout } from "../io/git/without-untracked.ts";
import { workTreeSnapshot } from "../io/git/work-tree.ts";
import { checkOptions, READ_OPTIONS } from "./arguments.ts";

export interface ShownOnDisk extends Shown {
  changedPaths: readonly string[];
}

/**
 * As `showReview`, but the notes' lines are always those of the files on disk and the unsaved text, in a rebase
 * too. The rest is about what is saved.
 */
export async function showOnDisk(options: ReadOptions = {}): Promise<ShownOnDisk> {
  options = checkOptions(READ_OPTIONS, options);
  return withRepository(options, async (repo) => {
    // The saved files decide which review it is, so that a live review need not ask again after each keystroke.
    const workspace = await readWorkspace(repo, { ...options, unsaved: undefined });
    const warn = (warning: Sentence) => isRebaseWarning(warning) || workspace.warn(warning);
    const open = await openReview({ ...workspace, warn });
    const { review, code } = open;
    const { changedPaths } = code;
    if (!review) return { schema: SCHEMA, review: null, notes: [], changedPaths };
    warnOfMissingCode(open, options);
    const saved = await filesOnDisk(workspace);
    const files = options.unsaved ? await withUnsaved(repo, saved, options.unsaved) : saved;
    const onDisk: OpenReview = isCheckout(code.new, files)
      ? open
      : { ...open, code: { ...code, new: files, fingerprint: null, original: code } };
    const notes = await notesWithProofs(open, await placeNotes(onDisk));
    return { schema: SCHEMA, review: reviewView(open, review), notes, changedPaths };
  });
}

/** In a rebase, the checkout is the branch as it was before. */
async function filesOnDisk(workspace: Workspace): Promise<Snapshot> {
  const { repo, head } = workspace;
  if (head.kind !== "rebasing") return workspace.checkout();
  return whileUnchanged(repo, "rebased files", null, async () =>
    workTreeSnapshot(repo, await resolveCommit(repo, "HEAD")),
  );
}

import { once } from "../../core/memoize.ts";
import type { Sentence } from "../../core/text/phrase.ts";
import { branchTip, type Head, readHead } from "../../io/git/head.ts";
import { isJjWorkspace } from "../../io/git/jj.ts";
import { type Repository, whileUnchanged } from "../../io/git/repository.ts";
import { Snapshot } from "../../io/git/snapshot.ts";
import { withUnsaved } from "../../io/git/unsaved.ts";
import { indexSnapshot, workTreeSnapshot } from "../../io/git/work-tree.ts";
import { type ReadOptions, warn } from "../options.ts";
import { jjHead, laidOver } from "./bookmark.ts";

/** The repository with what is checked out in it: all that a command needs before it chooses a review. */
export interface Workspace {
  repo: Repository;
  head: Head;
  options: ReadOptions;
  warn(warning: Sentence): void;
  /** The files that are checked out, in the view that the options ask for. Read once, when first needed. */
  checkout(): Promise<Snapshot>;
}

export async function readWorkspace(repo: Repository, options: ReadOptions): Promise<Workspace> {
  const { view, unsaved } = options;
  const gits = await whileUnchanged(repo, "head", null, () => readHead(repo));
  const jj = gits.kind === "detached" && isJjWorkspace(repo) ? gits.commit : null;
  const head = jj ? await whileUnchanged(repo, "jj", null, () => jjHead(repo, jj)) : gits;
  const checkout = once(async () => {
    const commit = head.kind === "rebasing" ? branchTip(repo, head.branch) : head.commit;
    if (repo.workTree === null || view === "committed") return new Snapshot(repo, commit);
    if (view === "staged") return indexSnapshot(repo, commit);
    const saved = await whileUnchanged(repo, "work tree", null, async () =>
      jj && jj !== commit
        ? laidOver(repo, await workTreeSnapshot(repo, jj), commit)
        : workTreeSnapshot(repo, commit),
    );
    return unsaved?.size ? withUnsaved(repo, saved, unsaved) : saved;
  });
  return { repo, head, options, checkout, warn: (warning) => warn(options, warning) };
}

import { ReviewError } from "../../core/error.ts";
import { phrase } from "../../core/text/phrase.ts";
import { branchTip } from "../../io/git/head.ts";
import { findIdentity } from "../../io/git/identity.ts";
import { committerEmail } from "../../io/git/recent-commits.ts";
import type { Repository } from "../../io/git/repository.ts";
import { catalogOf } from "../../io/store/tips.ts";
import { loadIfReadable } from "../catalog/load.ts";
import { readTrailers } from "../catalog/tip-message.ts";
import { type Branch, localBranch, remoteTips } from "../code/branches.ts";
import { isSomeoneElses } from "../code/stray-files.ts";
import { type RepositoryOptions, warn } from "../options.ts";
import { isRecordedHead } from "./version.ts";
import { writeReview } from "./write.ts";

/**
 * Tells each open review what other clones will look for it by: its branch's name after a rename, and its
 * committed version after a commit or a rewrite. `sync` does this before it sends anything.
 */
export async function recordBranches(repo: Repository, options: RepositoryOptions): Promise<void> {
  const bound = [...repo.config.bySubsection("branch", "review")];
  const hasNews = await Promise.all(bound.map(([local, id]) => mayHaveNews(repo, local, id)));
  for (const [local, id] of bound.filter((_, at) => hasNews[at])) {
    const quiet = { ...options, review: local, view: "committed", onWarning: undefined } as const;
    await writeReview(quiet, {}, (transaction) => {
      const { review, source, code } = transaction.open;
      if (review?.id !== id || review.state !== "open") return;
      const isRenamed =
        review.source.kind === "branch" &&
        source.kind === "branch" &&
        review.source.branch !== source.branch;
      const isNew = code.head !== code.base && !isRecordedHead(review, code.head);
      if (isRenamed || isNew) transaction.begin();
    }).catch((error: unknown) => {
      if (!(error instanceof ReviewError)) throw error;
      warn(options, phrase`the state of ${local} was not recorded: ${error.sentences.message}`);
    });
  }
}

/** Decides from the tips' messages where it can. Someone else's commits are theirs to record, as ours may lag. */
async function mayHaveNews(repo: Repository, local: string, id: string): Promise<boolean> {
  const head = branchTip(repo, local);
  const tips = catalogOf(repo.refs).tips.get(id) ?? [];
  if (head === null || tips.length === 0) return false;
  const [branch, trailers] = await Promise.all([
    localBranch(repo, local),
    Promise.all(tips.map((tip) => readTrailers(repo, tip))),
  ]);
  if (trailers.some((it) => it.branch === branch.name && it.head === head)) return false;
  const review = (await loadIfReadable(repo, id))?.review;
  if (review?.state !== "open") return false;
  if (trailers.every((it) => it.branch !== branch.name)) return true;
  if (isRecordedHead(review, head)) return false;
  return !(await isSomeoneElses(repo, branch, head)) || wasPushedByUser(repo, branch, head);
}

/** Whether this user made the commit, as by a rebase of another's work, and its remote has it. */
async function wasPushedByUser(repo: Repository, { name }: Branch, head: string) {
  if (!remoteTips(repo, name).includes(head)) return false;
  const [committer, user] = await Promise.all([committerEmail(repo, head), findIdentity(repo)]);
  return committer !== null && committer.toLowerCase() === user?.email.toLowerCase();
}

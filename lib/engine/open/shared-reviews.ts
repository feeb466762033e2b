// What `doctor` checks of which review each branch has.
import { splitWorks } from "../../core/review/works.ts";
import { action, option, phrase, type Sentence } from "../../core/text/phrase.ts";
import { branchTip } from "../../io/git/head.ts";
import type { Repository } from "../../io/git/repository.ts";
import { mapReviews } from "../catalog/load.ts";
import { boundBranches, defaultBranch, localBranch } from "../code/branches.ts";
import { isMisnamed } from "./match.ts";
import { unpartedWorks } from "./namesakes.ts";

type Fault = [message: Sentence, fix: Sentence];

/** The open reviews that several branches write to, each with the way to part them. */
export async function checkSharedReviews(repo: Repository): Promise<Fault[]> {
  const suspects = await mapReviews(
    repo,
    ({ stored, review }) => {
      if (review?.state !== "open" || review.source.kind !== "branch") return undefined;
      const bound = boundBranches(repo, review.id).filter((local) => branchTip(repo, local));
      const isSplit = splitWorks(review.id, stored.entries).length > 1;
      const name = review.source.branch;
      return isSplit || bound.length > 0 ? { stored, review, name, bound } : undefined;
    },
    () => {},
  );
  const faults: Fault[] = [];
  for (const { stored, review, name, bound } of suspects) {
    for (const local of bound) {
      if (!(await isMisnamed(repo, review, await localBranch(repo, local)))) continue;
      faults.push([
        `${local} writes to review ${review.id}, which is named for ${name}, the branch that it was cut from`,
        phrase`${action("start", local, option("apart"))} gives it a review of its own, with its notes`,
      ]);
    }
    if (
      name !== defaultBranch(repo)?.name &&
      (await unpartedWorks(repo, stored, review)).length > 1
    )
      faults.push([
        `review ${review.id} was started for unrelated branches called ${name}`,
        phrase`${action("start", bound[0] ?? name, option("apart"))} gives one of them a review of its own, with its notes`,
      ]);
  }
  return faults;
}

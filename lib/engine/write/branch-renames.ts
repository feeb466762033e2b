import { ReviewError } from "../../core/error.ts";
import { branchTip } from "../../io/git/head.ts";
import type { Repository } from "../../io/git/repository.ts";
import { catalogOf } from "../../io/store/tips.ts";
import { readTrailers } from "../catalog/tip-message.ts";
import { localBranch } from "../code/branches.ts";
import type { RepositoryOptions } from "../options.ts";
import { writeReview } from "./write.ts";

/** Tells each review of a branch that was renamed here its new name, by which other clones will look for it. */
export async function recordRenames(repo: Repository, options: RepositoryOptions): Promise<void> {
  const bound = [...repo.config.bySubsection("branch", "review")].filter(([local]) =>
    branchTip(repo, local),
  );
  const renamed = await Promise.all(
    bound.map(async ([local, id]) => {
      const trailers = await Promise.all(
        (catalogOf(repo.refs).tips.get(id) ?? []).map((tip) => readTrailers(repo, tip)),
      );
      const { name } = localBranch(repo, local);
      return trailers.length > 0 && trailers.every(({ branch }) => branch !== name) ? [local] : [];
    }),
  );
  for (const review of renamed.flat()) {
    await writeReview({ ...options, review }, {}, (transaction) => {
      const { review: known, source } = transaction.open;
      const hasOtherName =
        known?.source.kind === "branch" &&
        source.kind === "branch" &&
        known.source.branch !== source.branch;
      if (hasOtherName && known.state === "open") transaction.begin();
    }).catch((error: unknown) => {
      if (!(error instanceof ReviewError)) throw error;
      options.onWarning?.(`the new name of ${review} was not recorded: ${error.message}`);
    });
  }
}

import { ReviewError } from "../../core/error.ts";
import { eventsOf } from "../../core/review/fold.ts";
import type { Review } from "../../core/review/review.ts";
import { action, option, phrase } from "../../core/text/phrase.ts";
import { hasCommit, mergeBase, resolveCommit, rootCommits } from "../../io/git/history.ts";
import type { Repository } from "../../io/git/repository.ts";
import { HeldVersions } from "../../io/store/held-versions.ts";
import type { Code } from "../code/code.ts";

export function recordedRoots(review: Review | null): Set<string> {
  return new Set(eventsOf(review?.events ?? [], "version").flatMap(({ roots }) => roots));
}

/** Refuses to lay a review over the code of another repository. */
export async function checkSameRepository(
  repo: Repository,
  review: Review,
  code: Code,
): Promise<void> {
  if (await isSameRepository(repo, review, code)) return;
  throw new ReviewError(
    "repository_mismatch",
    `review ${review.id} is about a history that shares no root commit with this one`,
    {
      hint: phrase`start afresh with ${action("start", option("fresh"))}; if all history was rewritten on purpose, run ${action("refresh", option("adopt"), option("review", review.id))}`,
    },
  );
}

/** False if the review's history and the code's are known to share no root. Walking to the roots is the last resort. */
export async function isSameRepository(
  repo: Repository,
  review: Review,
  code: Code,
): Promise<boolean> {
  const roots = recordedRoots(review);
  const last = review.versions.at(-1);
  if (!last || roots.size === 0 || repo.shallow) return true;
  if (
    code.new &&
    review.versions.some(
      ({ base, head }) => head === code.head || (base !== null && base === code.base),
    )
  )
    return true;
  // A root commit that is itself under review gets a new id with every amend.
  if (last.base === null && new HeldVersions(repo, review.id).any) return true;
  const head = code.new ? code.head : await resolveCommit(repo, "HEAD");
  if (head === null) return true;
  if (
    last.base !== null &&
    (await hasCommit(repo, last.base)) &&
    (await mergeBase(repo, head, last.base))
  )
    return true;
  return (await rootCommits(repo, head)).some((root) => roots.has(root));
}

import { pathHash } from "../../core/digest.ts";
import { ReviewError } from "../../core/error.ts";
import { eventsOf } from "../../core/review/fold.ts";
import type { Review } from "../../core/review/review.ts";
import { action, option, phrase } from "../../core/text/phrase.ts";
import {
  hasCommit,
  isAncestor,
  mergeBase,
  resolveCommit,
  rootCommits,
} from "../../io/git/history.ts";
import type { Repository } from "../../io/git/repository.ts";
import { HeldVersions } from "../../io/store/held-versions.ts";
import type { Code } from "../code/code.ts";
import { findAnchors } from "../place/place.ts";
import type { OpenReview } from "./open-review.ts";

export function recordedRoots(review: Review | null): Set<string> {
  return new Set(eventsOf(review?.events ?? [], "version").flatMap(({ roots }) => roots));
}

/** Refuses to lay a review over the code of another repository. Walking to the roots is the last resort. */
export async function checkSameRepository(
  repo: Repository,
  review: Review,
  code: Code,
): Promise<void> {
  const roots = recordedRoots(review);
  const last = review.versions.at(-1);
  if (!last || roots.size === 0 || repo.shallow) return;
  if (
    code.new &&
    review.versions.some(
      ({ base, head }) => head === code.head || (base !== null && base === code.base),
    )
  )
    return;
  // A root commit that is itself under review gets a new id with every amend.
  if (last.base === null && new HeldVersions(repo, review.id).any) return;
  const head = code.new ? code.head : await resolveCommit(repo, "HEAD");
  if (head === null) return;
  if (
    last.base !== null &&
    (await hasCommit(repo, last.base)) &&
    (await mergeBase(repo, head, last.base))
  )
    return;
  if ((await rootCommits(repo, head)).some((root) => roots.has(root))) return;
  throw new ReviewError(
    "repository_mismatch",
    `review ${review.id} is about a history that shares no root commit with this one`,
    {
      hint: phrase`start afresh with ${action("start", option("fresh"))}; if all history was rewritten on purpose, run ${action("refresh", option("adopt"), option("review", review.id))}`,
    },
  );
}

/** Whether a branch and a review of the same name have a commit or a changed file in common. */
export async function isSameWork(open: OpenReview, review: Review): Promise<boolean> {
  const { repo, code } = open;
  const versions = eventsOf(review.events, "version");
  if (code.missing || versions.length === 0 || versions.some(({ head }) => head === code.head))
    return true;
  const noted = review.notes.flatMap(({ origin }) => (origin ? pathHash(origin.path) : []));
  const reviewed = new Set([...versions.flatMap(({ pathHashes }) => pathHashes), ...noted]);
  if (code.changedPaths.some((path) => reviewed.has(pathHash(path)))) return true;
  // The file may have been renamed since.
  const found = [...(await findAnchors(open, review.notes)).values()];
  const changed = new Set<string | undefined>(code.changedPaths);
  if (found.some(({ placement }) => changed.has(placement.current?.path))) return true;
  const { head = null } = versions.at(-1) ?? {};
  if (head === null || code.head === null || !(await hasCommit(repo, head))) return false;
  const shared = await mergeBase(repo, code.head, head);
  return shared !== null && (code.base === null || !(await isAncestor(repo, shared, code.base)));
}

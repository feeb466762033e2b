import { pathHash } from "../../core/digest.ts";
import type { NewEvent } from "../../core/review/event.ts";
import { encodePlacement } from "../../core/review/placements.ts";
import { rootCommits } from "../../io/git/history.ts";
import { Snapshot } from "../../io/git/snapshot.ts";
import { HeldVersions } from "../../io/store/held-versions.ts";
import type { OpenReview } from "../open/open-review.ts";
import { recordedRoots } from "../open/same-history.ts";
import { findAnchors } from "../place/place.ts";

/**
 * The most path hashes in a version: enough to recognise a change by one of its files, and still a small
 * event.
 */
const MOST_PATH_HASHES = 256;

/**
 * Whether the code is a version to record. An earlier fingerprint counts again only where this clone
 * has gone back to it from the latest: a clone that merely lags behind adds nothing.
 */
export async function isNewVersion({ repo, id, review, code }: OpenReview): Promise<boolean> {
  const versions = review?.versions ?? [];
  const latest = versions.at(-1)?.fingerprint;
  if (!code.current || code.fingerprint === latest) return false;
  if (latest === undefined || !versions.some(({ fingerprint }) => fingerprint === code.fingerprint))
    return true;
  return new HeldVersions(repo, id).has(latest);
}

/** The event that records today's code and where every note is in it. */
export async function versionEvent(open: OpenReview, adopt = false): Promise<NewEvent | null> {
  const { repo, review, code } = open;
  const { base, head, uncommitted, fingerprint } = code;
  if (fingerprint === null || code.missing) return null;
  const known = recordedRoots(review);
  const mayHaveNewRoots = adopt || known.size === 0 || base === null;
  const [roots, found] = await Promise.all([
    mayHaveNewRoots ? rootCommits(repo, head) : [],
    findAnchors(open, review?.notes ?? []),
  ]);
  return {
    type: "version",
    base,
    head,
    uncommitted,
    untrackedOnly:
      (uncommitted && code.new instanceof Snapshot && !code.new.hasTrackedEdits) || undefined,
    fingerprint,
    roots: roots.filter((root) => !known.has(root)),
    pathHashes: code.changedPaths.slice(0, MOST_PATH_HASHES).map(pathHash),
    placements: Object.fromEntries(
      [...found].map(([{ id, anchor }, known]) => [id, encodePlacement(anchor, known)]),
    ),
  };
}

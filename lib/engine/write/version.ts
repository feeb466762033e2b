import { sampleOf, type Sketch } from "../../core/changeset/sketch.ts";
import { pathHash } from "../../core/digest.ts";
import type { NewEvent } from "../../core/review/event.ts";
import { eventsOf } from "../../core/review/fold.ts";
import { encodePlacement } from "../../core/review/placements.ts";
import type { Review } from "../../core/review/review.ts";
import { hasCommits } from "../../core/review/works.ts";
import { rootCommits } from "../../io/git/history.ts";
import { readReflog } from "../../io/git/reflog.ts";
import { Snapshot } from "../../io/git/snapshot.ts";
import { HeldVersions } from "../../io/store/held-versions.ts";
import { compare } from "../code/code.ts";
import { readSketch } from "../code/sketch.ts";
import type { OpenReview } from "../open/open-review.ts";
import { recordedRoots } from "../open/same-history.ts";
import { findAnchors } from "../place/place.ts";

/**
 * The most path hashes in a version: enough to recognise a change by one of its files, and still a small
 * event.
 */
const MOST_PATH_HASHES = 256;

/** The most files whose lines are sampled, so that a version of a huge change costs no more. */
const MOST_SAMPLED_FILES = 50;

/**
 * Whether the code is a version to record. An earlier fingerprint counts again only where this clone
 * has gone back to it from the latest: a clone that merely lags behind adds nothing. New commits with the
 * latest content are recorded too, under the same number.
 */
export async function isNewVersion({ repo, id, review, code }: OpenReview): Promise<boolean> {
  const versions = review?.versions ?? [];
  const latest = versions.at(-1)?.fingerprint;
  if (!code.current) return false;
  if (code.fingerprint === latest) return hasCommits(code) && !isRecordedHead(review, code.head);
  if (latest === undefined || !versions.some(({ fingerprint }) => fingerprint === code.fingerprint))
    return true;
  return new HeldVersions(repo, id).has(latest);
}

export function isRecordedHead(review: Review | null, commit: string | null): boolean {
  return eventsOf(review?.events ?? [], "version").some(({ head }) => head === commit);
}

/** The event that records today's code and where every note is in it. */
export async function versionEvent(open: OpenReview, adopt = false): Promise<NewEvent | null> {
  const { repo, review, code } = open;
  const { base, head, uncommitted, fingerprint } = code;
  if (fingerprint === null || code.missing) return null;
  const known = recordedRoots(review);
  const mayHaveNewRoots = adopt || known.size === 0 || base === null;
  const [roots, sketch, found] = await Promise.all([
    mayHaveNewRoots ? rootCommits(repo, head) : [],
    newSketch(open),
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
    sketch,
    rewrites: open.rewrites,
    placements: Object.fromEntries(
      [...found].map(([{ id, anchor }, known]) => [id, encodePlacement(anchor, known)]),
    ),
  };
}

/** The sketch of a branch's committed change, unless an earlier version has it. */
async function newSketch({ repo, review, branch, code }: OpenReview): Promise<Sketch | undefined> {
  const { base, head } = code;
  const versions = eventsOf(review?.events ?? [], "version");
  const isKnown = versions.some((it) => it.sketch && it.head === head && it.base === base);
  if (!branch || !hasCommits(code) || isKnown) return undefined;
  const committed = code.uncommitted ? await compare(repo, base, new Snapshot(repo, head)) : code;
  const paths = committed.changedPaths.slice(0, MOST_SAMPLED_FILES);
  const moves = branch.local === null ? null : readReflog(repo, `refs/heads/${branch.local}`);
  const earlier = moves?.then((all) => all.slice(1).map(({ commit }) => commit));
  return sampleOf(await readSketch(repo, committed, { paths, earlier }));
}

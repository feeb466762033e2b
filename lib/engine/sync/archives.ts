// What a clone does about the archives that it fetches: it holds them, and drops the refs that they make needless.
import { groupBy, unique } from "../../core/collections.ts";
import { phrase } from "../../core/text/phrase.ts";
import { plural } from "../../core/text/wording.ts";
import { ARCHIVE } from "../../formats/store/archive.ts";
import { hasLine } from "../../formats/store/stored-review.ts";
import type { RefUpdate } from "../../io/git/refs.ts";
import type { Remote } from "../../io/git/remote.ts";
import type { Repository } from "../../io/git/repository.ts";
import { addressOf } from "../../io/local/remote-records.ts";
import { type StoredReview, tryStoredReview } from "../../io/store/read.ts";
import {
  archivedTips,
  archiveHoldRef,
  type ArchiveRef,
  catalogOf,
  remotePrefix,
  type Tip,
} from "../../io/store/tips.ts";
import type { IndexOptions } from "../catalog/index-reviews.ts";
import { forReviews } from "../catalog/load.ts";
import { type RepositoryOptions, warn } from "../options.ts";
import { removeRefs } from "./prune.ts";

/** The archives that were fetched into a folder of `refs/remote-reviews`. */
export function archivesIn({ refs }: Repository, folder: string): ArchiveRef[] {
  return catalogOf(refs).archives.filter(({ remote }) => remote === folder);
}

/** The archives that this clone holds for an address. */
export function archivesHeldFor({ refs }: Repository, address: string): ArchiveRef[] {
  return catalogOf(refs).archives.filter(({ ref, oid }) => ref === archiveHoldRef(address, oid));
}

/**
 * Holds the archives that an address has now, and lets go of the earlier ones that they include. An archive is the
 * last copy of its reviews, and `git fetch --prune` or `git remote remove` may take its fetched ref.
 */
export function holdArchives(
  repo: Repository,
  address: string,
  current: readonly ArchiveRef[],
): RefUpdate[] {
  const wanted = new Map(current.map(({ oid }) => [archiveHoldRef(address, oid), oid]));
  const included = archivesHeldFor(repo, address).filter(
    (held) => !wanted.has(held.ref) && lacking(held, current).length === 0,
  );
  const missing = [...wanted].filter(([ref]) => !repo.refs.oids.has(ref));
  return [
    ...missing.map(([ref, to]) => ({ ref, from: null, to })),
    ...included.map(({ ref, oid }) => ({ ref, from: oid, to: null })),
  ];
}

/** The reviews of which `one` has a tree that the others lack. */
export function lacking(one: ArchiveRef, others: readonly ArchiveRef[]): string[] {
  return one.archive.beyond(others.map(({ archive }) => archive));
}

/** Warns of each archive that a remote had, and of which it no longer has all. */
export function warnOfLostArchives(repo: Repository, remote: Remote, options: RepositoryOptions) {
  const current = archivesIn(repo, remote.name);
  for (const held of archivesHeldFor(repo, addressOf(repo.config, remote))) {
    const { length } = lacking(held, current);
    if (length === 0) continue;
    const there = `${remotePrefix(repo.config, remote.name)}${ARCHIVE}/${held.oid.slice(0, 12)}`;
    const target = remote.remote === remote.name ? remote.name : "ADDRESS";
    warn(
      options,
      phrase`${remote.name} has lost ${plural(length, "archived review")}, which this clone keeps: \`git push ${target} ${held.ref}:${there}\` puts the archive back, and \`git update-ref -d ${held.ref}\` drops it here`,
    );
  }
}

/** Removes those of the tips whose events and noted files are all in the archives. */
export async function dropArchived(
  repo: Repository,
  archives: readonly ArchiveRef[],
  tips: readonly Tip[],
  onProgress?: IndexOptions["onProgress"],
): Promise<{ result: string[]; updates: RefUpdate[] }> {
  const byReview = groupBy(tips, ({ review }) => review);
  const ids = [...byReview.keys()].filter((id) => archivedTips(archives, id).length > 0);
  const found = await forReviews(
    ids,
    (id) => whollyIn(repo, id, archivedTips(archives, id), byReview.get(id) ?? []),
    onProgress,
  );
  const needless = found.flat();
  return {
    result: unique(needless.map(({ review }) => review)),
    updates: removeRefs(
      repo,
      needless.map(({ ref }) => ref),
    ),
  };
}

async function whollyIn(repo: Repository, id: string, archived: Tip[], tips: Tip[]) {
  const whole = await tryStoredReview(repo, id, archived);
  if (!whole || whole.problems.length > 0) return [];
  const held = new Set(contentsOf(whole));
  const isHeld = async (tip: Tip) => {
    const tree = (await repo.objects.commit(tip.oid))?.tree;
    if (archived.some(({ oid }) => oid === tree)) return true;
    const stored = await tryStoredReview(repo, id, [tip]);
    return stored?.problems.length === 0 && contentsOf(stored).every((it) => held.has(it));
  };
  const alike = [...groupBy(tips, ({ oid }) => oid).values()];
  const verdicts = await Promise.all(alike.map(([tip]) => isHeld(tip as Tip)));
  return alike.filter((_, at) => verdicts[at]).flat();
}

function contentsOf({ entries, blobs }: StoredReview): string[] {
  return [...entries.filter(hasLine).map(({ id }) => id), ...blobs];
}

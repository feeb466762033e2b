import { setTimeout as sleep } from "node:timers/promises";
import { unique } from "../../core/collections.ts";
import { ReviewError } from "../../core/error.ts";
import { phrase } from "../../core/text/phrase.ts";
import { ARCHIVE } from "../../formats/store/archive.ts";
import { hasLine } from "../../formats/store/stored-review.ts";
import { packRefs } from "../../io/git/refs.ts";
import type { Remote } from "../../io/git/remote.ts";
import type { Repository } from "../../io/git/repository.ts";
import { fetchRefs, listRemoteRefs } from "../../io/git/transport.ts";
import { addressOf } from "../../io/local/remote-records.ts";
import { eventIdsIn, holdsReview, readStoredReview } from "../../io/store/read.ts";
import {
  allTips,
  catalogOf,
  fetchedPrefix,
  howToRemove,
  isKept,
  remotePrefix,
  type Tip,
  tipsOf,
} from "../../io/store/tips.ts";
import { forReviews, skippedWarning } from "../catalog/load.ts";
import { NOTES_REF } from "../../io/git/append-note.ts";
import { type RepositoryOptions, warn } from "../options.ts";
import { archivesIn, dropArchived, holdArchives, lacking, warnOfLostArchives } from "./archives.ts";
import type { Clone } from "./clone.ts";
import { counter } from "./progress.ts";
import { keepTips, releaseKeptTips, removeRefs } from "./prune.ts";
import { fetchedRefs } from "./renamed-remotes.ts";
import { type Traffic, trafficOf } from "./traffic.ts";

/** How often a fetch or a push is tried. Only a race with another writer makes a retry worthwhile. */
export const ATTEMPTS = 4;
export const pause = (attempt: number) => sleep(Math.random() * 100 * attempt);

export interface TransferOptions extends RepositoryOptions {
  /** Hears git's own progress. */
  onProgress?: ((text: string) => void) | undefined;
}

/** From this many fetched refs on, they are packed. Git leaves each in a file, which every command would open. */
const PACKED_FROM = 100;

export interface Fetched {
  /** The names of the remote's branches. */
  branches: Set<string>;
  /** The commit of its git notes on reviews. */
  gitNotes: string | undefined;
  /** The reviews that lost refs here, as its archives hold them. */
  archived: string[];
}

export interface Received extends Fetched {
  traffic: Traffic[];
}

/** Fetches, and says what is new. */
export async function receive(
  clone: Clone,
  remote: Remote,
  options: TransferOptions,
): Promise<Received | { failure: string }> {
  const before = clone.repo;
  const fetched = await fetchReviews(clone, remote, options);
  if ("failure" in fetched) return fetched;
  const after = clone.repo;
  const ids = unique([
    ...movedTips(before, after, remote).map(({ review }) => review),
    ...archivesIn(after, remote.name).flatMap((it) => lacking(it, catalogOf(before.refs).archives)),
  ]);
  const traffic = await forReviews(
    ids.sort(),
    (id) => newIn(before, after, id, remote, options),
    counter("Reading reviews", options),
  );
  return { ...fetched, traffic: traffic.filter(({ events }) => events > 0) };
}

/** Makes the fetched refs of a remote what it has now, and drops the refs here that its archives wholly hold. */
export async function fetchReviews(
  clone: Clone,
  remote: Remote,
  options: TransferOptions,
): Promise<Fetched | { failure: string }> {
  const before = clone.repo;
  const { name } = remote;
  const prefix = remotePrefix(before.config, name);
  const listed = await listRemoteRefs(before, remote.remote, prefix, "refs/heads/", NOTES_REF);
  if ("failure" in listed) return listed;
  const wanted = new Map(
    [...listed]
      .filter(([ref]) => ref.startsWith(prefix))
      .map(([ref, oid]) => [fetchedPrefix(name) + ref.slice(prefix.length), oid]),
  );
  // The archives come first, so that the refs that they have replaced need not be kept one by one.
  const noArchives = await mirror(clone, remote, `${ARCHIVE}/`, wanted, options);
  if (noArchives !== null) return { failure: noArchives };
  const mayGo = (tip: Tip) => tip.remote === null || (tip.remote === name && !wanted.has(tip.ref));
  const count = counter("Comparing refs with the archive", options);
  const archived = await clone.change((repo) =>
    dropArchived(repo, archivesIn(repo, name), allTips(repo).filter(mayGo), count),
  );
  const failure = await mirror(clone, remote, "", wanted, options);
  if (failure !== null) return { failure };
  await clone.moveRefs(releaseKeptTips);
  if (!clone.dryRun && movedTips(before, clone.repo, remote).length >= PACKED_FROM) {
    options.onProgress?.("Packing refs\n");
    await packRefs(clone.repo);
  }
  clone.remember(remote);
  clone.saveRecords();
  warnOfLostEvents(before, clone.repo, remote, options);
  warnOfLostArchives(clone.repo, remote, options);
  const heads = [...listed.keys()].filter((ref) => ref.startsWith("refs/heads/"));
  return {
    archived,
    gitNotes: listed.get(NOTES_REF),
    branches: new Set(heads.map((ref) => ref.slice("refs/heads/".length))),
  };
}

function movedTips(before: Repository, after: Repository, { name }: Remote): Tip[] {
  return allTips(after).filter(
    (tip) => tip.remote === name && before.refs.oids.get(tip.ref) !== tip.oid,
  );
}

/**
 * Prunes, then fetches: a ref that has left may stand in the way of a new one. Null, or git's reason.
 * @param part a folder among the remote's reviews, or empty for all of them
 * @param listed what the remote has, by the names that it gets here
 */
async function mirror(
  clone: Clone,
  remote: Remote,
  part: string,
  listed: ReadonlyMap<string, string>,
  { onProgress }: TransferOptions,
): Promise<string | null> {
  const { name } = remote;
  const folder = fetchedPrefix(name) + part;
  const wanted = [...listed].filter(([ref]) => ref.startsWith(folder));
  const hold = (repo: Repository) =>
    holdArchives(repo, addressOf(repo.config, remote), archivesIn(repo, name));
  await clone.moveRefs((repo) => {
    const outdated = (fetchedRefs(repo, [name]).get(name) ?? []).filter(
      (ref) => ref.startsWith(folder) && listed.get(ref) !== repo.refs.oids.get(ref),
    );
    const gone = outdated.filter((ref) => !listed.has(ref));
    return [...hold(repo), ...keepTips(repo, outdated), ...removeRefs(repo, gone)];
  });
  const { repo, dryRun } = clone;
  if (wanted.every(([ref, oid]) => repo.refs.oids.get(ref) === oid)) return null;
  const refspecs = [`+${remotePrefix(repo.config, name)}${part}*:${folder}*`];
  for (let attempt = 1; ; await pause(attempt++)) {
    const failure = await fetchRefs(repo, { ...remote, onProgress }, refspecs, {
      objectsOnly: dryRun,
    });
    if (failure === null) break;
    if (!/lock|not our ref/.test(failure) || attempt === ATTEMPTS) return failure;
  }
  if (dryRun) await clone.assume(wanted.map(([ref, to]) => ({ ref, from: null, to })));
  else await clone.reread();
  await clone.moveRefs(hold);
  return null;
}

/** Warns where the remote still has a review, but not all of the events that it had. */
function warnOfLostEvents(
  before: Repository,
  after: Repository,
  { name }: Remote,
  options: RepositoryOptions,
): void {
  for (const { ref, review } of allTips(after).filter(isKept)) {
    if (before.refs.oids.has(ref) || tipsOf(after, review).every((tip) => tip.remote !== name))
      continue;
    warn(
      options,
      phrase`${name} has lost events of review ${review}. They are kept here, and go with your next write to it; to drop them, ${howToRemove(after, ref)}`,
    );
  }
}

async function newIn(
  before: Repository,
  after: Repository,
  id: string,
  remote: Remote,
  options: RepositoryOptions,
): Promise<Traffic> {
  try {
    const stored = await readStoredReview(after, id);
    const warning = skippedWarning(stored);
    if (warning) warn(options, warning);
    const earlier = tipsOf(before, id);
    const readable = await Promise.all(earlier.map((tip) => holdsReview(after, id, tip)));
    const known = await eventIdsIn(
      after,
      stored,
      earlier.filter((_, at) => readable[at]),
    );
    const fresh = stored.entries.filter((entry) => hasLine(entry) && !known.has(entry.id));
    return trafficOf(id, remote.name, fresh);
  } catch (error) {
    if (!(error instanceof ReviewError) || error.code === "git_failed") throw error;
    const { message, hint = "" } = error.sentences;
    warn(options, phrase`${message}; ${hint}`);
    return trafficOf(id, remote.name, []);
  }
}

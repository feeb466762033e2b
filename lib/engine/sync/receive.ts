import { setTimeout as sleep } from "node:timers/promises";
import { unique } from "../../core/collections.ts";
import { ReviewError } from "../../core/error.ts";
import { phrase } from "../../core/text/phrase.ts";
import { hasLine } from "../../formats/store/stored-review.ts";
import type { Remote } from "../../io/git/remote.ts";
import type { Repository } from "../../io/git/repository.ts";
import { fetchRefs, listRemoteRefs } from "../../io/git/transport.ts";
import { eventIdsIn, holdsReview, readStoredReview } from "../../io/store/read.ts";
import {
  allTips,
  fetchedPrefix,
  fetchRefspec,
  howToRemove,
  isKept,
  remotePrefix,
  tipsOf,
} from "../../io/store/tips.ts";
import { skippedWarning } from "../catalog/load.ts";
import { NOTES_REF } from "../../io/git/append-note.ts";
import { type RepositoryOptions, warn } from "../options.ts";
import type { Clone } from "./clone.ts";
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

export interface Received {
  traffic: Traffic[];
  /** The names of the remote's branches. */
  branches: Set<string>;
  /** The commit of its git notes on reviews. */
  gitNotes: string | undefined;
}

/** Makes the fetched refs of a remote what it has now, and says what is new. */
export async function receive(
  clone: Clone,
  remote: Remote,
  options: TransferOptions,
): Promise<Received | { failure: string }> {
  const before = clone.repo;
  const listed = await listRemoteRefs(
    before,
    remote.remote,
    remotePrefix(before.config, remote.name),
    "refs/heads/",
    NOTES_REF,
  );
  if ("failure" in listed) return listed;
  const failure = await mirror(clone, remote, listed, options);
  if (failure !== null) return { failure };
  await clone.moveRefs(releaseKeptTips);
  clone.remember(remote);
  clone.saveRecords();
  warnOfLostEvents(before, clone.repo, remote, options);
  const moved = allTips(clone.repo).filter(
    (tip) => tip.remote === remote.name && before.refs.oids.get(tip.ref) !== tip.oid,
  );
  const traffic = await Promise.all(
    unique(moved.map(({ review }) => review))
      .sort()
      .map((id) => newIn(before, clone.repo, id, remote, options)),
  );
  const heads = [...listed.keys()].filter((ref) => ref.startsWith("refs/heads/"));
  return {
    traffic: traffic.filter(({ events }) => events > 0),
    gitNotes: listed.get(NOTES_REF),
    branches: new Set(heads.map((ref) => ref.slice("refs/heads/".length))),
  };
}

/** Prunes, then fetches: a ref that has left may stand in the way of a new one. Null, or git's reason. */
async function mirror(
  clone: Clone,
  { remote, name }: Remote,
  listed: Map<string, string>,
  { onProgress }: TransferOptions,
): Promise<string | null> {
  const prefix = remotePrefix(clone.repo.config, name);
  const wanted = new Map(
    [...listed]
      .filter(([ref]) => ref.startsWith(prefix))
      .map(([ref, oid]) => [fetchedPrefix(name) + ref.slice(prefix.length), oid]),
  );
  await clone.moveRefs((repo) => {
    const outdated = (fetchedRefs(repo, [name]).get(name) ?? []).filter(
      (ref) => wanted.get(ref) !== repo.refs.oids.get(ref),
    );
    const gone = outdated.filter((ref) => !wanted.has(ref));
    return [...keepTips(repo, outdated), ...removeRefs(repo, gone)];
  });
  const { repo, dryRun } = clone;
  if ([...wanted].every(([ref, oid]) => repo.refs.oids.get(ref) === oid)) return null;
  const refspecs = [fetchRefspec(repo.config, name)];
  for (let attempt = 1; ; await pause(attempt++)) {
    const failure = await fetchRefs(repo, { remote, onProgress }, refspecs, {
      objectsOnly: dryRun,
    });
    if (failure === null) break;
    if (!/lock/.test(failure) || attempt === ATTEMPTS) return failure;
  }
  if (dryRun) clone.assume([...wanted].map(([ref, to]) => ({ ref, from: null, to })));
  else await clone.reread();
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
    const readable = await Promise.all(earlier.map(({ oid }) => holdsReview(after, id, oid)));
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

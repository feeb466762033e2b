import * as z from "zod/mini";
import { unique } from "../core/collections.ts";
import { ReviewError } from "../core/error.ts";
import { SCHEMA } from "../core/review/view.ts";
import { action, option, phrase } from "../core/text/phrase.ts";
import { loadReview } from "../engine/catalog/load.ts";
import { bindingKey, boundBranches } from "../engine/code/branches.ts";
import { chosenReviewId } from "../engine/open/chosen-id.ts";
import { openReview } from "../engine/open/open.ts";
import { readWorkspace } from "../engine/open/workspace.ts";
import type { WriteOptions } from "../engine/options.ts";
import { tipsOn } from "../engine/sync/tips-on.ts";
import { countTypes } from "../engine/sync/traffic.ts";
import { unsentEvents } from "../engine/sync/unsent.ts";
import { checkGuards, checkRevision } from "../engine/write/guards.ts";
import { type Changes, storeChanges } from "../engine/write/store.ts";
import { ARCHIVE } from "../formats/store/archive.ts";
import { writeConfig } from "../io/git/config.ts";
import { chooseRemote, type Remote } from "../io/git/remote.ts";
import { type Repository, reread, withRepository } from "../io/git/repository.ts";
import { listRemoteRefs, pushRefs } from "../io/git/transport.ts";
import { CheckedFiles } from "../io/local/checked-files.ts";
import { RemoteRecords } from "../io/local/remote-records.ts";
import { tryStoredReview } from "../io/store/read.ts";
import { catalogOf, isArchived, remotePrefix, versionsRef } from "../io/store/tips.ts";
import { Callback, checkOptions, WRITE_OPTIONS } from "./arguments.ts";

export interface DeleteOptions extends WriteOptions {
  /** Removes every writer's refs from this remote too. */
  remote?: string | undefined;
  /** Asked once the review is known, before anything is removed. `unsent` is as in the result. */
  confirm?: ((id: string, unsent: Deleted["unsent"]) => Promise<boolean>) | undefined;
}

export const Deleted = z.object({
  schema: z.literal(SCHEMA),
  review: z.object({ id: z.string() }),
  /** How many refs were removed here, and from the remote. */
  refs: z.int(),
  remoteRefs: z.int(),
  /** This clone's events that no remote had, and that are now lost, by type as in `sync`. */
  unsent: z.record(z.string(), z.int()),
});
export type Deleted = z.infer<typeof Deleted>;

/** Removes a review's refs. A review that cannot be read can still be deleted by its id. */
export async function deleteReview(options: DeleteOptions = {}): Promise<Deleted> {
  options = checkOptions({ ...WRITE_OPTIONS, remote: z.string(), confirm: Callback }, options);
  return withRepository(options, async (opened) => {
    const id = await chosenReviewId(opened, options);
    const remote = options.remote === undefined ? null : chooseRemote(opened, options.remote);
    await checkNotArchived(opened, id, remote);
    await checkDeleteGuards(opened, id, options);
    const stored = await tryStoredReview(opened, id);
    const unsent = countTypes(stored ? await unsentEvents(opened, stored) : []);
    if (options.confirm && !(await options.confirm(id, unsent)))
      throw new ReviewError("cancelled", "nothing was deleted");
    // The remote goes first: if it refuses, the review is still here to try again with.
    const remoteRefs = remote ? await deleteFromRemote(opened, remote, id) : 0;
    const refs = await storeChanges(await reread(opened), async (repo) => {
      // A note may have come while the question was open. Once the remote's copy is gone, this one follows.
      if (!remote) await checkDeleteGuards(repo, id, options);
      await checkNotArchived(repo, id, null);
      return deleteHere(repo, id);
    });
    await forget(opened, id);
    return { schema: SCHEMA, review: { id }, refs, remoteRefs, unsent };
  });
}

/** The remote is asked too, as it may have archived the review since the last fetch. */
async function checkNotArchived(repo: Repository, id: string, remote: Remote | null) {
  // A damaged archive is listed as a review of this name, and shares its folder with the sound ones.
  if (id === ARCHIVE && remote)
    throw new ReviewError("invalid_input", `that would remove every archive of ${remote.name}`, {
      hint: phrase`${action("doctor")} says how to remove a damaged one`,
    });
  const there = remote && !isArchived(repo, id) ? await tipsOn(repo, remote, id) : [];
  // A remote that does not answer fails the deletion itself.
  if (!isArchived(repo, id) && ("failure" in there || !there.some((it) => it.archived))) return;
  throw new ReviewError("invalid_input", `review ${id} is archived, and cannot be deleted`, {
    hint: phrase`an archive only grows; ${action("withdraw")} hides a comment of your own`,
  });
}

/** Removes the settings and records of a review, which the next one with its id would inherit. */
async function forget(repo: Repository, id: string): Promise<void> {
  const keys = repo.config.settings
    .filter(({ scope, key }) => scope === "local" && key.startsWith(`review.${id}.`))
    .map(({ key }) => key);
  for (const key of unique([...boundBranches(repo, id).map(bindingKey), ...keys]))
    await writeConfig(repo, "--unset-all", key);
  const records = new RemoteRecords(repo);
  records.forget(id);
  records.save();
  new CheckedFiles(repo, id).forget();
}

/** The code is read only for a fingerprint, as a review that is deleted may have none that can be read. */
async function checkDeleteGuards(
  repo: Repository,
  id: string,
  options: DeleteOptions,
): Promise<void> {
  if (options.fingerprint !== undefined)
    checkGuards(await openReview(await readWorkspace(repo, { ...options, review: id })), options);
  else if (options.revision !== undefined)
    checkRevision((await loadReview(repo, id)).stored, options.revision);
}

function deleteHere(repo: Repository, id: string): Changes<number> {
  const names = [
    ...(catalogOf(repo.refs).tips.get(id) ?? []).map(({ ref }) => ref),
    versionsRef(id),
  ];
  const updates = names
    .map((ref) => ({ ref, from: repo.refs.oids.get(ref) ?? null, to: null }))
    .filter(({ from }) => from);
  return { result: updates.length, updates };
}

async function deleteFromRemote(repo: Repository, remote: Remote, id: string): Promise<number> {
  const refs = await listRemoteRefs(
    repo,
    remote.remote,
    `${remotePrefix(repo.config, remote.name)}${id}/`,
  );
  if (refs instanceof Map && refs.size === 0) return 0;
  const outcome =
    refs instanceof Map
      ? await pushRefs(
          repo,
          remote,
          [...refs.keys()].map((ref) => `:${ref}`),
        )
      : { ...refs, updated: [] };
  if (outcome.failure === null) return outcome.updated.length;
  throw new ReviewError(
    "sync_failed",
    `review ${id} could not be removed from ${remote.name}: ${outcome.failure}`,
    {
      hint: phrase`it is still here; leave out ${option("remote")} to delete it from this clone alone`,
    },
  );
}

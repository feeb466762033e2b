import * as z from "zod/mini";
import { ReviewError } from "../core/error.ts";
import { SCHEMA } from "../core/review/view.ts";
import { option, phrase } from "../core/text/phrase.ts";
import { loadReview } from "../engine/catalog/load.ts";
import { bindingKey, boundBranches } from "../engine/code/branches.ts";
import { chooseTarget } from "../engine/open/choose.ts";
import { openBranch, openReview, requireReview } from "../engine/open/open.ts";
import { readWorkspace } from "../engine/open/workspace.ts";
import type { WriteOptions } from "../engine/options.ts";
import { checkGuards, checkRevision } from "../engine/write/guards.ts";
import { type Changes, storeChanges } from "../engine/write/store.ts";
import { writeConfig } from "../io/git/config.ts";
import { chooseRemote, type Remote } from "../io/git/remote.ts";
import { type Repository, reread, withRepository } from "../io/git/repository.ts";
import { listRemoteRefs, pushRefs } from "../io/git/transport.ts";
import { catalogOf, sharedRef, versionsRef } from "../io/store/tips.ts";
import { Callback, checkOptions, WRITE_OPTIONS } from "./arguments.ts";

export interface DeleteOptions extends WriteOptions {
  /** Removes every writer's refs from this remote too. */
  remote?: string | undefined;
  /** Asked once the review is known, before anything is removed. */
  confirm?: ((id: string) => Promise<boolean>) | undefined;
}

export const Deleted = z.object({
  schema: z.literal(SCHEMA),
  review: z.object({ id: z.string() }),
  /** How many refs were removed here, and from the remote. */
  refs: z.int(),
  remoteRefs: z.int(),
});
export type Deleted = z.infer<typeof Deleted>;

/** Removes a review's refs. A review that cannot be read can still be deleted by its id. */
export async function deleteReview(options: DeleteOptions = {}): Promise<Deleted> {
  options = checkOptions({ ...WRITE_OPTIONS, remote: z.string(), confirm: Callback }, options);
  return withRepository(options, async (opened) => {
    const workspace = await readWorkspace(opened, options);
    const target = await chooseTarget(workspace);
    const id =
      "id" in target ? target.id : requireReview(await openBranch(workspace, target, {})).id;
    const remote = options.remote === undefined ? null : chooseRemote(opened, options.remote);
    await checkDeleteGuards(opened, id, options);
    if (options.confirm && !(await options.confirm(id)))
      throw new ReviewError("cancelled", "nothing was deleted");
    // The remote goes first: if it refuses, the review is still here to try again with.
    const remoteRefs = remote ? await deleteFromRemote(opened, remote, id) : 0;
    const refs = await storeChanges(await reread(opened), async (repo) => {
      // A note may have come while the question was open. Once the remote's copy is gone, this one follows.
      if (!remote) await checkDeleteGuards(repo, id, options);
      return deleteHere(repo, id);
    });
    for (const branch of boundBranches(opened, id))
      await writeConfig(opened, "--unset-all", bindingKey(branch));
    return { schema: SCHEMA, review: { id }, refs, remoteRefs };
  });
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
  const refs = await listRemoteRefs(repo, remote.remote, sharedRef(id, ""));
  if (Array.isArray(refs) && refs.length === 0) return 0;
  const outcome = Array.isArray(refs)
    ? await pushRefs(
        repo,
        remote,
        refs.map((ref) => `:${ref}`),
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

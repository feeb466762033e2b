import * as z from "zod/mini";
import { ReviewError } from "../core/error.ts";
import { SCHEMA } from "../core/review/view.ts";
import { loadReview } from "../engine/catalog/load.ts";
import { bindingKey, boundBranches } from "../engine/code/branches.ts";
import { readWorkspace } from "../engine/code/capture.ts";
import { chooseTarget } from "../engine/open/choose.ts";
import { openBranch, requireReview } from "../engine/open/open.ts";
import type { WriteOptions } from "../engine/options.ts";
import { checkRevision } from "../engine/write/write.ts";
import { writeConfig } from "../io/git/config.ts";
import { swapRefs } from "../io/git/refs.ts";
import { chooseRemote, type Remote } from "../io/git/remote.ts";
import { type Repository, reread, withRepository } from "../io/git/repository.ts";
import { listRemoteRefs, pushRefs } from "../io/git/transport.ts";
import { queueWrite } from "../io/store/lock.ts";
import { catalogOf, sharedRef, versionsRef } from "../io/store/tips.ts";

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
export function deleteReview(options: DeleteOptions = {}): Promise<Deleted> {
  return withRepository(options, async (opened) => {
    const workspace = await readWorkspace(opened, options);
    const target = await chooseTarget(workspace);
    const id =
      "id" in target ? target.id : requireReview(await openBranch(workspace, target, {})).id;
    const remote = options.remote === undefined ? null : chooseRemote(opened, options.remote);
    if (options.revision !== undefined)
      checkRevision((await loadReview(opened, id)).stored, options.revision);
    if (options.confirm && !(await options.confirm(id)))
      throw new ReviewError("cancelled", "nothing was deleted");
    // The remote goes first: if it refuses, the review is still here to try again with.
    const remoteRefs = remote ? await deleteFromRemote(opened, remote, id) : 0;
    const refs = await queueWrite(await reread(opened), (repo) => deleteHere(repo, id));
    for (const branch of boundBranches(opened, id))
      await writeConfig(opened, "--unset-all", bindingKey(branch));
    return { schema: SCHEMA, review: { id }, refs, remoteRefs };
  });
}

async function deleteHere(repo: Repository, id: string): Promise<{ result: number } | null> {
  const names = [
    ...(catalogOf(repo.refs).tips.get(id) ?? []).map(({ ref }) => ref),
    versionsRef(id),
  ];
  const updates = names
    .map((ref) => ({ ref, from: repo.refs.oids.get(ref) ?? null, to: null }))
    .filter(({ from }) => from);
  return (await swapRefs(repo, updates)) ? { result: updates.length } : null;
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
      hint: "it is still here; leave out --remote to delete it from this clone alone",
    },
  );
}

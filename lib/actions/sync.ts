import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod/mini";
import { unique } from "../core/collections.ts";
import { ReviewError } from "../core/error.ts";
import { SCHEMA } from "../core/review/view.ts";
import { action, phrase } from "../core/text/phrase.ts";
import { loadReview } from "../engine/catalog/load.ts";
import { tipMessage } from "../engine/catalog/tip-message.ts";
import type { RepositoryOptions } from "../engine/options.ts";
import { recordRenames } from "../engine/write/branch-renames.ts";
import { type Addition, type Changes, storeChanges } from "../engine/write/store.ts";
import { findIdentity } from "../io/git/identity.ts";
import { chooseRemote, type Remote } from "../io/git/remote.ts";
import { type Repository, reread, withRepository } from "../io/git/repository.ts";
import { fetchRefs, pushRefs } from "../io/git/transport.ts";
import { planRepairs } from "../io/store/own-tips.ts";
import { readStoredReview } from "../io/store/read.ts";
import { catalogOf, fetchRefspec, sharedRef, type Tip } from "../io/store/tips.ts";
import { findWriter } from "../io/store/writer.ts";
import { Callback, checkOptions, Flag, REPOSITORY_OPTIONS } from "./arguments.ts";

/** How often a fetch and a push are tried. Only a race with another writer makes a retry worthwhile. */
const ATTEMPTS = 4;

export interface SyncOptions extends RepositoryOptions {
  /** A remote's name or address. Defaults to the current branch's remote, then to `origin`. */
  remote?: string | undefined;
  /** False skips the `pre-push` hook. */
  verify?: boolean | undefined;
  /** Hears git's own progress. */
  onProgress?: ((text: string) => void) | undefined;
}

/** What went one way for one review. `events` counts the notes and replies too. */
const Traffic = z.object({ id: z.string(), notes: z.int(), replies: z.int(), events: z.int() });
export type Traffic = z.infer<typeof Traffic>;

export const Synced = z.object({
  schema: z.literal(SCHEMA),
  remote: z.string(),
  received: z.array(Traffic),
  sent: z.array(Traffic),
});
export type Synced = z.infer<typeof Synced>;

/** Fetches every review from a remote, and pushes this clone's own refs there. Never forces. */
export async function syncReviews(options: SyncOptions = {}): Promise<Synced> {
  options = checkOptions(
    { ...REPOSITORY_OPTIONS, remote: z.string(), verify: Flag, onProgress: Callback },
    options,
  );
  return withRepository(options, async (before) => {
    const remote = chooseRemote(before, options.remote);
    await recordRenames(before, options);
    const { after, pushed } = await exchange(before, remote, options);
    const tipsIn = ({ refs }: Repository, id: string) => catalogOf(refs).tips.get(id) ?? [];
    const fetched = [...catalogOf(after.refs).tips.values()]
      .flat()
      .filter(({ ref, oid }) => before.refs.oids.get(ref) !== oid);
    const count = async (ids: string[], known: (id: string) => Tip[]) => {
      const traffic = await Promise.all(
        unique(ids).map((id) => newIn(after, id, known(id), options)),
      );
      return traffic.filter(({ events }) => events > 0);
    };
    return {
      schema: SCHEMA,
      remote: remote.name,
      received: await count(
        fetched.map(({ review }) => review),
        (id) => tipsIn(before, id),
      ),
      sent: await count(pushed, (id) =>
        tipsIn(after, id).filter((tip) => tip.remote === remote.name),
      ),
    };
  });
}

/**
 * Fetches, then pushes. `after` has the refs from just before the push, and `pushed` the reviews that the
 * remote took.
 */
async function exchange(repo: Repository, remote: Remote, { onProgress, verify }: SyncOptions) {
  const transfer = { remote: remote.remote, onProgress };
  const tracking = fetchRefspec(repo.config, remote.name);
  const pushed: string[] = [];
  for (let attempt = 1; ; await sleep(Math.random() * 100 * attempt++)) {
    const unfetched = await fetchRefs(repo, transfer, [tracking]);
    if (unfetched !== null && /lock/.test(unfetched) && attempt < ATTEMPTS) continue;
    if (unfetched !== null) throw failed(`could not fetch from ${remote.name}: ${unfetched}`);
    const after = await reread(repo);
    const writer = findWriter(after.config);
    if (writer === null || !(await storeChanges(after, (current) => mendOwnTips(current, writer))))
      return { after, pushed };
    const own = sharedRef("*", writer);
    const { updated, failure, rejected } = await pushRefs(repo, transfer, [`${own}:${own}`], {
      tracking,
      verify,
    });
    pushed.push(...updated.map((ref) => ref.split("/")[2] ?? ""));
    if (failure === null) return { after, pushed };
    if (!rejected || attempt === ATTEMPTS)
      throw failed(`could not push to ${remote.name}: ${failure}`);
  }
}

function failed(message: string): ReviewError {
  return new ReviewError("sync_failed", message, {
    hint: phrase`your notes are safe, but still local; run ${action("sync")} again once that is mended`,
  });
}

/** Makes each of this writer's tips a fast-forward of the remote's. The result is whether there are any. */
async function mendOwnTips(repo: Repository, writer: string): Promise<Changes<boolean>> {
  const isOwn = (tip: Tip) => tip.writer === writer && tip.remote === null;
  const reviews = [...catalogOf(repo.refs).tips]
    .filter(([, tips]) => tips.some(isOwn))
    .map(([id]) => id);
  const { updates, diverged } = await planRepairs(repo, writer, reviews);
  const additions: Addition[] = [];
  for (const id of diverged) {
    const author = (await findIdentity(repo)) ?? { name: "git review", email: "" };
    const { stored, review } = await loadReview(repo, id);
    const message = tipMessage(id, "join a copy of this clone", review?.source);
    additions.push({ stored, author, message, entries: [], blobs: [] });
  }
  return { result: reviews.length > 0, additions, updates };
}

async function newIn(
  repo: Repository,
  id: string,
  known: Tip[],
  { onWarning }: SyncOptions,
): Promise<Traffic> {
  try {
    const [old, all] = await Promise.all([
      readStoredReview(repo, id, known),
      readStoredReview(repo, id),
    ]);
    const seen = new Set(old.entries.map((entry) => entry.id));
    const types = all.entries
      .filter((entry) => !seen.has(entry.id))
      .map(({ event }) => event?.type);
    const of = (type: string) => types.filter((it) => it === type).length;
    return { id, notes: of("note"), replies: of("reply"), events: types.length };
  } catch (error) {
    if (!(error instanceof ReviewError)) throw error;
    onWarning?.(error.message);
    return { id, notes: 0, replies: 0, events: 0 };
  }
}

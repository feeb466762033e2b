// Archiving: the archive is stored first, and a ref is removed only while it is still what the archive took in.
import { ReviewError } from "../../core/error.ts";
import { action, phrase } from "../../core/text/phrase.ts";
import { ARCHIVE } from "../../formats/store/archive.ts";
import { findIdentity } from "../../io/git/identity.ts";
import { deleteFolders } from "../../io/git/leased-delete.ts";
import { objectWriter } from "../../io/git/object-writer.ts";
import { pushAddresses, type Remote } from "../../io/git/remote.ts";
import type { Repository } from "../../io/git/repository.ts";
import { listRemoteRefs, type Pushed, pushRefs } from "../../io/git/transport.ts";
import { queueWrite } from "../../io/store/lock.ts";
import {
  archivedTips,
  archiveHoldRef,
  catalogOf,
  fetchedPrefix,
  howToRemove,
  isKept,
  remotePrefix,
  sharedRef,
  type Tip,
} from "../../io/store/tips.ts";
import { writeArchive } from "../../io/store/write-archive.ts";
import { ensureWriter } from "../../io/store/writer.ts";
import { archivesHeldFor, archivesIn } from "../sync/archives.ts";
import type { Clone } from "../sync/clone.ts";
import { counter } from "../sync/progress.ts";
import { ATTEMPTS, fetchReviews, pause, type TransferOptions } from "../sync/receive.ts";
import { followRemotes } from "../sync/renamed-remotes.ts";
import { type Plan, planArchive, type Planned, type Scope } from "./plan.ts";

/** How many reviews' refs one `git push` deletes, as a command line has a greatest length. */
const REVIEWS_PER_PUSH = process.platform === "win32" ? 200 : 1000;
/** Stands for the address of an archive that was made without a remote. */
const HERE = "local";

export interface ArchiveRunOptions extends TransferOptions {
  /** False skips the `pre-push` hook. */
  verify?: boolean | undefined;
}

/** One run of `archive`, on a remote or, with none, on this repository's own refs. */
export class ArchiveRun {
  readonly #clone: Clone;
  readonly #remote: Remote | null;
  readonly #scope: Scope;
  readonly #options: ArchiveRunOptions;

  constructor(clone: Clone, remote: Remote | null, until: number, options: ArchiveRunOptions) {
    const isLocal = (tip: Tip) =>
      tip.archived ? tip.ref.startsWith("refs/reviews/") : tip.remote === null && !isKept(tip);
    const isThere = remote ? (tip: Tip) => tip.remote === remote.name : isLocal;
    this.#clone = clone;
    this.#remote = remote;
    this.#scope = { isThere, until };
    this.#options = options;
  }

  /** Fetches, and says what there is to archive. */
  async plan(): Promise<Plan> {
    const remote = this.#remote;
    if (remote) {
      await followRemotes(this.#clone);
      await this.#fetch(remote);
    }
    const plan = await this.#plan();
    if (remote) await this.#checkPushAddresses(remote, plan.reviews);
    return plan;
  }

  /** Gives the reviews whose refs are gone. One that is written to meanwhile is weighed again, and may stay. */
  async carryOut(planned: Planned[]): Promise<Planned[]> {
    const remote = this.#remote;
    const done: Planned[] = [];
    for (let attempt = 1, left = planned; left.length > 0; await pause(attempt++)) {
      const { removed, refusal } = remote
        ? await this.#archiveOn(remote, left)
        : await this.#archiveHere(left);
      const ids = new Set(removed.map(({ id }) => id));
      const rest = left.filter(({ id }) => !ids.has(id));
      done.push(...removed);
      if (rest.length === 0) break;
      if (refusal && (isFinal(refusal) || attempt === ATTEMPTS)) throw refused(remote, refusal);
      if (attempt === ATTEMPTS) break;
      await (remote ? this.#fetch(remote) : this.#clone.reread());
      // Another clone may have archived them meanwhile.
      const gone = rest.filter(({ id }) => this.#refsOf(id).length === 0);
      done.push(...gone.filter((review) => this.#isInArchive(review)));
      left = (await this.#plan(rest.map(({ id }) => id))).reviews;
    }
    return done;
  }

  #plan(among?: string[]): Promise<Plan> {
    const scope = among ? { ...this.#scope, among } : this.#scope;
    return planArchive(this.#clone.repo, scope, counter("Reading reviews", this.#options));
  }

  async #fetch(remote: Remote): Promise<void> {
    const fetched = await fetchReviews(this.#clone, remote, this.#options);
    if ("failure" in fetched)
      throw failed(`could not fetch from ${remote.name}: ${fetched.failure}`);
  }

  /** The archive is made of what was fetched, so it may only go where that is already. */
  async #checkPushAddresses(remote: Remote, reviews: Planned[]): Promise<void> {
    const { repo } = this.#clone;
    const expected = [...namesOn(repo, remote, reviews)];
    for (const address of expected.length > 0 ? pushAddresses(repo.config, remote) : []) {
      const listed = await listRemoteRefs(repo, address, remotePrefix(repo.config, remote.name));
      if ("failure" in listed) throw failed(`could not push to ${remote.name}: ${listed.failure}`);
      if (expected.every(([ref, oid]) => listed.get(ref) === oid)) continue;
      throw new ReviewError(
        "sync_failed",
        `${remote.name} pushes to an address that has other reviews than the one that it fetches from`,
        { hint: "give each address a remote of its own, and archive those" },
      );
    }
  }

  async #archiveOn(remote: Remote, reviews: Planned[]): Promise<Attempt> {
    const clone = this.#clone;
    const { onProgress, verify } = this.#options;
    const stored = await this.#write(fetchedPrefix(remote.name), reviews);
    if (stored) {
      const refspec = `${stored.oid}:${remotePrefix(clone.repo.config, remote.name)}${stored.name}`;
      const pushed = await pushRefs(clone.repo, { ...remote, onProgress }, [refspec], { verify });
      if (pushed.failure !== null) return { removed: [], refusal: { ...pushed, step: "archive" } };
      await this.#fetch(remote);
    }
    const ready = reviews.filter((it) => this.#isInArchive(it) && this.#isUnchanged(it));
    const attempt: Attempt = { removed: [] };
    const count = counter("Removing the refs of reviews", this.#options);
    for (let at = 0; at < ready.length; at += REVIEWS_PER_PUSH) {
      const batch = ready.slice(at, at + REVIEWS_PER_PUSH);
      const expected = namesOn(clone.repo, remote, batch);
      const pushed = await deleteFolders(clone.repo, remote, expected, { verify });
      if (pushed.failure === null) attempt.removed.push(...batch);
      else if (isFinal((attempt.refusal = { ...pushed, step: "refs" }))) break;
      count?.(at + batch.length, ready.length);
    }
    await clone.moveRefs((repo) => removalOf(repo, attempt.removed));
    clone.remember(remote);
    clone.saveRecords();
    return attempt;
  }

  /** Here the archive comes and the refs go in one swap. */
  async #archiveHere(reviews: Planned[]): Promise<Attempt> {
    const stored = await this.#write("refs/reviews/", reviews);
    const removed = await this.#clone.change(async (repo) => {
      const ref = stored && sharedRef(ARCHIVE, stored.writer);
      const hasMoved = ref && repo.refs.oids.get(ref) !== stored.earlier;
      const ready = hasMoved ? [] : reviews.filter((it) => this.#isUnchanged(it, repo));
      if (!ref || ready.length === 0) return { result: ready, updates: removalOf(repo, ready) };
      const superseded = archivesHeldFor(repo, HERE).filter(({ oid }) => oid === stored.earlier);
      const updates = [
        { ref, from: stored.earlier ?? null, to: stored.oid },
        { ref: archiveHoldRef(HERE, stored.oid), from: null, to: stored.oid },
        ...superseded.map((held) => ({ ref: held.ref, from: held.oid, to: null })),
        ...removalOf(repo, ready),
      ];
      return { result: ready, updates };
    });
    return { removed };
  }

  /** Writes this clone's next archive, after the one in `folder`. Null if the archives there have everything. */
  async #write(folder: string, planned: Planned[]) {
    const reviews = planned.filter(({ trees }) => trees.length > 0);
    if (reviews.length === 0) return null;
    const { repo } = this.#clone;
    const writer = await queueWrite(repo, async (now) => ({ result: await ensureWriter(now) }));
    const name = `${ARCHIVE}/${writer}`;
    const earlier = catalogOf(repo.refs).archives.find(({ ref }) => ref === folder + name);
    if (!earlier && repo.refs.oids.has(folder + name))
      throw new ReviewError("sync_failed", "your archive was overwritten with something else", {
        hint: howToRemove(repo, folder + name),
      });
    const author = (await findIdentity(repo)) ?? { name: "git review", email: "" };
    const objects = objectWriter(repo);
    const oid = await writeArchive(repo, objects, earlier, { reviews, author });
    await objects.flush();
    return { oid, writer, name, earlier: earlier?.oid };
  }

  #refsOf(id: string, { refs } = this.#clone.repo): Tip[] {
    return (catalogOf(refs).unarchived.get(id) ?? []).filter((tip) => this.#scope.isThere(tip));
  }

  #isUnchanged({ id, tips }: Planned, repo = this.#clone.repo): boolean {
    return this.#refsOf(id, repo).every((now) =>
      tips.some(({ ref, oid }) => ref === now.ref && oid === now.oid),
    );
  }

  /** Whether the archives that are there now have what was planned. */
  #isInArchive({ id, trees }: Planned): boolean {
    const { repo } = this.#clone;
    const remote = this.#remote;
    const archives = remote ? archivesIn(repo, remote.name) : catalogOf(repo.refs).archives;
    const held = archivedTips(archives, id).map(({ oid }) => oid);
    return held.length > 0 && trees.every((tree) => held.includes(tree));
  }
}

interface Attempt {
  removed: Planned[];
  refusal?: Refusal;
}

interface Refusal extends Pushed {
  step: "archive" | "refs";
}

/** Whether another try would fail too. Otherwise another writer came first. */
function isFinal({ rejected, failure }: Refusal): boolean {
  return !rejected || /hook declined/.test(failure ?? "");
}

/** The ids that the reviews' refs have, by their names on the remote. */
function namesOn({ config }: Repository, { name }: Remote, reviews: Planned[]) {
  const prefix = remotePrefix(config, name);
  const tips = reviews.flatMap((review) => review.tips);
  return new Map(tips.map(({ review, writer, oid }) => [`${prefix}${review}/${writer}`, oid]));
}

function removalOf({ refs }: Repository, reviews: Planned[]) {
  return reviews
    .flatMap(({ tips }) => tips)
    .filter(({ ref, oid }) => refs.oids.get(ref) === oid)
    .map(({ ref, oid }) => ({ ref, from: oid, to: null }));
}

function refused(remote: Remote | null, { step, failure }: Refusal): ReviewError {
  return failed(
    step === "archive"
      ? `could not push the archive to ${remote?.name}: ${failure}`
      : `${remote?.name} has the archive, but would not remove the reviews' refs: ${failure}`,
  );
}

function failed(message: string): ReviewError {
  return new ReviewError("sync_failed", message, {
    hint: phrase`nothing is lost; run ${action("archive")} again once that is mended`,
  });
}

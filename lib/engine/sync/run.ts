import { unique } from "../../core/collections.ts";
import { ReviewError } from "../../core/error.ts";
import { action, phrase, type Sentence } from "../../core/text/phrase.ts";
import { configuredRemote, type Remote } from "../../io/git/remote.ts";
import { pushRefs } from "../../io/git/transport.ts";
import { fetchedPrefix, remotePrefix, tipsOf } from "../../io/store/tips.ts";
import { findWriter } from "../../io/store/writer.ts";
import { warn } from "../options.ts";
import type { Clone } from "./clone.ts";
import { type Destination, destinationsOf } from "./destinations.ts";
import { explainNamesake, hasOnlyNamesake } from "./namesakes.ts";
import {
  explainHeldBack,
  hasUnsentWords,
  type HeldBack,
  type Outgoing,
  outgoing,
  vanishedFrom,
} from "./outgoing.ts";
import { adoptReview, mendOwnTips, ownReviews } from "./own-tips.ts";
import { ATTEMPTS, pause, receive, type Received, type TransferOptions } from "./receive.ts";
import type { Traffic } from "./traffic.ts";
import { ownTips } from "./unsent.ts";

/** How many refs one `git push` is given, as a command line has a greatest length. */
const REFS_PER_PUSH = 200;

const TRY_AGAIN = phrase`your notes are safe, but still local; run ${action("sync")} again once that is mended`;

export interface SendOptions extends TransferOptions {
  /** False skips the `pre-push` hook. */
  verify?: boolean | undefined;
  /** Asked before a review first goes to a remote that lacks its branch. A "no" is remembered. */
  confirm?: ((traffic: Traffic) => Promise<boolean>) | undefined;
}

/** One sync. A remote or a review that fails is recorded, and stops no other. */
export class SyncRun {
  readonly received: Traffic[] = [];
  readonly sent: Traffic[] = [];
  readonly heldBack: HeldBack[] = [];
  /** The reviews that lost refs here, as an archive holds them. */
  readonly archived = new Set<string>();
  readonly failures: ReviewError[] = [];
  /** The remotes that answered, with their branches, by name. */
  readonly reached = new Map<string, Received & { remote: Remote }>();
  readonly #tried = new Set<string>();
  readonly #confirmed = new Set<string>();
  readonly #clone: Clone;
  readonly #options: SendOptions;

  constructor(clone: Clone, options: SendOptions) {
    this.#clone = clone;
    this.#options = options;
  }

  /** Fetches from a remote, and says whether that worked. */
  async receiveFrom(remote: Remote): Promise<boolean> {
    this.#tried.add(remote.name);
    const outcome = await receive(this.#clone, remote, this.#options);
    if ("failure" in outcome) {
      this.#fail(`could not fetch from ${remote.name}: ${outcome.failure}`, TRY_AGAIN);
      return false;
    }
    for (const traffic of outcome.traffic) this.received.push(traffic);
    for (const id of outcome.archived) this.archived.add(id);
    this.reached.set(remote.name, { remote, ...outcome });
    return true;
  }

  /**
   * Sends this clone's reviews, each to its own remotes.
   * @param only one review to send, even if it would be held back
   * @param named the remote to send all of them to
   */
  async send(only: string | undefined, named: Remote | undefined): Promise<void> {
    const ids = only === undefined ? ownReviews(this.#clone.repo) : [only];
    const destinations = named ? null : await this.#reachDestinations(ids, only !== undefined);
    await this.#clone.change(mendOwnTips);
    for (const { remote } of [...this.reached.values()]) {
      const due = destinations ? await this.#dueAt(remote, destinations) : ids;
      if (only === undefined) await this.#push(remote, await this.#withoutVanished(remote, due));
      else if (due.length > 0) await this.#pushChosen(remote, only);
    }
  }

  /** The reviews that go to a remote. A namesake's review there is no reason to send one. */
  async #dueAt(remote: Remote, destinations: Map<string, Destination>): Promise<string[]> {
    const due: string[] = [];
    for (const [id, to] of destinations) {
      if (!to.remotes.includes(remote.name)) continue;
      if (to.home.includes(remote.name) || !(await hasOnlyNamesake(this.#clone, id, remote)))
        due.push(id);
      else this.#holdBack(id, remote, "namesake", explainNamesake(id, remote, to));
    }
    return due;
  }

  /** Also fetches from each further remote that is due something, as a push needs its latest refs. */
  async #reachDestinations(ids: string[], always: boolean): Promise<Map<string, Destination>> {
    const clone = this.#clone;
    const destinations = await destinationsOf(clone, ids);
    const further = unique([...destinations.values()].flatMap((it) => it.remotes)).filter(
      (it) => !this.#tried.has(it),
    );
    for (const remote of further.map(configuredRemote)) {
      const seen = clone.seenAt(remote);
      const isDue = (id: string) =>
        destinations.get(id)?.remotes.includes(remote.name) &&
        ownTips(clone.repo, tipsOf(clone.repo, id)).some(({ oid }) => oid !== seen.get(id)?.own);
      if (always || ids.some(isDue)) await this.receiveFrom(remote);
    }
    return destinations;
  }

  async #withoutVanished(remote: Remote, due: string[]): Promise<string[]> {
    const held = new Set<string>();
    for (const id of await vanishedFrom(this.#clone, remote)) {
      if (due.includes(id) && (await hasUnsentWords(this.#clone.repo, id))) {
        warn(
          this.#options,
          `review ${id} had left ${remote.name}, and goes back with what you have added`,
        );
        continue;
      }
      held.add(id);
      this.#holdBack(id, remote, "vanished");
    }
    return due.filter((id) => !held.has(id));
  }

  async #pushChosen(remote: Remote, id: string): Promise<void> {
    const tips = tipsOf(this.#clone.repo, id);
    if (tips.every((tip) => tip.remote !== remote.name))
      await this.#clone.change((repo) => adoptReview(repo, id));
    else if (ownTips(this.#clone.repo, tips).length === 0) return;
    this.#confirmed.add(`${remote.name} ${id}`);
    await this.#push(remote, [id]);
  }

  /** Pushes what is refused again, after a fetch: a copy of this clone may have come first. */
  async #push(remote: Remote, due: string[]): Promise<void> {
    for (let attempt = 1, ids = due; ids.length > 0; await pause(attempt++)) {
      const { refused, failure, rejected } = await this.#pushOnce(
        remote,
        await this.#prepare(remote, ids),
      );
      if (failure === null) return;
      if (!rejected || attempt === ATTEMPTS)
        return this.#fail(
          `could not push to ${remote.name}: ${failure}`,
          refusalHint(remote, failure),
        );
      if (!(await this.receiveFrom(remote))) return;
      await this.#clone.change(mendOwnTips);
      ids = refused;
    }
  }

  async #prepare(remote: Remote, ids: string[]): Promise<Outgoing[]> {
    const branches = this.reached.get(remote.name)?.branches ?? new Set();
    const ready: Outgoing[] = [];
    for (const id of ids) {
      const next = await outgoing(this.#clone, id, remote, branches).catch((error: unknown) => {
        if (!(error instanceof ReviewError) || error.code === "git_failed") throw error;
        this.#fail(error.sentences.message, error.sentences.hint);
        return null;
      });
      if (next && (await this.#mayGo(remote, next.traffic))) ready.push(next);
    }
    return ready;
  }

  async #mayGo(remote: Remote, traffic: Traffic): Promise<boolean> {
    const { records, dryRun } = this.#clone;
    const { id, unpushed } = traffic;
    const key = `${remote.name} ${id}`;
    if (!unpushed || this.#confirmed.has(key)) return true;
    if (
      !records.declined.has(id) &&
      (dryRun || ((await this.#options.confirm?.(traffic)) ?? true))
    ) {
      this.#confirmed.add(key);
      return true;
    }
    records.declined.add(id);
    this.#clone.saveRecords();
    this.#holdBack(id, remote, "unpushed");
    return false;
  }

  async #pushOnce(remote: Remote, ready: Outgoing[]) {
    const clone = this.#clone;
    const { onProgress, verify } = this.#options;
    const prefix = remotePrefix(clone.repo.config, remote.name);
    const nameOf = ({ traffic }: Outgoing) => `${traffic.id}/${findWriter(clone.repo.config)}`;
    const outcome = { refused: [] as string[], failure: null as string | null, rejected: false };
    if (clone.dryRun) this.#recordSent(ready);
    for (let at = 0; at < ready.length && !clone.dryRun; at += REFS_PER_PUSH) {
      const batch = ready.slice(at, at + REFS_PER_PUSH);
      const refspecs = batch.map((it) => `${it.oid}:${prefix}${nameOf(it)}`);
      const pushed = await pushRefs(clone.repo, { ...remote, onProgress }, refspecs, { verify });
      const taken = batch.filter((it) => pushed.updated.includes(prefix + nameOf(it)));
      const arrived = pushed.failure === null ? batch : taken;
      this.#recordSent(taken);
      outcome.refused.push(
        ...batch.filter((it) => !arrived.includes(it)).map((it) => it.traffic.id),
      );
      outcome.failure ??= pushed.failure;
      outcome.rejected ||= pushed.rejected;
      await clone.reread();
      await clone.moveRefs(({ refs }) =>
        arrived
          .map((it) => ({ ref: fetchedPrefix(remote.name) + nameOf(it), to: it.oid }))
          .map(({ ref, to }) => ({ ref, from: refs.oids.get(ref) ?? null, to }))
          .filter(({ from, to }) => from !== to),
      );
      clone.remember(remote);
      clone.saveRecords();
    }
    return outcome;
  }

  #recordSent(taken: Outgoing[]): void {
    this.sent.push(...taken.map(({ traffic }) => traffic).filter(({ events }) => events > 0));
  }

  #holdBack(id: string, remote: Remote, reason: HeldBack["reason"], why?: Sentence): void {
    const held = { id, remote: remote.name, reason };
    this.heldBack.push(held);
    warn(this.#options, why ?? explainHeldBack(held, remote));
  }

  #fail(message: Sentence, hint: Sentence | undefined): void {
    this.failures.push(new ReviewError("sync_failed", message, { hint }));
  }
}

function refusalHint({ remote, name }: Remote, failure: string): Sentence {
  if (remote !== name || !/hidden ref|funny ref|refs\/(heads|reviews)|only .*branch/i.test(failure))
    return TRY_AGAIN;
  return phrase`${TRY_AGAIN}. For a host that takes only branches, run \`git config remote.${name}.reviewRefs refs/heads/reviews\` in each clone`;
}

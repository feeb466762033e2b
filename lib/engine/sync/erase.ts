// Taking a comment's lines out of this clone before they are sent.
import type { Event } from "../../core/review/event.ts";
import type { FoundComment } from "../../core/review/find-note.ts";
import { commentOf } from "../../core/review/withdrawal.ts";
import { action, phrase } from "../../core/text/phrase.ts";
import { shortId } from "../../core/text/wording.ts";
import { erasedEntry, type StoredEntry } from "../../formats/store/stored-review.ts";
import { gitText, records } from "../../io/git/process.ts";
import { configuredRemote, pushAddresses } from "../../io/git/remote.ts";
import type { Repository } from "../../io/git/repository.ts";
import { wasPosted } from "../../io/local/post-receipts.ts";
import { eventIdsIn, type StoredReview } from "../../io/store/read.ts";
import type { Tip } from "../../io/store/tips.ts";
import type { OpenReview } from "../open/open-review.ts";
import { type RepositoryOptions, warn } from "../options.ts";
import { tipsOn } from "./tips-on.ts";
import { ownTips, type SentTip, unsentEvents } from "./unsent.ts";

/** Those of the entries that add, edit or move a comment. */
export function linesOf(
  review: string,
  entries: readonly StoredEntry[],
  { note, reply }: FoundComment,
): StoredEntry[] {
  return entries.filter(({ event }) => event && commentOf(review, event) === (reply ?? note).id);
}

/** Whether a comment was posted to a forge from here, or pulled from one. */
export function isOnForge(repo: Repository, { note, reply }: FoundComment): boolean {
  const { id, provenance, foreign } = reply ?? note;
  return (
    (provenance.kind === "import" && foreign?.fields?.url !== undefined) || wasPosted(repo, id)
  );
}

/** Says that an edit does not keep the text that it replaces from leaving this clone. */
export async function warnOfUnsentText(
  { repo, id, stored }: OpenReview,
  comment: FoundComment,
  options: RepositoryOptions,
): Promise<void> {
  if (isOnForge(repo, comment)) return;
  const hasText = ({ event }: StoredEntry) => event && "body" in event && event.body !== undefined;
  if (!linesOf(id, await unsentEvents(repo, stored), comment).some(hasText)) return;
  const withdraw = action("withdraw", shortId((comment.reply ?? comment.note).id));
  warn(options, phrase`the old text is unsent, and would still be sent; ${withdraw} erases it`);
}

/** The tips that the remotes have for a review now, as a plain `git push` may leave no record. No ref moves. */
export async function askRemotes(
  repo: Repository,
  review: string,
  options: RepositoryOptions,
): Promise<SentTip[]> {
  const tips: SentTip[] = [];
  for (const name of repo.config.remotes) {
    for (const remote of [name, ...pushAddresses(repo.config, configuredRemote(name))]) {
      const answer = await tipsOn(repo, { remote, name }, review);
      if (Array.isArray(answer)) tips.push(...answer);
      else
        warn(options, `could not ask ${name} whether it has the text already: ${answer.failure}`);
    }
  }
  return tips;
}

/**
 * The review without the lines of `erased` and the files that only they quote. In place of this clone's tips
 * it has their latest commits from before those lines, so the next commit leaves the rest of the history behind.
 */
export async function withoutLines(
  repo: Repository,
  stored: StoredReview,
  erased: readonly StoredEntry[],
): Promise<StoredReview> {
  const ids = new Set(erased.map(({ id }) => id));
  const entries = stored.entries.map((entry) => (ids.has(entry.id) ? erasedEntry(entry) : entry));
  const quoted = new Set(entries.flatMap(({ event }) => quotedFile(event)));
  const unquoted = erased.flatMap(({ event }) => quotedFile(event)).filter((it) => !quoted.has(it));
  const own = ownTips(repo, stored.tips);
  return {
    ...stored,
    entries,
    blobs: new Set([...stored.blobs].filter((blob) => !unquoted.includes(blob))),
    tips: [
      ...stored.tips.filter((tip) => !own.includes(tip)),
      ...(await tipsBefore(repo, stored, own, ids)),
    ],
  };
}

function quotedFile(event: Event | null): string[] {
  const anchor = event && "anchor" in event ? event.anchor : undefined;
  return anchor?.commit && anchor.blob ? [anchor.blob] : [];
}

/** The latest commits in the history of `tips` that hold none of the events `ids`. */
async function tipsBefore(
  repo: Repository,
  stored: StoredReview,
  tips: Tip[],
  ids: ReadonlySet<string>,
): Promise<Tip[]> {
  const pending = new Set(tips.map(({ oid }) => oid));
  const history = await gitText(repo, ["rev-list", "--parents", ...pending, "--"]);
  const parents = new Map(
    records(history, "\n").map((line) => [line.split(" ")[0], line.split(" ").slice(1)]),
  );
  const found: Tip[] = [];
  for (const oid of pending) {
    const tip = { ...(tips[0] as Tip), oid };
    const held = await eventIdsIn(repo, stored, [tip]);
    if ([...ids].some((id) => held.has(id))) parents.get(oid)?.forEach((it) => pending.add(it));
    else found.push(tip);
  }
  return found;
}

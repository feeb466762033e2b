// What a sync would send to one remote, and what it holds back.
import * as z from "zod/mini";
import { unique } from "../../core/collections.ts";
import { ReviewError } from "../../core/error.ts";
import type { Entry } from "../../core/review/event.ts";
import { fold } from "../../core/review/fold.ts";
import type { Review } from "../../core/review/review.ts";
import { action, option, phrase, type Sentence } from "../../core/text/phrase.ts";
import { pushAddresses, type Remote } from "../../io/git/remote.ts";
import type { Repository } from "../../io/git/repository.ts";
import { listRemoteRefs } from "../../io/git/transport.ts";
import { eventIdsIn, holdsReview, readStoredReview, tryStoredReview } from "../../io/store/read.ts";
import { howToRemove, remotePrefix, tipsOf } from "../../io/store/tips.ts";
import { findWriter } from "../../io/store/writer.ts";
import type { Clone } from "./clone.ts";
import { type Traffic, trafficOf } from "./traffic.ts";
import { ownTips, unsentEvents } from "./unsent.ts";

/**
 * A review that was not sent: it has `vanished` from the remote, its branch is `unpushed` and the user said no,
 * or the remote has its id only for a `namesake` of its branch.
 */
export const HeldBack = z.object({
  id: z.string(),
  remote: z.string(),
  reason: z.enum(["vanished", "unpushed", "namesake"]),
});
export type HeldBack = z.infer<typeof HeldBack>;

export function explainHeldBack({ id, reason }: HeldBack, { remote, name }: Remote): Sentence {
  const send = action("sync", remote === name ? name : "ADDRESS", option("review", id));
  return reason === "vanished"
    ? phrase`review ${id} is no longer on ${name}, and was not sent again: ${send} sends it, and ${action("delete", id)} deletes it here`
    : phrase`review ${id} was not sent, as its branch is not on ${name}: ${send} sends it all the same`;
}

/** One of this clone's tips, to be pushed. */
export interface Outgoing {
  /** Empty in a dry run, where the tip is yet to be made. */
  oid: string;
  traffic: Traffic;
}

/** The reviews that this clone has and that a remote had, but has no longer. */
export async function vanishedFrom(clone: Clone, remote: Remote): Promise<string[]> {
  const { repo } = clone;
  let ids = [...clone.seenAt(remote).keys()].filter((id) => {
    const tips = tipsOf(repo, id);
    return (
      tips.some(({ archived }) => !archived) && tips.every((tip) => tip.remote !== remote.name)
    );
  });
  const prefix = remotePrefix(repo.config, remote.name);
  // What is pushed to another address than is fetched from never shows up in a fetch.
  for (const address of ids.length > 0 ? pushAddresses(repo.config, remote) : []) {
    const listed = await listRemoteRefs(repo, address, prefix);
    if ("failure" in listed) continue;
    const there = new Set([...listed.keys()].map((ref) => ref.slice(prefix.length).split("/")[0]));
    ids = ids.filter((id) => !there.has(id));
  }
  return ids.sort();
}

/** Whether this clone has said something in a review that no remote has had. */
export async function hasUnsentWords(repo: Repository, id: string): Promise<boolean> {
  if (ownTips(repo, tipsOf(repo, id)).length === 0) return false;
  const stored = await tryStoredReview(repo, id);
  return stored !== null && !(await unsentEvents(repo, stored)).every(saysNothing);
}

/** What the hook and `sync` record unasked, what keeps track, and what takes words back bring no review back. */
function saysNothing({ event }: Entry): boolean {
  if (event?.type === "describe") return event.title === undefined && event.summary === undefined;
  if (event?.type === "close") return event.body === undefined;
  return ["version", "withdraw", "signature", "viewed", "receipt"].includes(event?.type ?? "");
}

/** What a remote lacks of this clone's tip of a review. Null if it has that very tip. */
export async function outgoing(
  clone: Clone,
  id: string,
  remote: Remote,
  branches: ReadonlySet<string>,
): Promise<Outgoing | null> {
  const { repo } = clone;
  const own = ownTips(repo, tipsOf(repo, id));
  const there = tipsOf(repo, id).filter((tip) => tip.remote === remote.name);
  const ownThere = there.find(({ writer }) => writer === findWriter(repo.config));
  const oid = own[0]?.oid;
  // A fetch since the review was chosen may have brought an archive that took its tip's place.
  if (oid === undefined ? !clone.dryRun : oid === ownThere?.oid) return null;
  if (ownThere && !(await holdsReview(repo, id, ownThere))) {
    throw new ReviewError(
      "sync_failed",
      `your ref for review ${id} on ${remote.name} was overwritten with something else`,
      { hint: howToRemove(repo, ownThere.ref) },
    );
  }
  // A colleague's ref that cannot be read is no reason to keep this clone's own back.
  const whole = await tryStoredReview(repo, id);
  const stored = whole ?? (await readStoredReview(repo, id, own));
  const [held, known] = await Promise.all([
    eventIdsIn(repo, stored, own.length > 0 ? own : stored.tips),
    eventIdsIn(repo, stored, whole ? there : there.filter((tip) => tip === ownThere)),
  ]);
  const fresh = stored.entries.filter((entry) => held.has(entry.id) && !known.has(entry.id));
  const isNew = !clone.seen(remote, id);
  const unpushed = isNew ? unpushedCode(fold(id, stored.entries), branches) : undefined;
  return {
    oid: oid ?? "",
    traffic: { ...trafficOf(id, remote.name, fresh), ...(unpushed && { unpushed }) },
  };
}

function unpushedCode(review: Review | null, branches: ReadonlySet<string>): Traffic["unpushed"] {
  const branch = review && "branch" in review.source ? review.source.branch : null;
  if (!review || branch === null || branches.has(branch)) return undefined;
  const files = review.events.flatMap((it) => ("anchor" in it && it.anchor?.path) || []);
  return { branch, files: unique(files).sort() };
}

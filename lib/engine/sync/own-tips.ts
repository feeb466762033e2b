import { unique } from "../../core/collections.ts";
import { fold } from "../../core/review/fold.ts";
import { hasLine } from "../../formats/store/stored-review.ts";
import { findIdentity } from "../../io/git/identity.ts";
import type { Repository } from "../../io/git/repository.ts";
import { planRepairs } from "../../io/store/own-tips.ts";
import { eventIdsIn, tryStoredReview } from "../../io/store/read.ts";
import { allTips } from "../../io/store/tips.ts";
import { findWriter } from "../../io/store/writer.ts";
import { tipMessage } from "../catalog/tip-message.ts";
import type { Addition, Changes } from "../write/store.ts";
import { ownTips } from "./unsent.ts";

/** The reviews that this clone has written to. */
export function ownReviews(repo: Repository): string[] {
  const own = ownTips(repo, allTips(repo));
  return unique(own.map(({ review }) => review)).sort();
}

/** Makes each of this clone's tips a fast-forward of what remotes have under its name. */
export async function mendOwnTips(repo: Repository): Promise<Changes<void>> {
  const writer = findWriter(repo.config);
  if (writer === null) return { result: undefined };
  const { updates, diverged } = await planRepairs(repo, writer, ownReviews(repo));
  const additions = await Promise.all(diverged.map((id) => wholeTip(repo, id, "join its tips")));
  return { result: undefined, additions: additions.flat(), updates };
}

/** Gives this clone a tip with all of a review's events, for a remote that has none of them. */
export async function adoptReview(repo: Repository, id: string): Promise<Changes<void>> {
  const additions = await wholeTip(repo, id, "send it whole");
  const stored = additions[0]?.stored;
  const held = stored && (await eventIdsIn(repo, stored, ownTips(repo, stored.tips)));
  const isWhole = stored?.entries.every((entry) => !hasLine(entry) || held?.has(entry.id));
  return { result: undefined, additions: isWhole ? [] : additions };
}

/** A commit with all known events and no new one. None for a review that cannot be read. */
async function wholeTip(repo: Repository, id: string, why: string): Promise<Addition[]> {
  const stored = await tryStoredReview(repo, id);
  if (!stored) return [];
  const author = (await findIdentity(repo)) ?? { name: "git review", email: "" };
  const message = tipMessage(id, why, fold(id, stored.entries)?.source);
  return [{ stored, author, message, entries: [], blobs: [] }];
}

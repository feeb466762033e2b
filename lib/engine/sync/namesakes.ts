// A review's id hashes only a name, so a remote may have the id for another branch of that name.
import { splitWorks } from "../../core/review/works.ts";
import { action, option, phrase, type Sentence } from "../../core/text/phrase.ts";
import type { Remote } from "../../io/git/remote.ts";
import { eventIdsIn, tryStoredReview } from "../../io/store/read.ts";
import { tipsOf } from "../../io/store/tips.ts";
import type { Clone } from "./clone.ts";
import type { Destination } from "./destinations.ts";
import { ownTips } from "./unsent.ts";

/** Whether a push would bring a remote the events of one branch, where it has only those of another. */
export async function hasOnlyNamesake(clone: Clone, id: string, remote: Remote): Promise<boolean> {
  const { repo } = clone;
  const own = ownTips(repo, tipsOf(repo, id));
  const there = tipsOf(repo, id).filter((tip) => tip.remote === remote.name);
  const isSent = own.every(({ oid }) => there.some((tip) => tip.oid === oid));
  const stored = isSent || there.length === 0 ? null : await tryStoredReview(repo, id);
  const works = stored ? splitWorks(id, stored.entries) : [];
  if (!stored || works.length < 2) return false;
  const [held, known] = await Promise.all([
    eventIdsIn(repo, stored, own),
    eventIdsIn(repo, stored, there),
  ]);
  return works.some(
    (work) => work.some((it) => held.has(it.id)) && !work.some((it) => known.has(it.id)),
  );
}

export function explainNamesake(id: string, { name }: Remote, to: Destination): Sentence {
  const apart = action("start", to.branch ?? "BRANCH", option("apart"));
  const [sentTo] = to.sentTo;
  const drop = sentTo ? action("delete", id, option("remote", sentTo)) : action("delete", id);
  const send = action("sync", name, option("review", id));
  return phrase`review ${id} was not sent to ${name}, where it is about another branch of the same name: ${apart} copies your branch's notes to a review of its own, and ${drop} then drops your part of this one; ${send} sends it all the same`;
}

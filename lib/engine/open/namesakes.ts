// Unrelated branches that share one review's id.
import type { Event } from "../../core/review/event.ts";
import { fold } from "../../core/review/fold.ts";
import { generations } from "../../core/review/ids.ts";
import type { Review } from "../../core/review/review.ts";
import { eventsIn, splitWorks } from "../../core/review/works.ts";
import { action, option, phrase, type Sentence } from "../../core/text/phrase.ts";
import type { StoredEntry } from "../../formats/store/stored-review.ts";
import type { Repository } from "../../io/git/repository.ts";
import type { StoredReview } from "../../io/store/read.ts";
import { catalogOf } from "../../io/store/tips.ts";
import { loadIfReadable } from "../catalog/load.ts";
import { type Branch, typedName } from "../code/branches.ts";

/** The events about one branch, and the review that they make. */
export interface Work {
  entries: readonly StoredEntry[];
  review: Review;
}

/** The works in a review, less those that have been given a review of their own and have had no event since. */
export async function unpartedWorks(
  repo: Repository,
  { id, entries: all }: StoredReview,
  whole: Review,
): Promise<Work[]> {
  const groups = splitWorks(id, all);
  if (groups.length === 1) return [{ entries: all, review: whole }];
  const works = groups.flatMap((entries) => {
    const review = fold(id, entries);
    return review ? { entries, review: { ...review, revision: whole.revision } } : [];
  });
  const { tips } = catalogOf(repo.refs);
  const names = works.flatMap(({ review: { source } }) =>
    source.kind === "branch" ? source.branch : [],
  );
  const later = [...new Set(names)].flatMap((name) => {
    const { ids } = generations({ label: name, name }, tips);
    return ids.includes(id) ? ids.slice(0, ids.indexOf(id)) : ids;
  });
  const loaded = await Promise.all(later.map((other) => loadIfReadable(repo, other)));
  const copied = new Set(loaded.flatMap((it) => eventsIn(it?.stored.entries ?? []).map(stampOf)));
  return works.filter(({ entries }) => eventsIn(entries).some((it) => !copied.has(stampOf(it))));
}

/** What a copy of an event has in common with it, whose id may differ. */
function stampOf(event: Event): string {
  return JSON.stringify([event.type, event.at, event.author.email, "body" in event && event.body]);
}

export function namesakesWarning(id: string, branch: Branch): Sentence {
  return phrase`review ${id} was also started for another branch of this name, whose notes are not shown on this code; ${action("start", typedName(branch), option("apart"))} gives this one a review of its own`;
}

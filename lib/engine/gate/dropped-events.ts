// The server keeps every event: a push may move or delete a ref only while another holds what it had.
import { groupBy } from "../../core/collections.ts";
import { memoize } from "../../core/memoize.ts";
import { plural } from "../../core/text/wording.ts";
import { hasLine } from "../../formats/store/stored-review.ts";
import type { Repository } from "../../io/git/repository.ts";
import { tryStoredReview } from "../../io/store/read.ts";
import { allTips, archivedTips, catalogOf, type Tip, tipsOf } from "../../io/store/tips.ts";
import { forReviews } from "../catalog/load.ts";

/** A ref whose update is refused, and why. */
export interface Drop {
  ref: string;
  message: string;
}

/**
 * The refs whose update would leave an event in no ref. Git may yet refuse any one update of a push, so an
 * event is safe only in a ref that has it whichever way that goes. An archive is such a ref too.
 */
export async function droppedEvents(before: Repository, after: Repository): Promise<Drop[]> {
  const hasMoved = (ref: string) => before.refs.oids.get(ref) !== after.refs.oids.get(ref);
  const archived = catalogOf(before.refs).archives.flatMap((old) => {
    const next = catalogOf(after.refs).archives.filter(({ ref }) => ref === old.ref);
    const changed = old.archive.beyond(next.map(({ archive }) => archive));
    return changed.flatMap((id) => archivedTips([old], id));
  });
  const moved = [...allTips(before).filter(({ ref }) => hasMoved(ref)), ...archived];
  const byReview = groupBy(moved, ({ review }) => review);
  const drops = await forReviews([...byReview.keys()], async (review) => {
    const eventsAt = memoize((tip: Tip) => eventsIn(after, tip));
    const remaining = tipsOf(after, review);
    const found: Drop[] = [];
    for (const tip of byReview.get(review) ?? []) {
      const had = await eventsAt(tip);
      for (const holder of remaining.filter(({ ref }) => ref === tip.ref || !hasMoved(ref)))
        if (had?.size) for (const id of (await eventsAt(holder)) ?? []) had.delete(id);
      if (had?.size === 0) continue;
      const message = had
        ? `it would drop ${plural(had.size, "event")} of review ${review}, and this server keeps all`
        : `the server cannot read it, and so cannot tell that no event is dropped`;
      found.push({ ref: tip.ref, message });
    }
    return found;
  });
  return [...groupBy(drops.flat(), ({ ref }) => ref)].map(([ref, [first, ...more]]) => ({
    ref,
    message: `${first?.message}${more.length > 0 ? ` (and ${more.length} more like it)` : ""}`,
  }));
}

/** The ids of a tip's events, or null if it is too large or of a newer format. */
async function eventsIn(repo: Repository, tip: Tip): Promise<Set<string> | null> {
  const stored = await tryStoredReview(repo, tip.review, [tip]);
  return stored && new Set(stored.entries.filter(hasLine).map(({ id }) => id));
}

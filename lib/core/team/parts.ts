import { unique } from "../collections.ts";
import type { Author } from "../review/event.ts";
import { eventsOf } from "../review/fold.ts";
import type { Review } from "../review/review.ts";
import type { Linked } from "../review/seen.ts";
import { isBookkeeping } from "../review/turn.ts";
import {
  currentVerdicts,
  onePerSpeaker,
  verdictView,
  type VerdictView,
} from "../review/verdicts.ts";
import { mentionsOf } from "./mentions.ts";
import { personKey } from "./people.ts";
import { type Requested, requestedView, requestsOf } from "./requests.ts";

/** Who has a part in a review, as far as its events alone tell. */
export interface Parts {
  /** Who recorded its latest work, if that had no commits, whose author would be the change's. */
  uncommittedBy: Author | null;
  /** Those who started it or did something in it. */
  speakers: Author[];
  requested: Requested[];
  /** The names after `@`. */
  mentioned: string[];
  /** Each speaker's latest. Whether it stands is not known without the code. */
  verdicts: VerdictView[];
  /** Whether a verdict may not stand even on the commit that it was given on. */
  isDisputed: boolean;
}

export function partsOf(review: Review, links: readonly Linked[]): Parts {
  const { events, source } = review;
  const last = eventsOf(events, "version").at(-1);
  const hasNoCommits = source.kind === "staged" || (last?.uncommitted && last.head === last.base);
  const acts = events.filter((it) => it.type === "start" || !isBookkeeping(it));
  return {
    uncommittedBy: (hasNoCommits && last?.author) || null,
    speakers: [...new Map(acts.map(({ author }) => [personKey(author), author])).values()],
    requested: requestsOf(events, links).map(requestedView),
    mentioned: unique(mentionsOf(review).flatMap(({ names }) => names)),
    verdicts: onePerSpeaker(
      currentVerdicts(events, links).map((it) => verdictView(it, { state: "unknown" })),
    ),
    isDisputed: events.some(
      (it) => it.type === "overrule" || (it.type === "describe" && it.source),
    ),
  };
}

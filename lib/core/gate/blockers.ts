// What stands in a change's way, whichever commits it has. Where signatures count, anyone's event can raise
// a blocker, and only a verified one that has seen it can lift it. No rule here uses the fold's order,
// which an added event can change.
import { groupBy } from "../collections.ts";
import { type Entry, type Event, SEVERITIES, type Severity } from "../review/event.ts";
import { eventsOf } from "../review/fold.ts";
import { commentId } from "../review/ids.ts";
import { hasLastWord, whyNotOverrule } from "../review/permissions.ts";
import type { Note, Review } from "../review/review.ts";
import { seenBy } from "../review/seen.ts";
import { speakerKey } from "../review/speaker.ts";
import { STATUS_AFTER } from "../review/status.ts";
import { currentVerdicts, isRequest, type VerdictEvent } from "../review/verdicts.ts";

/** A review as the gate weighs it. */
export interface Weighed {
  stored: {
    id: string;
    entries: readonly (Entry & { line: string })[];
    invalid: readonly { id: string; reason: string }[];
  };
  review: Review | null;
}

/** Whether an event is known to be its speaker's own. */
export type Trust = (review: Weighed, event: Event) => boolean;

export const eventsIn = ({ review }: Weighed) => review?.events ?? [];

/** Whether the review has ever had something that could block. */
export function hasObjections(weighed: Weighed, least: Severity): boolean {
  const objects = (event: Event) =>
    weightOf(event, least) === "severe" || (event.type === "verdict" && isRequest(event));
  return weighed.stored.invalid.length > 0 || eventsIn(weighed).some(objects);
}

/** Whether each of `raising` was seen by a trusted one of `lifting`. The newest are asked about first. */
function allLifted(weighed: Weighed, raising: Event[], lifting: Event[], trusts: Trust): boolean {
  let left = raising;
  for (const event of lifting.toReversed()) {
    if (left.length === 0) break;
    const seen = seenBy(weighed.stored.entries, [event]);
    const unseen = left.filter(({ id }) => !seen.has(id));
    if (unseen.length < left.length && trusts(weighed, event)) left = unseen;
  }
  return left.length === 0;
}

/** The notes that block where signatures count: the severe ones that no signer has settled, lowered or withdrawn. */
export function unsettledNotes(weighed: Weighed, least: Severity, trusts: Trust): Note[] {
  const notes = weighed.review?.notes ?? [];
  const threads = groupBy(eventsIn(weighed), (event) =>
    event.type === "note" ? commentId(weighed.stored.id, event) : "note" in event && event.note,
  );
  return notes.filter((note) => {
    const thread = threads.get(note.id) ?? [];
    const { severe = [], mild = [] } = Object.fromEntries(
      groupBy(thread, (event) => weightOf(event, least)),
    );
    if (severe.length === 0) return false;
    const { opens = [], settles = [] } = Object.fromEntries(groupBy(thread, effectOf));
    const withdrawals = eventsOf(thread, "withdraw").filter(
      (it) =>
        it.reply === undefined && severe.every((raised) => speakerKey(raised) === speakerKey(it)),
    );
    return (
      !allLifted(weighed, opens, settles, trusts) &&
      !allLifted(weighed, severe, [...mild, ...withdrawals], trusts)
    );
  });
}

function weightOf(event: Event, least: Severity): "severe" | "mild" | "none" {
  const weighs = event.type === "note" || (event.type === "edit" && event.reply === undefined);
  if (!weighs || !event.severity) return "none";
  if (SEVERITIES.indexOf(event.severity) >= SEVERITIES.indexOf(least)) return "severe";
  return event.type === "edit" ? "mild" : "none";
}

function effectOf(event: Event): "opens" | "settles" | "none" {
  if ("proposal" in event && event.proposal) return "none";
  if (event.type === "note" || event.type === "reopen") return "opens";
  return event.type in STATUS_AFTER ? "settles" : "none";
}

/** Whether someone with the last word closed the review, knowing of every objection in it. */
export function isSettled(weighed: Weighed, agentsDecide: boolean, trusts: Trust): boolean {
  const events = eventsIn(weighed);
  const closes = eventsOf(events, "close").filter(({ provenance }) =>
    hasLastWord({ provenance, agentsDecide }),
  );
  const objections = events.filter(
    (event) =>
      effectOf(event) === "opens" ||
      weightOf(event, "note") === "severe" ||
      (event.type === "verdict" && isRequest(event)),
  );
  return closes.length > 0 && allLifted(weighed, objections, closes, trusts);
}

/** A review's current verdicts, less the requests that their speaker has lifted from one of `others`. */
export function verdictsOf(
  weighed: Weighed,
  others: readonly Weighed[],
  trusts: Trust,
): VerdictEvent[] {
  const isLifted = (request: VerdictEvent) =>
    others.some((other) =>
      eventsOf(eventsIn(other), "verdict").some(
        (it) =>
          it.lifts?.includes(request.id) &&
          speakerKey(it) === speakerKey(request) &&
          trusts(other, it),
      ),
    );
  return currentVerdicts(eventsIn(weighed), weighed.stored.entries, (it) =>
    trusts(weighed, it),
  ).filter((it) => !isRequest(it) || !isLifted(it));
}

/** Whether one of the reviews holds an overruling of the event by someone who may. */
export function isOverruled(
  { id, change }: Pick<VerdictEvent, "id" | "change">,
  reviews: readonly Weighed[],
  rules: { owners: readonly string[]; authorsMay: boolean },
  trusts: Trust,
): boolean {
  return reviews.some((weighed) =>
    eventsOf(eventsIn(weighed), "overrule").some((it) => {
      const authors = [...it.authors, ...(change?.authors ?? [])];
      return (
        it.events.includes(id) &&
        whyNotOverrule(it, { ...rules, authors }) === null &&
        trusts(weighed, it)
      );
    }),
  );
}

/**
 * Whether events that no signer's verdict has seen disagree with others on what the review is about. The
 * base is left aside, as a policy takes it from the target.
 */
export function isSourceDisputed(weighed: Weighed, trusts: Trust): boolean {
  const events = eventsIn(weighed);
  const naming = events.flatMap((event) =>
    "source" in event && event.source
      ? { event, name: JSON.stringify({ ...event.source, base: undefined }) }
      : [],
  );
  if (naming.every(({ name }) => name === naming[0]?.name)) return false;
  const raising = naming.map(({ event }) => event);
  return !allLifted(weighed, raising, eventsOf(events, "verdict"), trusts);
}

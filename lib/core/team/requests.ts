// Who was asked for a review, and who has answered.
import * as z from "zod/mini";
import { Author, type Event, type EventOf } from "../review/event.ts";
import { eventsOf } from "../review/fold.ts";
import { type Linked, seenBy } from "../review/seen.ts";
import { isPerson } from "../review/speaker.ts";
import { personKey } from "./people.ts";

export const Requested = z.object({
  person: Author,
  by: Author,
  /** Whether they have given a verdict since they were last asked. */
  answered: z.boolean(),
});
export type Requested = z.infer<typeof Requested>;

export interface Request extends Requested {
  /** The ids of the events that the asker had seen, which are therefore no answer. */
  before: ReadonlySet<string>;
}

/** @param keyOf equal for all addresses of one person */
export function requestsOf(
  events: readonly Event[],
  links: readonly Linked[],
  keyOf: (person: Author) => string = personKey,
): Request[] {
  const latest = new Map<string, { person: Author; event: EventOf<"request"> }>();
  for (const event of eventsOf(events, "request")) {
    for (const person of event.people) {
      if (event.remove) latest.delete(keyOf(person));
      else latest.set(keyOf(person), { person, event });
    }
  }
  const verdicts = eventsOf(events, "verdict").filter(isPerson);
  return [...latest].map(([key, { person, event }]) => {
    const before = seenBy(links, [event]);
    const answered = verdicts.some((it) => keyOf(it.author) === key && !before.has(it.id));
    return { person, by: event.author, answered, before };
  });
}

export function requestedView({ person, by, answered }: Requested): Requested {
  return { person, by, answered };
}

import * as z from "zod/mini";
import { countBy, groupBy, unique } from "../../core/collections.ts";
import type { Entry, EventData } from "../../core/review/event.ts";

/** What went one way for one review. */
export const Traffic = z.object({
  id: z.string(),
  remote: z.string(),
  notes: z.int(),
  replies: z.int(),
  /** All of them, the notes and replies too. */
  events: z.int(),
  /** The same by type. A verdict counts as `approve` or `request-changes`, and a proposal as `proposal`. */
  types: z.record(z.string(), z.int()),
  /** Set if the review was new to the remote and its branch is not there: what was disclosed of the code. */
  unpushed: z.optional(z.object({ branch: z.string(), files: z.array(z.string()) })),
});
export type Traffic = z.infer<typeof Traffic>;

export function trafficOf(id: string, remote: string, entries: readonly Entry[]): Traffic {
  const types = countTypes(entries);
  return {
    id,
    remote,
    notes: types.note ?? 0,
    replies: types.reply ?? 0,
    events: entries.length,
    types,
  };
}

/** Up to this many reviews of one remote are told of one by one. */
const MOST_NAMED = 20;

type Told = Pick<Traffic, "remote" | "types" | "unpushed"> & { reviews: string };

/** The traffic as it is told: "review ID" for each, or "900 reviews" for a remote with too many to read. */
export function inShort(all: readonly Traffic[]): Told[] {
  const named = (it: Traffic) => ({ ...it, reviews: `review ${it.id}` });
  return [...groupBy(all, ({ remote }) => remote)].flatMap(([remote, traffic]) => {
    // What discloses a branch that is not pushed is always named.
    const plain = traffic.filter(({ unpushed }) => !unpushed);
    if (plain.length <= MOST_NAMED) return traffic.map(named);
    const types: Traffic["types"] = {};
    for (const [type, count] of plain.flatMap((it) => Object.entries(it.types)))
      types[type] = (types[type] ?? 0) + count;
    const summary = { remote, types, reviews: `${plain.length} reviews` };
    return [summary, ...traffic.filter(({ unpushed }) => unpushed).map(named)];
  });
}

export function countTypes(entries: readonly { event: EventData | null }[]): Traffic["types"] {
  const names = entries.map(({ event }) => typeOf(event));
  return countBy(unique(names).sort(), names);
}

function typeOf(event: EventData | null): string {
  if (!event) return "unknown";
  if (event.type === "verdict") return event.verdict;
  return "proposal" in event && event.proposal ? "proposal" : event.type;
}

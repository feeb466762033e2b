import * as z from "zod/mini";
import { type Anchor, Placement, shifted } from "../anchor/anchor.ts";
import { eventsOf } from "./fold.ts";
import type { Note, Review } from "./review.ts";

/**
 * A placement in a version event. Nearly all are a plain shift, stored as its number of lines.
 * `partial` marks one worked out without all of the old version, which a clone that has it can better.
 */
const Recorded = z.union([z.int(), z.extend(Placement, { partial: z.optional(z.literal(true)) })]);
type Recorded = z.infer<typeof Recorded>;

/** An anchor, with the id of the event that set it. */
export type Followed = NonNullable<Note["followed"]>;

export interface KnownPlacement {
  placement: Placement;
  partial: boolean;
}

export function encodePlacement(anchor: Anchor, { placement, partial }: KnownPlacement): Recorded {
  if (partial) return { ...placement, partial };
  const { current, edited, evidence } = placement;
  const isShift =
    current?.path === anchor.path && !edited && evidence.method === "diff" && evidence.score === 1;
  return isShift ? (current.start ?? 0) - (anchor.start ?? 0) : placement;
}

/** Looks up what was recorded for one fingerprint. Placements say nothing of any other. */
export function recordedFor(review: Review, fingerprint: string | null) {
  const tables = eventsOf(review.events, "version")
    .filter((version) => version.fingerprint === fingerprint)
    .map(({ placements }) => placements);
  return (followed: Followed): KnownPlacement | undefined => {
    let partial: KnownPlacement | undefined;
    for (const table of tables) {
      const known = decode(followed.anchor, table[followed.id]);
      if (known && !known.partial) return known;
      partial ??= known;
    }
    return partial;
  };
}

/** Looks up the latest record of an anchor in a version other than `today`. */
export function lastRecorded(events: Review["events"], today: string | null) {
  const versions = eventsOf(events, "version").filter(({ fingerprint }) => fingerprint !== today);
  return ({ id, anchor }: Followed) => {
    const version = versions.findLast(({ placements }) => id in placements);
    return version && { version, known: decode(anchor, version.placements[id]) };
  };
}

function decode(anchor: Anchor, stored: unknown): KnownPlacement | undefined {
  const recorded = stored === undefined ? undefined : Recorded.safeParse(stored).data;
  if (recorded === undefined) return undefined;
  if (typeof recorded === "number") {
    return (anchor.start ?? 1) + recorded >= 1
      ? { placement: shifted(anchor, recorded), partial: false }
      : undefined;
  }
  const { partial = false, ...placement } = recorded;
  const isPlaced = placement.state === "exact" || placement.state === "moved";
  return isPlaced === (placement.current !== null) ? { placement, partial } : undefined;
}

import * as z from "zod/mini";
import type { Place } from "../anchor/anchor.ts";
import { placeName } from "../text/wording.ts";
import type { ForgeDiff, ForgePlace } from "./model.ts";

/** Where a comment sits, from best to worst. */
export const Level = z.enum(["line", "file", "general"]);
export type Level = z.infer<typeof Level>;

/** The ways to post a comment that are worth trying. The last resort, a general comment, is implied. */
export interface Route {
  spots: ForgePlace[];
  /** Why better ways are left out. */
  reasons: string[];
}

export function levelOf(place: Place | null | undefined): Level {
  return place ? (place.start === null ? "file" : "line") : "general";
}

export function rejection(level: Level, reason: string): string {
  return `${level} placement rejected: ${reason}`;
}

export function wholeFile<Where extends Place>(place: Where): Where {
  return { ...place, start: null, end: null };
}

/**
 * The places to try for a comment, without those that the forge is sure to refuse. What its diff does not
 * tell is left for it to judge.
 */
export function routeTo(place: Place, commit: string, diff: ForgeDiff): Route {
  const file = diff.files.find(
    (it) => (place.side === "old" ? it.oldPath : it.path) === place.path,
  );
  const spot = { ...place, path: file?.path ?? place.path, commit };
  const spots = place.start === null ? [spot] : [spot, wholeFile(spot)];
  if (!file) {
    if (!diff.complete) return { spots, reasons: [] };
    const reason = `the pull request does not change ${place.path}`;
    return { spots: [], reasons: spots.map((it) => rejection(levelOf(it), reason)) };
  }
  const fault = lineFault(place, file);
  return fault === null
    ? { spots, reasons: [] }
    : { spots: [wholeFile(spot)], reasons: [rejection("line", fault)] };
}

/** The route of a comment whose lines are lost, though its file may be there. */
export function routePast(place: Place, why: string, commit: string, diff: ForgeDiff): Route {
  const { spots, reasons } = routeTo(wholeFile(place), commit, diff);
  return { spots, reasons: place.start === null ? reasons : [rejection("line", why), ...reasons] };
}

function lineFault(place: Place, { hunks }: ForgeDiff["files"][number]): string | null {
  const { side, start, end } = place;
  if (start === null || end === null) return null;
  if (hunks === null) return `the pull request shows no lines of ${place.path}`;
  const [first, last] = [start, end].map((line) =>
    hunks.find(({ lines }) => lines.some((it) => it[side] === line)),
  );
  if (first && first === last) return null;
  return first && last
    ? `${placeName(place)} spans several hunks of the pull request's diff`
    : `${placeName(place)} is outside the pull request's diff`;
}

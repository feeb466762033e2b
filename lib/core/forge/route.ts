import * as z from "zod/mini";
import type { Place } from "../anchor/anchor.ts";
import type { Hunk, Side } from "../changeset/changeset.ts";
import { placeName } from "../text/wording.ts";
import type { Abilities, ForgeDiff, ForgePlace } from "./model.ts";

/** Where a comment sits, from best to worst. */
export const Level = z.enum(["line", "file", "general"]);
export type Level = z.infer<typeof Level>;

/** The places for a comment that are worth trying. The last resort, a general comment, is implied. */
export interface Route {
  targets: ForgePlace[];
  /** Why better ones are left out. */
  reasons: string[];
}

/** A pull request's head, as a place to comment on. */
export interface Head {
  commit: string;
  diff: ForgeDiff;
  abilities: Pick<Abilities, "ranges" | "linesOutsideHunks" | "fileComments">;
}

export function levelOf(place: Place | null | undefined): Level {
  return place ? (place.start === null ? "file" : "line") : "general";
}

/** 0 for a whole file. */
export function lineCount({ start, end }: Place): number {
  return start === null || end === null ? 0 : end - start + 1;
}

export function rejection(level: Level, reason: string): string {
  return `${level} placement rejected: ${reason}`;
}

export function wholeFile<Where extends Place>(place: Where): Where {
  return { ...place, start: null, end: null };
}

export function showsLine(hunks: readonly Hunk[], side: Side, line: number): boolean {
  return hunks.some(({ lines }) => lines.some((it) => it[side] === line));
}

/**
 * The places to try for a comment, without those that the forge is sure to refuse. What its diff does not
 * tell is left for it to judge.
 */
export function routeTo(place: Place, { commit, diff, abilities }: Head): Route {
  const file = diff.files.find(
    (it) => (place.side === "old" ? it.oldPath : it.path) === place.path,
  );
  const start = abilities.ranges ? place.start : place.end;
  const best = { ...place, path: file?.path ?? place.path, start, commit };
  const faultOf = (target: ForgePlace) => {
    if (!file && diff.complete) return `the pull request does not change ${place.path}`;
    if (target.start === null)
      return abilities.fileComments ? null : "the forge has no comments on files";
    return file ? lineFault({ ...place, start }, file, abilities.linesOutsideHunks) : null;
  };
  const route: Route = { targets: [], reasons: [] };
  for (const target of start === null ? [best] : [best, wholeFile(best)]) {
    const fault = faultOf(target);
    if (fault === null) route.targets.push(target);
    else if (route.targets.length === 0) route.reasons.push(rejection(levelOf(target), fault));
  }
  if (route.targets[0] === best && start !== place.start)
    route.reasons.push("the forge has no ranges, so it is on the last line");
  return route;
}

/** The route of a comment whose lines are lost, though its file may be there. */
export function routePast(place: Place, why: string, head: Head): Route {
  const { targets, reasons } = routeTo(wholeFile(place), head);
  return {
    targets,
    reasons: place.start === null ? reasons : [rejection("line", why), ...reasons],
  };
}

function lineFault(
  place: Place,
  { hunks }: ForgeDiff["files"][number],
  takesAnyLine: boolean,
): string | null {
  const { side, start, end } = place;
  if (start === null || end === null) return null;
  if (hunks === null) return `the pull request shows no lines of ${place.path}`;
  const [first, last] = [start, end].map((line) => hunks.find((it) => showsLine([it], side, line)));
  if (takesAnyLine || (first && first === last)) return null;
  return first && last
    ? `${placeName(place)} spans several hunks of the pull request's diff`
    : `${placeName(place)} is outside the pull request's diff`;
}

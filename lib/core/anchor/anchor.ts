import * as z from "zod/mini";
import { ObjectId, Side } from "../changeset/changeset.ts";
import type { Excerpt } from "../changeset/content.ts";
import { RepositoryPath } from "../path.ts";

/** Lines kept on each side of the selected text. For uncommitted files they are all that is shared. */
export const CONTEXT_LINES = 2;
export const LineNumber = z.int().check(z.minimum(1));

const placeFields = {
  path: RepositoryPath,
  side: Side,
  /** Both null for a whole file. */
  start: z.nullable(LineNumber),
  end: z.nullable(LineNumber),
};

const isRange = z.refine<{ start: number | null; end: number | null }>(
  ({ start, end }) => (start === null || end === null ? start === end : start <= end),
  "start and end must form a range",
);

export const Place = z.object(placeFields).check(isRange);
export type Place = z.infer<typeof Place>;

/** Where a note was put, with enough of the code to find it again. */
export const Anchor = z
  .object({
    ...placeFields,
    /** Null if the file was not committed. */
    commit: z.nullable(ObjectId),
    /** The id of the file's content. Null if only the quoted lines are known. */
    blob: z.nullable(ObjectId),
    /** The selected lines, joined by line feeds. Null for a whole file. */
    text: z.nullable(z.string()),
    before: z.array(z.string()),
    after: z.array(z.string()),
    hunkFingerprint: z.nullable(z.string()),
    contentFingerprint: z.string(),
    /** By hashed path, how many characters of the quoted lines each other changed file had as well. */
    twins: z.optional(z.record(z.string(), z.int())),
    /** If the file was not committed: which of the quoted lines, from 0, it had more than once. */
    repeated: z.optional(z.array(z.int())),
    /** The note came from elsewhere without a place in this code, and has none until it is moved. */
    detached: z.optional(z.literal(true)),
  })
  .check(isRange);
export type Anchor = z.infer<typeof Anchor>;

export const ANCHOR_STATES = ["exact", "moved", "stale", "ambiguous"] as const;
export const AnchorState = z.enum(ANCHOR_STATES);
export type AnchorState = z.infer<typeof AnchorState>;

/** How a placement was found, and how sure it is, from 0 to 1. Later releases may record other methods. */
export const Evidence = z.object({ method: z.string(), score: z.number() });
export type Evidence = z.infer<typeof Evidence>;

export const Candidate = z.object({ ...placeFields, evidence: Evidence }).check(isRange);
export type Candidate = z.infer<typeof Candidate>;

/** Where an anchor is in one version of the code. */
export const Placement = z.object({
  state: AnchorState,
  edited: z.boolean(),
  current: z.nullable(Place),
  candidates: z.array(Candidate),
  evidence: Evidence,
});
export type Placement = z.infer<typeof Placement>;

export function placeOf({ path, side, start, end }: Place): Place {
  return { path, side, start, end };
}

export function samePlace(a: Place | null, b: Place | null): boolean {
  return a?.path === b?.path && a?.side === b?.side && a?.start === b?.start && a?.end === b?.end;
}

/**
 * The placement of an anchor that was found at `current`: `exact` if place and text are as they were, else
 * `moved`.
 */
export function placed(
  anchor: Place,
  current: Place,
  edited: boolean,
  evidence: Evidence,
): Placement {
  const state = !edited && samePlace(anchor, current) ? "exact" : "moved";
  return { state, edited, current: placeOf(current), candidates: [], evidence };
}

/** The placement of an anchor whose text is unchanged, `lines` further down the same file. */
export function shifted(anchor: Anchor, lines = 0): Placement {
  const { path, side, start, end } = anchor;
  const current = { path, side, start: start && start + lines, end: end && end + lines };
  return placed(anchor, current, false, { method: "diff", score: 1 });
}

export function unplaced(method: string, candidates: Candidate[] = []): Placement {
  const score = candidates[0]?.evidence.score ?? 0;
  const state = candidates.length > 1 ? "ambiguous" : "stale";
  return { state, edited: false, current: null, candidates, evidence: { method, score } };
}

/** The lines that an anchor itself remembers, or null for a whole file. */
export function quotedLines({ start, text, before, after }: Anchor): Excerpt | null {
  if (start === null || text === null) return null;
  return { start: start - before.length, lines: [...before, ...text.split("\n"), ...after] };
}

import * as z from "zod/mini";
import { Place } from "../anchor/anchor.ts";
import { orderLabel } from "../text/labels.ts";
import { placeName, shortId } from "../text/wording.ts";
import { Decision, Id, Kind, Severity, Verdict } from "./event.ts";

/** The code that was on the screen: the review's fingerprint, and the file's id if it is changed. */
export const Seen = z.object({ fingerprint: z.nullable(z.string()), blob: z.nullable(z.string()) });
export type Seen = z.infer<typeof Seen>;

const Target = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("note"),
    place: z.nullable(Place),
    seen: Seen,
    /** The id of the commit that was shown, if it was one. */
    commit: z.optional(z.string()),
  }),
  z.object({ type: z.literal("reply"), note: Id }),
  /** `comment` is the note itself or one of its replies. */
  z.object({ type: z.literal("edit"), note: Id, comment: Id }),
  z.object({ type: z.literal("decide"), note: Id, decision: Decision }),
  z.object({ type: z.literal("verdict"), verdict: Verdict }),
]);
export type Target = z.infer<typeof Target>;

/** Text that is not in the review yet, with what it is for. */
export const Draft = z.object({
  target: Target,
  text: z.string(),
  severity: Severity,
  kind: Kind,
  /** The lines that it was begun on, to show once they have changed. */
  quote: z.optional(z.array(z.string())),
});
export type Draft = z.infer<typeof Draft>;

export const EMPTY_DRAFT = { text: "", severity: "note", kind: "comment" } as const;

export function targetTitle(target: Target): string {
  switch (target.type) {
    case "note": {
      const { place } = target;
      const commit = target.commit && `commit ${shortId(target.commit)}`;
      if (!place) return `Note on ${commit ?? "the whole review"}`;
      return `Note on ${placeName(place)}${place.side === "old" ? " (old side)" : ""}${commit ? ` in ${commit}` : ""}`;
    }
    case "reply":
      return `Reply to ${shortId(target.note)}`;
    case "edit":
      return `Edit ${shortId(target.comment)}`;
    case "decide":
      return orderLabel(target.decision, shortId(target.note));
    case "verdict":
      return orderLabel(target.verdict);
  }
}

/** The key of a target's one draft. The same lines of a file that has changed are another target. */
export function targetKey(target: Target): string {
  const code = target.type === "note" && target.place?.start ? target.seen : null;
  return `${targetTitle(target)} ${code?.blob ?? code?.fingerprint ?? ""}`;
}

/** Whether it makes or changes a note, which alone has a severity, a kind and a suggestion. */
export function isNote(target: Target): boolean {
  return target.type === "note" || (target.type === "edit" && target.comment === target.note);
}

export function needsText({ type }: Target): boolean {
  return type !== "decide" && type !== "verdict";
}

// What `post` and `pull` return.
import * as z from "zod/mini";
import { Place } from "../anchor/anchor.ts";
import { Id, Verdict } from "../review/event.ts";
import { ReviewRevision, SCHEMA } from "../review/view.ts";
import { PullRequestView } from "./model.ts";
import { Level } from "./route.ts";

/** Why not everything was posted. */
const PostFailure = z.object({
  code: z.literal("post_failed"),
  message: z.string(),
  hint: z.string(),
});
export type PostFailure = z.infer<typeof PostFailure>;

export const PostStep = z.object({
  action: z.enum(["review", ...Verdict.options, "comment", "reply", "edit", "resolve", "reopen"]),
  status: z.enum(["planned", "done", "skipped", "failed"]),
  /** The thread, and in it the note, reply or decision. Null for the review itself. */
  note: z.nullable(Id),
  id: z.nullable(Id),
  /** Where the note is in the pull request's head, or else where it was written. */
  place: z.nullable(Place),
  /** Where a new thread sits. */
  location: z.nullable(Level),
  fallbackReasons: z.array(z.string()),
  url: z.nullable(z.string()),
  /** Why it was skipped, or failed. */
  message: z.nullable(z.string()),
});
export type PostStep = z.infer<typeof PostStep>;

export const Posted = z.object({
  schema: z.literal(SCHEMA),
  review: ReviewRevision,
  pullRequest: PullRequestView,
  dryRun: z.boolean(),
  steps: z.array(PostStep),
  /** How many notes and replies were there already. */
  unchanged: z.int(),
  error: z.optional(PostFailure),
});
export type Posted = z.infer<typeof Posted>;

const PullCounts = z.object({
  notes: z.int(),
  replies: z.int(),
  edits: z.int(),
  decisions: z.int(),
  verdicts: z.int(),
});
export type PullCounts = z.infer<typeof PullCounts>;

export const Pulled = z.object({
  schema: z.literal(SCHEMA),
  review: ReviewRevision,
  pullRequest: PullRequestView,
  changed: z.boolean(),
  added: PullCounts,
});
export type Pulled = z.infer<typeof Pulled>;

/** In vette's own shape, which has no `schema`. */
export const FindingsPosted = z.object({
  metadata: z.object({
    pullRequest: z.int(),
    commitId: z.string(),
    repository: z.string(),
    fallbackCommitId: z.optional(z.string()),
  }),
  results: z.array(
    z.object({
      index: z.int(),
      location: Level,
      fallbackReasons: z.array(z.string()),
      ok: z.boolean(),
      url: z.optional(z.string()),
      error: z.optional(z.string()),
      /** An earlier run had posted it. */
      existing: z.optional(z.literal(true)),
    }),
  ),
  error: z.optional(PostFailure),
});
export type FindingsPosted = z.infer<typeof FindingsPosted>;

export const FindingsChecked = z.object({
  valid: z.literal(true),
  count: z.int(),
  comments: z.array(z.string()),
});
export type FindingsChecked = z.infer<typeof FindingsChecked>;

/** @param failed how many of `all` things failed, the first of them with `cause` */
export function postFailure(
  failed: number,
  all: number,
  cause: { message: string; hint: string | undefined },
): PostFailure {
  return {
    code: "post_failed",
    message: `${failed} of ${all} could not be posted: ${cause.message}`,
    hint: cause.hint ?? "post again to send the rest; nothing will be repeated",
  };
}

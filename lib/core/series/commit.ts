import * as z from "zod/mini";
import { Anchor } from "../anchor/anchor.ts";
import { ObjectId } from "../changeset/changeset.ts";

/** The name under which a commit's message is read and noted like a file. */
export const MESSAGE_PATH = "COMMIT_MSG";

/** In place of a commit: the whole change, wherever HEAD is. */
export const WHOLE_CHANGE = "all";

/** A commit of a review as it is now. `number` counts from 1, the oldest first. */
export const CommitName = z.object({ number: z.int(), id: ObjectId, subject: z.string() });
export type CommitName = z.infer<typeof CommitName>;

export const CommitView = z.extend(CommitName, {
  message: z.string(),
  author: z.object({ name: z.string(), email: z.string() }),
  authoredAt: z.string(),
  parents: z.array(ObjectId),
  /** From its `change-id` header, else its `Change-Id` trailer. */
  changeId: z.nullable(z.string()),
});
export type CommitView = z.infer<typeof CommitView>;

export function commitName({ number, id, subject }: CommitName): CommitName {
  return { number, id, subject };
}

/** What a commit is known by after a rewrite, in a clone that never had it too. */
export const CommitMark = z.object({
  id: ObjectId,
  subject: z.string(),
  header: z.nullable(z.string()),
  trailer: z.nullable(z.string()),
  /** The author's address and the author date. */
  authored: z.string(),
  /** Hashes of the message and of the edits. An empty commit has no `patch`. */
  message: z.string(),
  patch: z.nullable(z.string()),
  /** The lowest hashes of the changed paths and of the changed lines, in order. */
  paths: z.array(z.string()),
  lines: z.array(z.string()),
  /** The kinds of evidence that another commit of the series had too, and which so say nothing. */
  shared: z.optional(z.array(z.string())),
  /** How like it the nearest other commit of the series was. */
  nearest: z.optional(z.number()),
});
export type CommitMark = z.infer<typeof CommitMark>;

/** The commit that a note was written on. */
export const NotedCommit = z.extend(CommitMark, {
  /** Hashes of those of the noted lines that the commit changed. */
  noted: z.optional(z.array(z.string())),
  /** For a note on the message, its place there. */
  anchor: z.optional(Anchor),
});
export type NotedCommit = z.infer<typeof NotedCommit>;

/** A note's commit that has no successor here: it was dropped, several could be it, or the code is lacking. */
export const LostCommit = z.object({
  id: ObjectId,
  subject: z.string(),
  reason: z.enum(["dropped", "ambiguous", "unavailable"]),
  /** It left the review for its base: it has landed, or is lower in a stack now. */
  inBase: z.optional(z.literal(true)),
});
export type LostCommit = z.infer<typeof LostCommit>;

/** What a `viewed` event says of commits. */
export const CommitsRead = z.object({
  read: z.array(
    z.object({
      /** The id under which this commit was first marked, which stays through its rewrites. */
      key: ObjectId,
      id: ObjectId,
      /** With the first mark, and whenever all of the commit has been read. */
      mark: z.optional(CommitMark),
      /** Each file's change id. Null takes the mark back. */
      files: z.array(z.object({ path: z.string(), changeId: z.nullable(z.string()) })),
    }),
  ),
  /** The keys of dropped commits that the reader is done with. */
  forgets: z.array(ObjectId),
});
export type CommitsRead = z.infer<typeof CommitsRead>;

export const CommitChange = z.enum(["same", "edited", "reworded", "new", "dropped"]);
export type CommitChange = z.infer<typeof CommitChange>;

/** The method of a placement whose code is in its commit, and no longer in the whole change. */
export const ONLY_IN_COMMIT = "only-in-commit";

/** The method of a placement that was found in its commit's new version, and is unchanged since. */
export const THROUGH_COMMIT = "through-commit";

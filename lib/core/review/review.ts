import * as z from "zod/mini";
import { Anchor } from "../anchor/anchor.ts";
import { Fingerprint, ObjectId, Source } from "../changeset/changeset.ts";
import { NotedCommit } from "../series/commit.ts";
import { Author, Decision, type Event, Foreign, Id, Kind, Provenance, Severity } from "./event.ts";
import { Proof } from "./speaker.ts";

export const STATUSES = ["open", "resolved", "dismissed", "accepted-risk"] as const;
export const Status = z.enum(STATUSES);
export type Status = z.infer<typeof Status>;

const comment = {
  id: Id,
  key: z.nullable(z.string()),
  author: Author,
  provenance: Provenance,
  /** Only in what is shown, and only where a policy names signers. */
  proof: z.optional(Proof),
  body: z.string(),
  createdAt: z.string(),
  /** Those other than its author who have changed its words or its suggestion. */
  editedBy: z.optional(z.array(z.object({ author: Author, provenance: Provenance }))),
  foreign: z.optional(Foreign),
  /** The lines that its suggestion was made for, if they are not those that the note was written on. */
  suggestedFor: z.optional(z.string()),
};

export const Reply = z.object(comment);
export type Reply = z.infer<typeof Reply>;

/** A decision, an edit or a move. */
export const NoteEvent = z.object({
  id: Id,
  type: z.enum([...Decision.options, "edit", "move"]),
  author: Author,
  provenance: Provenance,
  proof: z.optional(Proof),
  at: z.string(),
  /** A decision's reason, or an edit's new text. */
  body: z.nullable(z.string()),
  proposal: z.optional(z.literal(true)),
  /** On an edit: the reply that it changed, and the text that it replaced. */
  reply: z.optional(Id),
  previous: z.optional(z.string()),
});
export type NoteEvent = z.infer<typeof NoteEvent>;

export const Note = z.object({
  ...comment,
  /** The number of the thread's events, for a guard on this thread alone. */
  revision: z.int(),
  suggestion: z.nullable(z.string()),
  status: Status,
  /** An agent's decision that awaits a person. */
  proposed: z.nullable(Status),
  severity: Severity,
  kind: Kind,
  /** Its author took it back. The thread stays for what others said in it. */
  withdrawn: z.optional(z.literal(true)),
  /** Null for a note on the whole review. */
  origin: z.nullable(Anchor),
  /** The anchor to follow, with the id of the event that set it: the origin, until a move. */
  followed: z.nullable(z.object({ id: Id, anchor: Anchor })),
  /** The commit that it was written on, if it is about one. */
  commit: z.optional(NotedCommit),
  replies: z.array(Reply),
  events: z.array(NoteEvent),
  /** Who last replied or decided, by the order of events. Null if nobody has. */
  lastSpeaker: z.nullable(z.object({ author: Author, provenance: Provenance })),
});
export type Note = z.infer<typeof Note>;

export const Version = z.object({
  number: z.int(),
  base: z.nullable(ObjectId),
  head: z.nullable(ObjectId),
  uncommitted: z.boolean(),
  fingerprint: Fingerprint,
  at: z.string(),
});
export type Version = z.infer<typeof Version>;

export const Review = z.object({
  id: z.string(),
  title: z.nullable(z.string()),
  summary: z.nullable(z.string()),
  state: z.enum(["open", "closed"]),
  /** The number of events that this clone knows. */
  revision: z.int(),
  source: Source,
  foreign: z.optional(Foreign),
  versions: z.array(Version),
  notes: z.array(Note),
  /** In fold order. */
  events: z.array(z.custom<Event>()),
});
export type Review = z.infer<typeof Review>;

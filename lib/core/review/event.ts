import * as z from "zod/mini";
import { Anchor } from "../anchor/anchor.ts";
import { Fingerprint, ObjectId, Source } from "../changeset/changeset.ts";
import { Sketch } from "../changeset/sketch.ts";
import { RepositoryPath } from "../path.ts";
import { CommitsRead, NotedCommit } from "../series/commit.ts";

/** The id of an event or a note: the first 128 bits of a SHA-256. */
export const Id = z.string().check(z.regex(/^[0-9a-f]{32}$/));

export const Author = z.object({ name: z.string(), email: z.string() });
export type Author = z.infer<typeof Author>;

export const Provenance = z.object({
  kind: z.enum(["human", "agent", "analyzer", "import"]),
  producer: z.nullable(z.string()),
});
export type Provenance = z.infer<typeof Provenance>;

/** From least to most severe. */
export const SEVERITIES = ["note", "low", "medium", "high", "critical"] as const;
export const Severity = z.enum(SEVERITIES);
export type Severity = z.infer<typeof Severity>;

export const KINDS = ["comment", "defect", "suggestion", "question"] as const;
export const Kind = z.enum(KINDS);
export type Kind = z.infer<typeof Kind>;

export const Decision = z.enum(["resolve", "dismiss", "accept-risk", "reopen"]);
export type Decision = z.infer<typeof Decision>;

export const Verdict = z.enum(["approve", "request-changes"]);
export type Verdict = z.infer<typeof Verdict>;

/** What another tool knew a thing by, and the fields of its own that an export gives back. */
export const Foreign = z.object({
  format: z.string(),
  id: z.nullable(z.string()),
  fields: z.optional(z.record(z.string(), z.unknown())),
});
export type Foreign = z.infer<typeof Foreign>;

/** The commits that a verdict was given on, in a form that outlives them. */
export const RecordedChange = z.object({
  base: z.nullable(ObjectId),
  /** The head's tree. */
  tree: ObjectId,
  /** A hash of the changed files' paths, modes, and old and new blob ids. */
  files: Fingerprint,
  /** A hash of their paths alone. */
  paths: Fingerprint,
  /** The addresses of the commits' authors, in lower case. */
  authors: z.array(z.string()),
});
export type RecordedChange = z.infer<typeof RecordedChange>;

/** What every event has, of a known type or not: enough to give it its place in the order. */
export const Envelope = z.object({ type: z.string(), parents: z.array(Id) });

const Stamp = z.object({
  at: z.iso.datetime({ offset: true }),
  author: Author,
  provenance: Provenance,
});
export type Stamp = z.infer<typeof Stamp>;

function event<Type extends z.ZodMiniType, Fields extends z.core.$ZodShape>(
  type: Type,
  fields: Fields,
) {
  return z.object({
    type,
    parents: z.array(Id),
    ...Stamp.shape,
    foreign: z.optional(Foreign),
    ...fields,
  });
}

/** A version's placements, kept as stored. A review has many, so only the entries in use are validated. */
const Placements = z.custom<Record<string, unknown>>(
  (value) => typeof value === "object" && value !== null && !Array.isArray(value),
);

const heading = { title: z.optional(z.string()), summary: z.optional(z.string()) };
const text = z.optional(z.string());

/** On an event that brings a suggestion: the note's lines as they read then, if they had changed. */
const replaces = text;

export const EventData = z.discriminatedUnion("type", [
  event(z.literal("start"), { source: Source, ...heading }),
  event(z.literal("describe"), { source: z.optional(Source), ...heading }),
  event(z.literal("version"), {
    base: z.nullable(ObjectId),
    head: z.nullable(ObjectId),
    uncommitted: z.boolean(),
    /** All that was uncommitted is untracked files, so the commits give the rest. */
    untrackedOnly: z.optional(z.literal(true)),
    fingerprint: Fingerprint,
    roots: z.array(ObjectId),
    pathHashes: z.array(z.string()),
    /** Of the committed change. Only the first version at each head has one. */
    sketch: z.optional(Sketch),
    /** What `post-rewrite` reported: by a commit's id, the one that took its place. */
    rewrites: z.optional(z.record(ObjectId, ObjectId)),
    /** By the id of the event that holds the anchor. */
    placements: Placements,
  }),
  event(z.literal("note"), {
    key: text,
    body: z.string(),
    severity: Severity,
    kind: Kind,
    suggestion: text,
    anchor: z.optional(Anchor),
    commit: z.optional(NotedCommit),
  }),
  event(z.literal("reply"), { note: Id, key: text, body: z.string(), replaces }),
  event(z.literal("edit"), {
    note: Id,
    reply: z.optional(Id),
    body: text,
    severity: z.optional(Severity),
    kind: z.optional(Kind),
    suggestion: z.optional(z.nullable(z.string())),
    replaces,
  }),
  event(Decision, { note: Id, body: text, proposal: z.optional(z.literal(true)) }),
  event(z.literal("withdraw"), {
    note: Id,
    reply: z.optional(Id),
    /** The events whose lines were erased before they were sent. They keep their places in the order. */
    erased: z.optional(z.array(z.object({ id: Id, parents: z.array(Id) }))),
  }),
  event(z.literal("move"), { note: Id, anchor: Anchor }),
  event(z.literal("verdict"), {
    verdict: Verdict,
    /** The change that was judged. Null for an imported verdict on code that this clone lacks. */
    changeId: z.nullable(Fingerprint),
    head: z.nullable(ObjectId),
    change: z.optional(RecordedChange),
    /** The speaker's requests for changes in other reviews, which this verdict replaces. */
    lifts: z.optional(z.array(Id)),
    body: text,
  }),
  event(z.literal("overrule"), {
    /** Requests for changes and invalid events, of this review or another. */
    events: z.array(Id),
    /** As in a verdict's `change`. */
    authors: z.array(z.string()),
    body: z.string(),
  }),
  event(z.literal("signature"), {
    review: z.string(),
    /** The whole SHA-256 of each line that it covers. */
    lines: z.array(Fingerprint),
    /** As `ssh-keygen -Y sign` wrote it. */
    signature: z.string(),
  }),
  event(z.literal("viewed"), {
    /** Of the version that was read. */
    fingerprint: Fingerprint,
    files: z.array(
      z.object({
        path: RepositoryPath,
        /** Set for a renamed file. */
        oldPath: z.optional(RepositoryPath),
        /** Null takes the mark back. */
        changeId: z.nullable(Fingerprint),
      }),
    ),
    commits: z.optional(CommitsRead),
  }),
  event(z.literal("request"), {
    /** Those who are asked for a review, or with `remove` no longer. */
    people: z.array(Author),
    remove: z.optional(z.literal(true)),
  }),
  event(z.literal("close"), {
    body: text,
    /** The commit with which the change had landed. */
    landed: z.optional(ObjectId),
  }),
  event(z.literal("receipt"), {
    forge: z.string(),
    /** Its web address. */
    pullRequest: z.string(),
    /** The forge's id for each of our comments and verdicts that arrived, with the wording that was sent. */
    comments: z.array(z.object({ id: Id, forgeComment: z.string(), version: text })),
    /** The decisions that the forge once agreed with, each with its thread's first comment there. */
    decisions: z.array(z.object({ id: Id, thread: z.string() })),
  }),
]);
export type EventData = z.infer<typeof EventData>;

export type Event = EventData & { id: string };
export type EventOf<Type extends Event["type"]> = Event & { type: Type };

type Without<Union, Key extends PropertyKey> = Union extends unknown ? Omit<Union, Key> : never;

/** An event before the writer stamps it. An import brings the time and author of its own. */
export type NewEvent = Without<EventData, "parents" | keyof Stamp> & Partial<Stamp>;

/** An event's place in the graph. `event` is null for one that this release cannot read. */
export interface Entry {
  id: string;
  parents: readonly string[];
  event: Event | null;
}

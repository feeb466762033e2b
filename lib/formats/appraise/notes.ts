import * as z from "zod/mini";
import { isRecord } from "../../core/collections.ts";
import { sha1 } from "../../core/digest.ts";
import { LIMITS } from "../../core/limits.ts";
import { nestingDepth } from "../text/json.ts";

// Go matches keys without regard to case, so they are lowered before these apply. Every field is optional.
const text = z.nullish(z.string());
const count = z.nullish(z.int().check(z.minimum(0)));
const common = { timestamp: text, description: text, signature: text, v: z.nullish(z.literal(0)) };

const Request = z.object({
  ...common,
  reviewref: text,
  targetref: text,
  requester: text,
  reviewers: z.nullish(z.array(z.string())),
  basecommit: text,
  alias: text,
});
export type Request = z.infer<typeof Request>;

const Range = z.object({ startline: count, startcolumn: count, endline: count, endcolumn: count });

const Comment = z.object({
  ...common,
  author: text,
  original: text,
  parent: text,
  location: z.nullish(z.object({ commit: text, path: text, range: z.nullish(Range) })),
  resolved: z.nullish(z.boolean()),
});

export type Comment = z.infer<typeof Comment> & {
  /** The hash of the comment as git-appraise would write it today. */
  id: string;
  /** The hash of the line as it is stored, by which older replies name it. */
  lineId: string;
};

export interface Lines<Item> {
  items: Item[];
  /** Lines that are not JSON, are of a later version, or have a field of the wrong type. */
  skipped: number;
}

export function readRequests(note: string): Lines<Request> {
  return readLines(note, (json) => Request.safeParse(json).data);
}

export function readComments(note: string): Lines<Comment> {
  return readLines(note, (json, line) => {
    const comment = Comment.safeParse(json).data;
    return comment && { ...comment, id: sha1(serialise(comment)), lineId: sha1(line) };
  });
}

function readLines<Item>(
  note: string,
  read: (json: unknown, line: string) => Item | undefined,
): Lines<Item> {
  const lines = note.split("\n").filter((line) => line.trim() !== "");
  const items = lines.flatMap((line) => read(parseLine(line), line) ?? []);
  return { items, skipped: lines.length - items.length };
}

function parseLine(line: string): unknown {
  if (nestingDepth(line) > LIMITS.jsonDepth.most) return null;
  const lowered = (_: string, value: unknown) =>
    isRecord(value)
      ? Object.fromEntries(Object.entries(value).map(([key, it]) => [key.toLowerCase(), it]))
      : value;
  try {
    return JSON.parse(line, lowered);
  } catch {
    return null;
  }
}

/** As Go's encoder writes it: keys in this order, empty values left out, and HTML escaped. */
function serialise(comment: z.infer<typeof Comment>): string {
  const { timestamp, location } = comment;
  const some = <Value>(value: Value) => value || undefined;
  const range = location?.range;
  const json = JSON.stringify({
    timestamp: some(timestamp && /^\d+$/.test(timestamp) ? timestamp.padStart(10, "0") : timestamp),
    author: some(comment.author),
    original: some(comment.original),
    parent: some(comment.parent),
    location: some(
      location && {
        commit: some(location.commit),
        path: some(location.path),
        range: some(
          range && {
            startLine: range.startline ?? 0,
            startColumn: some(range.startcolumn),
            endLine: some(range.endline),
            endColumn: some(range.endcolumn),
          },
        ),
      },
    ),
    description: some(comment.description),
    resolved: comment.resolved ?? undefined,
    signature: some(comment.signature),
  });
  return json.replace(
    /[<>&\u2028\u2029]/g,
    (it) => `\\u${it.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** A note's time in seconds, or zero if it has none. */
export function secondsOf({ timestamp }: { timestamp?: string | null | undefined }): number {
  return /^\d{1,11}$/.test(timestamp ?? "") ? Number(timestamp) : 0;
}

export function timeOf(item: Request | Comment): string | undefined {
  return secondsOf(item)
    ? new Date(secondsOf(item) * 1000).toISOString().replace(".000", "")
    : undefined;
}

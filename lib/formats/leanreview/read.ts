import { isRecord } from "../../core/collections.ts";
import { type Incoming, type IncomingThread, Origin } from "../../core/import/incoming.ts";
import {
  joinSuggestion,
  splitSuggestion,
  throughSuggestionBlock,
} from "../../core/review/suggestion.ts";
import { ORIGIN_FIELD, otherFields } from "../export.ts";
import { readAuthor, readPath, readTime, unsupportedVersion } from "../foreign-values.ts";
import { decodePatch } from "../patch/decode.ts";
import { validate } from "../text/validate.ts";
import { Comment, Document, Reply } from "./document.ts";

export function readLeanreview(json: unknown, subject: string): Incoming {
  const version = isRecord(json) ? json.leanreview_review : undefined;
  if (typeof version === "number" && version !== 1)
    throw unsupportedVersion("leanreview's format", version, "1");
  const document = validate(Document, json, subject);
  const { text, files, warnings } = decodePatch(
    [document.patch].flat().join("\n"),
    `the patch in ${subject}`,
  );
  const comments = document.comments ?? [];
  const times = comments.flatMap((it) => [it, ...(it.replies ?? [])]).map(({ at }) => at);
  const oddTime = times.find((at) => at && !readTime(at));
  if (oddTime)
    warnings.push(`times such as '${oddTime}' are not RFC 3339; the time of the import stands in`);
  return {
    format: "leanreview",
    patch: { text, files },
    origin: Origin.safeParse(document[ORIGIN_FIELD]).data,
    title: document.title || undefined,
    summary: document.summary || undefined,
    fields: otherFields(document, Document.shape),
    threads: comments.map(readComment),
    blur: (note) => ({
      ...throughSuggestionBlock(note),
      status: note.status === "open" ? "open" : "dismissed",
    }),
    warnings,
  };
}

function readComment(comment: Comment, index: number): IncomingThread {
  const item = `comments[${index}]`;
  const word = (text: string | null | undefined) => text?.trim().toLowerCase();
  const side = word(comment.side) === "left" ? "old" : "new";
  const state = word(comment.state);
  const start = (comment.start_line ?? 0) > 0 ? (comment.start_line ?? null) : null;
  const end = start && Math.max(start, comment.end_line ?? 0);
  const path = comment.path && readPath(comment.path, `${item}.path`);
  const text = comment.body ?? "";
  const worded = splitSuggestion(text, { place: path && start ? { side, start } : null });
  return {
    item,
    id: comment.id || null,
    author: readAuthor(comment.author),
    at: readTime(comment.at),
    ...worded,
    status: state === "dismissed" ? "dismissed" : "open",
    place: path ? { path, side, start, end } : null,
    unplaced: start === null || state === "orphaned" || state === "stale",
    snippet: comment.snippet || undefined,
    fields: otherFields(comment, Comment.shape),
    kept: {
      ...(state === "stale" && { state }),
      ...(joinSuggestion(worded) !== text && { body: text }),
    },
    replies: (comment.replies ?? []).map((reply) => ({
      id: null,
      author: readAuthor(reply.author),
      at: readTime(reply.at),
      body: reply.body ?? "",
      fields: otherFields(reply, Reply.shape),
    })),
  };
}

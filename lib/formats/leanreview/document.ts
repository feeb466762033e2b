import * as z from "zod/mini";
import { ORIGIN_FIELD } from "../export.ts";

// leanreview reads more than its schema allows: any field may be absent or null.
const text = z.nullish(z.string());
const line = z.nullish(z.int());

export const Reply = z.looseObject({ author: text, body: text, at: text });

export const Comment = z.looseObject({
  id: text,
  author: text,
  path: text,
  side: text,
  start_line: line,
  end_line: line,
  body: text,
  state: text,
  snippet: text,
  at: text,
  replies: z.nullish(z.array(Reply)),
});
export type Comment = z.infer<typeof Comment>;

export const Document = z.looseObject({
  leanreview_review: z.literal(1),
  title: text,
  summary: text,
  patch: z.union(
    [z.string(), z.array(z.string())],
    "is required, as a string or an array of lines",
  ),
  comments: z.nullish(z.array(Comment)),
  [ORIGIN_FIELD]: z.optional(z.unknown()),
});

import * as z from "zod/mini";
import { SCHEMA } from "../../core/review/view.ts";
import { Outcome, type PastThread } from "../../core/team/past.ts";
import { option, phrase } from "../../core/text/phrase.ts";
import { mostThatFit, printedBytes } from "../text/json-line.ts";
import { ANSWER, ContextTooLarge } from "./budget.ts";
import { thread, ThreadContext } from "./threads.ts";

const Past = z.extend(ThreadContext.shape.notes.def.element, Outcome.shape);

export const PastContext = z.object({
  schema: z.literal(SCHEMA),
  total: z.int(),
  notes: z.array(Past),
  next: ANSWER.next,
});
export type PastContext = z.infer<typeof PastContext>;

/** As many of the threads as fit. They are those from `offset` on, of `total` in all. */
export function pastPage(
  threads: readonly PastThread[],
  { total, offset, maxBytes }: { total: number; offset: number; maxBytes: number },
): PastContext {
  const rows = threads.map((it) => {
    const { review, title, outcome, landedCommit } = it;
    return { review, title, outcome, landedCommit, ...thread(it) };
  });
  const page = (count: number): PastContext => ({
    schema: SCHEMA,
    total,
    notes: rows.slice(0, count),
    ...(offset + count < total && { next: offset + count }),
  });
  const count = mostThatFit(rows.length, maxBytes, page);
  if (count > 0 || rows.length === 0) return page(count);
  const hint = phrase`raise ${option("maxBytes")}, or skip it with ${option("offset", `${offset + 1}`)}`;
  throw new ContextTooLarge(
    "the first thread of this page",
    printedBytes(page(1)),
    hint,
    [],
    maxBytes,
  );
}

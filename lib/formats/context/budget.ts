import * as z from "zod/mini";
import { Fingerprint } from "../../core/changeset/changeset.ts";
import { ReviewError } from "../../core/error.ts";
import { SCHEMA } from "../../core/review/view.ts";
import { mostThatFit, printedBytes } from "../json-line.ts";

/** What a write is guarded by. The id is null, and the revision 0, until the first write. */
export const Guards = z.object({
  id: z.nullable(z.string()),
  revision: z.int(),
  fingerprint: z.nullable(Fingerprint),
});
export type Guards = z.infer<typeof Guards>;

/** The fields of every answer. */
export const ANSWER = {
  schema: z.literal(SCHEMA),
  review: Guards,
  next: z.optional(z.int()).check(z.describe("The offset of the next page, if there is one.")),
};

/** Something smaller to ask for, with the bytes that it needs. */
export const Part = z.object({
  file: z.optional(z.string()),
  hunk: z.optional(Fingerprint),
  note: z.optional(z.string()),
  bytes: z.int(),
});
export type Part = z.infer<typeof Part>;

export interface Budget {
  /** The most that the answer may take as one line of JSON, with its line feed. */
  maxBytes?: number | undefined;
  /** Asks for a page: as much as fits from here on. The first is at 0, and each names the `next`. */
  offset?: number | undefined;
}

/** An answer that can be cut between any two of its rows. */
export interface Divisible<Answer> {
  subject: string;
  rows: number;
  slice(from: number, to: number): Answer;
  /** How to ask for less, and what there is to ask for. */
  advice: string;
  parts(): Part[];
}

export class ContextTooLarge extends ReviewError {
  readonly needed: number;
  readonly parts: readonly Part[];
  readonly omitted: number;

  constructor(subject: string, needed: number, hint: string, parts: Part[] = [], omitted = 0) {
    super("context_too_large", `${subject} needs ${needed} bytes`, { hint });
    this.needed = needed;
    this.parts = parts;
    this.omitted = omitted;
  }

  override toJSON() {
    const { needed, parts, omitted } = this;
    return { ...super.toJSON(), needed, parts, omitted: omitted || undefined };
  }
}

/** The whole answer or the page that was asked for. Nothing is ever left out in silence. */
export function withinBudget<Answer>(
  answer: Divisible<Answer>,
  { maxBytes, offset }: Budget,
): Answer & { next?: number } {
  const { rows } = answer;
  const from = Math.min(offset ?? 0, rows);
  const page = (count: number) => ({
    ...answer.slice(from, from + count),
    ...(from + count < rows && { next: from + count }),
  });
  if (maxBytes === undefined) return page(rows - from);
  if (offset === undefined || from === rows) {
    const whole = page(rows - from);
    const needed = printedBytes(whole);
    if (needed > maxBytes) throw tooLarge(answer, needed, maxBytes);
    return whole;
  }
  const count = mostThatFit(rows - from, maxBytes, page);
  if (count > 0) return page(count);
  throw new ContextTooLarge(
    "the first item of this page",
    printedBytes(page(1)),
    `raise --max-bytes, or skip it with --offset ${from + 1}`,
  );
}

/** The refusal keeps to the budget too, by listing only as many parts as fit. */
function tooLarge(answer: Divisible<unknown>, needed: number, maxBytes: number): ContextTooLarge {
  const parts = answer.parts();
  const listing = (count: number) =>
    new ContextTooLarge(
      answer.subject,
      needed,
      `${answer.advice}, or page from --offset 0`,
      parts.slice(0, count),
      parts.length - count,
    );
  return listing(mostThatFit(parts.length, maxBytes, (count) => ({ error: listing(count) })));
}

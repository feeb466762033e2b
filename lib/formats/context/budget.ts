import * as z from "zod/mini";
import { Fingerprint } from "../../core/changeset/changeset.ts";
import { ReviewError } from "../../core/error.ts";
import { SCHEMA } from "../../core/review/view.ts";
import { option, phrase, type Sentence } from "../../core/text/phrase.ts";
import { About, aboutWithin } from "./about.ts";
import { mostThatFit, printedBytes } from "../text/json-line.ts";

/** What a write is guarded by. The id is null, and the revision 0, until the first write. */
export const Guards = z.object({
  id: z.nullable(z.string()),
  revision: z.int(),
  fingerprint: z.nullable(Fingerprint),
});
export type Guards = z.infer<typeof Guards>;

/** The fields that every answer of `context` has. */
export const ANSWER = {
  schema: z.literal(SCHEMA),
  review: Guards,
  about: z
    .optional(About)
    .check(z.describe("On the first page of an answer about the whole change.")),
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
  advice: Sentence;
  parts(): Part[];
}

export class ContextTooLarge extends ReviewError {
  readonly needed: number;
  readonly parts: readonly Part[];
  readonly #maxBytes: number;

  constructor(
    subject: string,
    needed: number,
    hint: Sentence,
    parts: Part[] = [],
    maxBytes = Infinity,
  ) {
    super("context_too_large", `${subject} needs ${needed} bytes`, { hint });
    this.needed = needed;
    this.parts = parts;
    this.#maxBytes = maxBytes;
  }

  /** The refusal keeps to the budget too: it lists only the parts that fit, and then says ever less. */
  override toJSON() {
    const { needed, parts } = this;
    const whole = super.toJSON();
    const listing = (count: number) => ({
      ...whole,
      needed,
      parts: parts.slice(0, count),
      omitted: parts.length - count || undefined,
    });
    const shortest = { ...whole, message: `needs ${needed} bytes`, hint: undefined };
    const fullestFirst = [
      listing(mostThatFit(parts.length, this.#maxBytes, (count) => ({ error: listing(count) }))),
      { ...whole, hint: undefined, needed },
      { ...shortest, needed },
    ];
    return fullestFirst.find((error) => printedBytes({ error }) <= this.#maxBytes) ?? shortest;
  }
}

/** The whole answer or the page that was asked for. Nothing is ever left out in silence. */
export function withinBudget<Answer>(
  answer: Divisible<Answer>,
  { maxBytes, offset }: Budget,
  about?: About,
): Answer & { next?: number; about?: About } {
  const { rows } = answer;
  const from = Math.min(offset ?? 0, rows);
  // On a page it takes half at most, and always leaves room for the first row.
  const room =
    maxBytes === undefined || offset === undefined
      ? Infinity
      : Math.min(maxBytes / 2, maxBytes - printedBytes({ ...answer.slice(0, 1), next: rows }));
  const lead = about && !offset ? aboutWithin(about, room) : undefined;
  const page = (count: number) => ({
    ...(lead && { about: lead }),
    ...answer.slice(from, from + count),
    ...(from + count < rows && { next: from + count }),
  });
  if (maxBytes === undefined) return page(rows - from);
  if (offset === undefined || from === rows) {
    const whole = page(rows - from);
    const needed = printedBytes(whole);
    if (needed > maxBytes) {
      const hint = phrase`${answer.advice}, or page from ${option("offset", "0")}`;
      throw new ContextTooLarge(answer.subject, needed, hint, answer.parts(), maxBytes);
    }
    return whole;
  }
  const count = mostThatFit(rows - from, maxBytes, page);
  if (count > 0) return page(count);
  throw new ContextTooLarge(
    "the first item of this page",
    printedBytes(page(1)),
    phrase`raise ${option("maxBytes")}, or skip it with ${option("offset", `${from + 1}`)}`,
    [],
    maxBytes,
  );
}

import * as z from "zod/mini";
import type { QuoteCandidate } from "../../core/review/choose-lines.ts";
import { Part } from "./budget.ts";

const Candidate: z.ZodMiniType<QuoteCandidate> = z.object({
  path: z.string(),
  start: z.int(),
  end: z.int(),
  text: z.string(),
  before: z.array(z.string()),
  after: z.array(z.string()),
});

const explanation = {
  message: z.string(),
  hint: z.optional(z.string()),
  candidates: z
    .optional(z.array(Candidate))
    .check(z.describe("The lines that a quote may have meant.")),
};

/** What any command prints under `--json` when it fails. Later releases may add codes. */
export const Failure = z.object({
  error: z.object({
    code: z.string(),
    ...explanation,
    issues: z.optional(
      z.array(z.object({ path: z.string(), code: z.optional(z.string()), ...explanation })),
    ),
    needed: z.optional(z.int()).check(z.describe("The bytes that the answer needs.")),
    parts: z.optional(z.array(Part)).check(z.describe("Smaller things to ask for.")),
    omitted: z
      .optional(z.int())
      .check(z.describe("How many parts, issues or candidates did not fit.")),
  }),
});

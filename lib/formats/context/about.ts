import * as z from "zod/mini";
import { ObjectId } from "../../core/changeset/changeset.ts";
import { VerdictView } from "../../core/review/verdicts.ts";
import { shorten } from "../../core/text/shorten.ts";
import { printedBytes } from "../text/json-line.ts";

export const MOST_COMMITS = 50;

/** From the fullest form to the barest: the commits kept, and the length of their messages and of other texts. */
const FORMS = [
  [MOST_COMMITS, 4000, 20_000],
  [MOST_COMMITS, 1000, 4000],
  [20, 200, 2000],
  [5, 80, 500],
  [0, 0, 100],
] as const;

/** What people have said of the change as a whole. */
export const About = z.object({
  title: z.nullable(z.string()),
  summary: z.nullable(z.string()),
  commits: z
    .array(z.object({ id: ObjectId, message: z.string() }))
    .check(z.describe("Oldest first.")),
  verdicts: z
    .array(
      z.pick(VerdictView, {
        verdict: true,
        state: true,
        author: true,
        provenance: true,
        body: true,
      }),
    )
    .check(z.describe("Each reviewer's latest, with their reason.")),
  pastThreads: z
    .optional(z.array(z.object({ path: z.string(), count: z.int() })))
    .check(z.describe("Other reviews' threads on the lines that the change replaces or removes.")),
  isCut: z
    .optional(z.literal(true))
    .check(z.describe("Texts were shortened, or commits left out.")),
});
export type About = z.infer<typeof About>;

/** The fullest form that takes at most `bytes`, if any does. */
export function aboutWithin(about: About, bytes: number): About | undefined {
  const whole = JSON.stringify(about);
  return FORMS.map(([commits, messageLength, textLength]): About => {
    const short = (text: string | null) => text && shorten(text, textLength);
    const form = {
      title: short(about.title),
      summary: short(about.summary),
      commits: about.commits
        .slice(Math.max(0, about.commits.length - commits))
        .map(({ id, message }) => ({ id, message: shorten(message, messageLength) })),
      verdicts: about.verdicts.map((it) => ({ ...it, body: short(it.body) })),
      ...(about.pastThreads && { pastThreads: about.pastThreads }),
    };
    return JSON.stringify(form) === whole ? form : { ...form, isCut: true };
  }).find((form) => printedBytes({ about: form }) <= bytes);
}

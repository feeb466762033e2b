import { ReviewError } from "./error.ts";
import { phrase, type Sentence } from "./text/phrase.ts";

const MIB = 1024 * 1024;

export const LIMITS = {
  notes: { most: 100_000, name: "100,000 notes in a review" },
  eventBytes: { most: 512 * MIB, name: "512 MiB for all events of a review" },
  bodyBytes: { most: MIB, name: "1 MiB for one body or suggestion" },
  unknownBytes: { most: 16 * MIB, name: "16 MiB for the unknown fields of one event" },
  inputBytes: { most: 128 * MIB, name: "128 MiB for one input" },
  jsonDepth: { most: 64, name: "64 levels of JSON nesting" },
  fileBytes: { most: 32 * MIB, name: "32 MiB for a file that takes line notes" },
} as const;

export type Limit = keyof typeof LIMITS;

export function limitExceeded(limit: Limit, subject: Sentence, hint?: Sentence): ReviewError {
  return new ReviewError(
    "limit_exceeded",
    phrase`${subject} is over the limit of ${LIMITS[limit].name}`,
    {
      hint: hint ?? "split it into smaller parts",
    },
  );
}

export function checkLimit(limit: Limit, amount: number, subject: Sentence, hint?: Sentence): void {
  if (amount > LIMITS[limit].most) throw limitExceeded(limit, subject, hint);
}

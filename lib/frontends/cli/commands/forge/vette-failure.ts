// Scripts written for vette's poster read its failures, those of the arguments too.
import { type ErrorCode, EXIT_STATUS, type ReviewError } from "../../../../core/error.ts";
import { safeLine } from "../../../terminal/text.ts";
import type { Console } from "../../console.ts";

const CODES: Record<number, string> = {
  2: "INVALID_ARGUMENTS",
  3: "INVALID_COMMENT_PAYLOAD",
  4: "PR_METADATA_QUERY_FAILED",
  5: "COMMENT_POST_FAILED",
};

const isBareJson = (word: string, next: string | undefined) =>
  word === "--json" && (next === undefined || next.startsWith("--"));

/** Whether the words of a `post` give it a vette payload. They need not be valid. */
export function givesPayload(words: readonly string[]): boolean {
  return words.some(
    (word, at) => /^--(file|stdin|json)(=|$)/.test(word) && !isBareJson(word, words[at + 1]),
  );
}

/** Writes vette's line to standard error, and gives the exit status. */
export function complainAsVette(error: {
  code: ErrorCode;
  message: string;
  hint: string | undefined;
}): number {
  const status = EXIT_STATUS[error.code];
  const code = CODES[status] ?? error.code.toUpperCase();
  const hint = error.hint ? `hint: ${safeLine(error.hint)}\n` : "";
  process.stderr.write(`post-vette-comments failed [${code}]: ${safeLine(error.message)}\n${hint}`);
  return status;
}

export function reportAsVette(
  error: ReviewError,
  words: readonly string[],
  console: Console,
): number {
  if (words.some((word, at) => isBareJson(word, words[at + 1]))) console.printJson({ error });
  return complainAsVette(error);
}

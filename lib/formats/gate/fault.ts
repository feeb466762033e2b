import { ReviewError } from "../../core/error.ts";

/** A fault in the policy, or in a file that it names. */
export function policyFault(file: string, line: number | null, message: string): ReviewError {
  return new ReviewError("invalid_input", `${file}${line === null ? "" : `:${line}`}: ${message}`);
}

/** The lines of a file that are neither blank nor a comment, trimmed, each with its number. */
export function meaningfulLines(text: string): { line: number; text: string }[] {
  return text
    .split("\n")
    .map((it, at) => ({ line: at + 1, text: it.trim() }))
    .filter((it) => it.text !== "" && !it.text.startsWith("#"));
}

import { asReviewError, EXIT_STATUS } from "../../core/error.ts";
import { safeLine } from "../terminal/text.ts";
import type { Console } from "./console.ts";

/** The most faults that are printed. `--json` has them all. */
const MOST_ISSUES = 40;

/** Prints any failure, and gives the exit status. */
export function report(failure: unknown, console: Console): number {
  const error = asReviewError(failure);
  if (process.env.GIT_REVIEW_DEBUG && failure instanceof Error)
    process.stderr.write(`${failure.stack}\n`);
  if (console.json) console.printJson({ error });
  else {
    const { paint } = console.look(2);
    const issues = error.issues && error.issues.length > 1 ? error.issues : [];
    const lines = [
      `${paint.bad("error:")} ${safeLine(error.message)}`,
      ...issues
        .slice(0, MOST_ISSUES)
        .map(({ path, message }) => `  ${safeLine(`${path}: ${message}`)}`),
      ...(issues.length > MOST_ISSUES
        ? [`  and ${issues.length - MOST_ISSUES} more, which --json lists`]
        : []),
      ...(error.hint ? [`${paint.caution("hint:")} ${safeLine(error.hint)}`] : []),
    ];
    process.stderr.write(`${lines.join("\n")}\n`);
  }
  return EXIT_STATUS[error.code];
}

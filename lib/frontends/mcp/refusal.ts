import { asReviewError, type ErrorCode } from "../../core/error.ts";
import { LocationFault } from "../../core/review/choose-lines.ts";
import { COMMAND_LINE, type Spelling } from "../../core/text/phrase.ts";
import { shorten } from "../../core/text/shorten.ts";
import { mostThatFit } from "../../formats/text/json-line.ts";

/** The most characters of a message. Errors quote their input, which may be of any length. */
const TEXT_LENGTH = 600;

/** The way out, where the command line's is of no use to a client. */
const HINTS: Partial<Record<ErrorCode, string>> = {
  revision_conflict:
    "nothing was written; call get_threads or get_code again, then repeat what still applies with the new revisions or fingerprint",
  note_not_found: "get_context lists every note with its id",
};

const TOOLS: Record<string, string> = { context: "get_context", answer: "answer_notes" };

/** Options go by the names that the tools give them. An action without a tool is named as its command. */
export const TOOL_TERMS: Spelling = {
  option: ({ option, value }) => (value === undefined ? option : `${option} ${value}`),
  action: (mention) => TOOLS[mention.action] ?? COMMAND_LINE.action(mention),
};

/** A failure as the command line's JSON has it, in the tools' terms, with as much detail as fits. */
export function refusal(failure: unknown, maxBytes: number): unknown {
  const error = asReviewError(failure);
  const { issues, ...rest } = { ...error.toJSON(), ...error.spelled(TOOL_TERMS) };
  const candidates = error instanceof LocationFault ? error.candidates : undefined;
  const details = (issues ?? candidates ?? []).length;
  const listing = (count: number) => ({
    error: {
      ...explained({ ...rest, hint: HINTS[error.code] ?? rest.hint }),
      candidates: candidates?.slice(0, count),
      issues: issues
        ?.slice(0, count)
        .map((issue) => ({ ...explained(issue), path: shorten(issue.path, TEXT_LENGTH) })),
      ...(count < details && { omitted: details - count }),
    },
  });
  return listing(mostThatFit(details, maxBytes, listing));
}

function explained<Said extends { message: string; hint?: string | undefined }>(said: Said): Said {
  const { message, hint } = said;
  return {
    ...said,
    message: shorten(message, TEXT_LENGTH),
    hint: hint && shorten(hint, TEXT_LENGTH),
  };
}

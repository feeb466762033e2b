import { excerptOf, type FileContent, wholeText } from "../changeset/content.ts";
import { type ErrorCode, ReviewError } from "../error.ts";
import { LIMITS } from "../limits.ts";
import type { LocationInput } from "../review/note-input.ts";
import { lineSpan, placeName, plural } from "../wording.ts";
import { findQuote, type LineRange } from "./quote.ts";

const LISTED = 10;

/** An error that knows which field of a note's input is at fault. */
export class LocationFault extends ReviewError {
  readonly field: string;

  constructor(field: string, code: ErrorCode, message: string, hint: string) {
    super(code, message, { hint });
    this.field = field;
  }
}

/** The lines that a location means, all of which the content holds. Null for the whole file. */
export function chooseLines(
  path: string,
  content: FileContent,
  location: LocationInput,
): LineRange | null {
  const { start = null, end = null, quote = null } = location;
  if (start === null && end !== null)
    throw new LocationFault(
      "start",
      "invalid_input",
      "'end' needs a start",
      "give the first line too",
    );
  if (start !== null && quote !== null) {
    throw new LocationFault(
      "quote",
      "invalid_input",
      "a note takes line numbers or a quote, not both",
      "leave one of them out",
    );
  }
  if (start === null && quote === null) return null;
  checkHasLines(path, content, quote === null ? "start" : "quote");
  return start === null
    ? quotedRange(path, content, quote ?? "")
    : numberedRange(path, content, start, end ?? start);
}

function checkHasLines(path: string, { kind }: FileContent, field: string): void {
  const hint = "leave the lines out, to note the whole file";
  if (kind === "binary")
    throw new LocationFault(field, "invalid_input", `${path} is binary, so it has no lines`, hint);
  if (kind === "too-large")
    throw new LocationFault(
      field,
      "limit_exceeded",
      `${path} is over the limit of ${LIMITS.fileBytes.name}`,
      hint,
    );
}

function numberedRange(path: string, content: FileContent, start: number, end: number): LineRange {
  if (end < start)
    throw new LocationFault(
      "end",
      "invalid_input",
      `the range ${start}-${end} ends before it starts`,
      "swap start and end",
    );
  if (excerptOf(content, start, end)) return { start, end };
  const field = excerptOf(content, start, start) ? "end" : "start";
  const lines = wholeText(content);
  if (lines) {
    const hint =
      lines.length > 0
        ? `pick lines from 1 to ${lines.length}`
        : "leave the lines out, to note the whole file";
    const message = `${path} has ${plural(lines.length, "line")}, so there is no line ${field === "end" ? end : start}`;
    throw new LocationFault(field, "location_not_found", message, hint);
  }
  const shown = content.runs
    .filter((run) => run.lines.length > 0)
    .map((run) => lineSpan(run.start, run.start + run.lines.length - 1));
  const hint = `it shows ${shown.length > 0 ? `lines ${listed(shown)}` : "no lines"} of that side`;
  throw new LocationFault(
    field,
    "location_not_found",
    `the patch does not show ${placeName({ path, start, end })}`,
    hint,
  );
}

function quotedRange(path: string, content: FileContent, quote: string): LineRange {
  if (quote.trim() === "")
    throw new LocationFault(
      "quote",
      "invalid_input",
      "the quote is empty",
      "quote some of the line's text",
    );
  const matches = findQuote(content.runs, quote);
  const [match] = matches;
  if (!match)
    throw new LocationFault(
      "quote",
      "location_not_found",
      `the quote is not in ${path}`,
      "copy the text as the file has it",
    );
  if (matches.length === 1) return match;
  const places = listed(matches.map((range) => placeName({ path, ...range })));
  throw new LocationFault(
    "quote",
    "location_ambiguous",
    `the quote is in ${matches.length} places: ${places}`,
    "quote more, or give one of these lines",
  );
}

function listed(items: string[]): string {
  return [...items.slice(0, LISTED), ...(items.length > LISTED ? ["…"] : [])].join(", ");
}

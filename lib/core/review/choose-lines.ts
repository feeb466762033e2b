import { CONTEXT_LINES } from "../anchor/anchor.ts";
import { findQuote, type LineRange, nearestToQuote } from "../anchor/quote.ts";
import { excerptOf, type FileContent, wholeText } from "../changeset/content.ts";
import { type ErrorCode, ReviewError } from "../error.ts";
import { LIMITS } from "../limits.ts";
import type { Sentence } from "../text/phrase.ts";
import { shorten } from "../text/shorten.ts";
import { lineSpan, placeName, plural } from "../text/wording.ts";
import type { LocationInput } from "./note-input.ts";

const LISTED = 10;
const NEAREST = 3;
const LINE_LENGTH = 160;
const TEXT_LENGTH = 1000;

/** Lines that a quote may have meant, with their neighbours to tell them apart by. */
export interface QuoteCandidate extends LineRange {
  path: string;
  text: string;
  before: string[];
  after: string[];
}

/** An error that knows which field of a note's input is at fault. */
export class LocationFault extends ReviewError {
  readonly field: string;
  readonly candidates: QuoteCandidate[] | undefined;

  constructor(
    field: string,
    code: ErrorCode,
    message: string,
    hint: Sentence,
    candidates?: QuoteCandidate[],
  ) {
    super(code, message, { hint });
    this.field = field;
    this.candidates = candidates;
  }

  override toJSON() {
    return { ...super.toJSON(), candidates: this.candidates };
  }
}

/** The lines that a location means, all of which the content holds. Null for the whole file.
 * @param isInDiff tells the matches of a quote apart, where no line does */
export function chooseLines(
  path: string,
  content: FileContent,
  location: LocationInput,
  isInDiff: (range: LineRange) => boolean = () => false,
): LineRange | null {
  const { start = null, end = null, quote = null } = location;
  if (start === null && end !== null)
    throw new LocationFault(
      "start",
      "invalid_input",
      "'end' needs a start",
      "give the first line too",
    );
  if (start === null && quote === null) return null;
  checkHasLines(path, content, quote === null ? "start" : "quote");
  if (start === null) return quotedRange(path, content, quote ?? "", isInDiff);
  const numbered = numberedRange(path, content, start, end ?? start);
  return quote === null ? numbered : quotedAt(path, content, quote, numbered);
}

function checkHasLines(path: string, { kind, lfs }: FileContent, field: string): void {
  const hint = "leave the lines out, to note the whole file";
  if (lfs)
    throw new LocationFault(
      field,
      "invalid_input",
      `${path} is kept in Git LFS, so git has only a pointer to it, and not its lines`,
      hint,
    );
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

function matchesOf(path: string, content: FileContent, quote: string): LineRange[] {
  if (quote.trim() === "")
    throw new LocationFault(
      "quote",
      "invalid_input",
      "the quote is empty",
      "quote some of the line's text",
    );
  const matches = findQuote(content.runs, quote);
  if (matches.length === 0) throw missingQuote(path, content, quote);
  return matches;
}

/** The lines of the quote and of the numbers together. Numbers that miss the quote contradict it. */
function quotedAt(
  path: string,
  content: FileContent,
  quote: string,
  { start, end }: LineRange,
): LineRange {
  const matches = matchesOf(path, content, quote);
  const touching = matches.filter((it) => it.start <= end && it.end >= start);
  const match = touching.find((it) => it.start >= start) ?? touching[0];
  if (match) return { start: Math.min(start, match.start), end: Math.max(end, match.end) };
  const nearest = matches.toSorted((a, b) => Math.abs(a.start - start) - Math.abs(b.start - start));
  throw new LocationFault(
    "quote",
    "location_not_found",
    `the quote is not at ${placeName({ path, start, end })}, but at ${listed(nearest.map((it) => lineSpan(it.start, it.end)))}`,
    "give one of those lines",
    nearest.slice(0, LISTED).map((range) => candidate(path, content, range)),
  );
}

function quotedRange(
  path: string,
  content: FileContent,
  quote: string,
  isInDiff: (range: LineRange) => boolean,
): LineRange {
  const matches = matchesOf(path, content, quote);
  const [match, other] = matches.length > 1 ? matches.filter(isInDiff) : matches;
  if (match && !other) return match;
  const places = listed(matches.map((range) => placeName({ path, ...range })));
  throw new LocationFault(
    "quote",
    "location_ambiguous",
    `the quote is in ${matches.length} places: ${places}`,
    "quote more, or give one of these lines",
    matches.slice(0, LISTED).map((range) => candidate(path, content, range)),
  );
}

function missingQuote(path: string, content: FileContent, quote: string): LocationFault {
  const nearest = nearestToQuote(content.runs, quote, NEAREST).map((range) =>
    candidate(path, content, range),
  );
  const [best] = nearest;
  const offer = best
    ? `; the nearest is ${placeName(best)}: ${shorten(best.text.trim().replace(/\s+/g, " "), LINE_LENGTH)}`
    : "";
  return new LocationFault(
    "quote",
    "location_not_found",
    `the quote is not in ${path}${offer}`,
    "copy the text as the file has it, without line numbers or a diff's signs, or give the lines",
    nearest,
  );
}

function candidate(path: string, content: FileContent, { start, end }: LineRange): QuoteCandidate {
  const { start: first = start, lines = [] } = excerptOf(content, start, end, CONTEXT_LINES) ?? {};
  const [from, to] = [start - first, end + 1 - first];
  const short = (some: string[]) => some.map((line) => shorten(line, LINE_LENGTH));
  const text = shorten(lines.slice(from, to).join("\n"), TEXT_LENGTH);
  return {
    path,
    start,
    end,
    text,
    before: short(lines.slice(0, from)),
    after: short(lines.slice(to)),
  };
}

function listed(items: string[]): string {
  return [...items.slice(0, LISTED), ...(items.length > LISTED ? ["…"] : [])].join(", ");
}

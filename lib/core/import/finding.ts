import type { Severity } from "../review/event.ts";
import type { Sentence } from "../text/phrase.ts";
import type { Fields } from "./incoming.ts";

/** One way to count columns. `display` is cells of a terminal, where a tab goes to the next stop. */
export interface Columns {
  unit: "utf16" | "codePoints" | "bytes" | "display";
  /** Whether a byte-order mark takes up columns of the first line. */
  countsMark: boolean;
  tabStop?: number | undefined;
}

/** How a tool counts columns. A fix is taken only where all of `readings` agree. */
export interface Counting {
  readings: [Columns, ...Columns[]];
  /** It is only what the format prescribes, which many tools do not follow. */
  isAssumed: boolean;
}

/** From 1. Without a column: the line's start for a span's start, and its end for a span's end. */
export interface Position {
  line: number;
  column?: number | undefined;
}

/** An end column is exclusive. An offset counts from 0, in the whole file. */
export type Span =
  | { start: Position; end: Position }
  | { offset: number; length: number; inBytes: boolean };

export interface Replacement {
  path: string;
  span: Span;
  text: string;
}

export interface Finding {
  /** Where it is in the report, for messages. */
  item: string;
  rule: string | null;
  url: string | null;
  message: string;
  /** More for the reader, such as a compiler's notes. It plays no part in knowing the finding again. */
  detail?: string | undefined;
  severity: Severity;
  /** As the analyzer saw it: perhaps absolute, perhaps on another machine. Null for a general finding. */
  path: string | null;
  span: Span | null;
  /** The source file that was being compiled. A finding in a header has gone when that no longer gives it. */
  target?: string | undefined;
  /** It kept the tool from reading the file, as a parse error does, so it is about all of its lines. */
  isFatal?: boolean | undefined;
  /** Alternatives. Every span refers to the unchanged file. */
  fixes: Replacement[][];
  fingerprints: Record<string, string>;
  suppressed: boolean;
  fields?: Fields | undefined;
}

/** What one analyzer found. */
export interface Run {
  tool: string;
  /** Parts the runs of one tool that look at different things. */
  category: string | null;
  /** False if it failed, so that a finding's absence means nothing. */
  complete: boolean;
  /** The files that it looked at, if it says. */
  targets?: string[] | undefined;
  /** The languages of the files that it speaks for, if its name may stand for several tools. */
  languages?: string[] | undefined;
  /** The text of files as it read them, by path, if it says. */
  sources?: ReadonlyMap<string, string> | undefined;
  /** Its relative paths start at the project's root, and not where the tool ran. */
  isFromRoot?: boolean | undefined;
  counting: Counting;
  findings: Finding[];
}

export const REPORT_FORMATS = ["sarif", "rdjson", "eslint", "lines"] as const;

export function isReportFormat(format: string): boolean {
  return (REPORT_FORMATS as readonly string[]).includes(format);
}

export interface Report {
  format: (typeof REPORT_FORMATS)[number];
  runs: Run[];
  warnings?: Sentence[] | undefined;
}

/** The fingerprint by which a report exported from here names each note. */
export const NOTE_FINGERPRINT = "gitReviewNote/v1";

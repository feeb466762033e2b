import type { Severity } from "../review/event.ts";
import type { Fields } from "./incoming.ts";

export type Unit = "utf16" | "codePoints" | "bytes";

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
  severity: Severity;
  /** As the analyzer saw it: perhaps absolute, perhaps on another machine. Null for a general finding. */
  path: string | null;
  span: Span | null;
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
  unit: Unit;
  findings: Finding[];
}

export interface Report {
  format: "sarif" | "rdjson";
  runs: Run[];
}

/** The fingerprint by which a report exported from here names each note. */
export const NOTE_FINGERPRINT = "gitReviewNote/v1";

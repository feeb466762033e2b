import * as z from "zod/mini";
import { groupBy, isRecord } from "../../core/collections.ts";
import type { Finding, Replacement, Report, Span } from "../../core/import/finding.ts";
import type { Severity } from "../../core/review/event.ts";
import { validate } from "../text/validate.ts";
import { rdjsonCounting } from "./columns.ts";

// This is protobuf's JSON: an empty value may be left out, and an enum may be its number.
const LEVELS = ["UNKNOWN_SEVERITY", "ERROR", "WARNING", "INFO"] as const;
const SEVERITIES: Severity[] = ["note", "high", "medium", "low"];

const text = z.nullish(z.string());
const count = z.nullish(z.int().check(z.minimum(0)));
const Level = z.nullish(z.literal([...LEVELS, 0, 1, 2, 3]));
const Source = z.nullish(z.object({ name: text }));
const Position = z.nullish(z.object({ line: count, column: count }));
const Range = z.nullish(z.object({ start: Position, end: Position }));

const Diagnostic = z
  .object({
    message: text,
    location: z.nullish(z.object({ path: text, range: Range })),
    severity: Level,
    source: Source,
    code: z.nullish(z.object({ value: text, url: text })),
    suggestions: z.nullish(z.array(z.object({ range: Range, text }))),
  })
  .check(z.refine((it) => Object.keys(it).length > 0, "has none of a diagnostic's fields"));

const Result = z.object({
  source: Source,
  severity: Level,
  diagnostics: z.nullish(z.array(Diagnostic)),
});

/**
 * Reads one rdjson document, or the lines of an rdjsonl file.
 * @param producer the analyzer's name, for a report that does not give it
 */
export function readRdjson(
  values: unknown[],
  subject: string,
  producer: string | undefined,
): Report {
  const [first] = values;
  const isWhole =
    values.length === 1 && isRecord(first) && !("message" in first || "location" in first);
  const result = validate(Result, isWhole ? first : { diagnostics: values }, subject);
  const named = result.source?.name || producer;
  const diagnostics = (result.diagnostics ?? []).map((it, index) => ({ ...it, index }));
  const byTool = groupBy(diagnostics, ({ source }) => source?.name || named || "analyzer");
  if (named && !byTool.has(named)) byTool.set(named, []);
  const runs = [...byTool].map(([tool, own]) => ({
    tool,
    category: null,
    complete: true,
    counting: rdjsonCounting(tool),
    findings: own.map(({ index, message, location, severity, code, suggestions }): Finding => {
      const path = location?.path || null;
      return {
        item: `diagnostics[${index}]`,
        rule: code?.value || null,
        url: code?.url || null,
        message: message ?? "",
        severity: SEVERITIES[rank(severity) || rank(result.severity)] ?? "note",
        path,
        span: spanOf(location?.range),
        fixes: path && suggestions?.length ? fixesOf(path, suggestions) : [],
        fingerprints: {},
        suppressed: false,
      };
    }),
  }));
  return { format: "rdjson", runs };
}

function rank(level: z.infer<typeof Level>): number {
  return typeof level === "string" ? LEVELS.indexOf(level) : (level ?? 0);
}

/** A range as a span. Without columns it is whole lines; with one, no end means an empty range. */
function spanOf(range: z.infer<typeof Range>): Span | null {
  const { start, end } = range ?? {};
  if (!start?.line) return null;
  const from = { line: start.line, column: start.column || undefined };
  const line = Math.max(start.line, end?.line ?? 0);
  if (!start.column && !end?.column) return { start: from, end: { line: line + 1, column: 1 } };
  return { start: from, end: end?.line || end?.column ? { line, column: end.column || 1 } : from };
}

/**
 * A diagnostic's fixes. Its suggestions are the edits of one fix, unless they replace the same text and
 * so can only be alternatives.
 */
function fixesOf(
  path: string,
  suggestions: NonNullable<z.infer<typeof Diagnostic>["suggestions"]>,
): Replacement[][] {
  const edits = suggestions.flatMap(({ range, text: given }) => {
    const span = spanOf(range);
    const isLines = !range?.start?.column && !range?.end?.column;
    const text = given && isLines && !given.endsWith("\n") ? `${given}\n` : (given ?? "");
    return span ? { path, span, text } : [];
  });
  if (edits.length < suggestions.length) return [[]];
  const [first, second] = edits.map(({ span }) => JSON.stringify(span));
  return first === second ? edits.map((edit) => [edit]) : [edits];
}

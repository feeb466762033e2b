import { isRecord } from "../../core/collections.ts";
import { ReviewError } from "../../core/error.ts";
import { checkLimit } from "../../core/limits.ts";
import { nestingDepth, unwrapJson } from "../text/json.ts";

const SEVERITIES = ["blocker", "recommended", "note"] as const;
export type VetteSeverity = (typeof SEVERITIES)[number];

export interface VetteComment {
  title: string;
  severity: VetteSeverity;
  codeSummary: string;
  what: string;
  why: string;
  file?: string;
  /** On the new side. Only with a file. */
  line?: number;
  evidence?: string;
  testCode?: string;
  fixBoundary?: string;
}

const REQUIRED = ["title", "codeSummary", "what", "why"] as const;
const OPTIONAL = ["evidence", "testCode", "fixBoundary"] as const;
const FIELDS = new Set<string>([...REQUIRED, ...OPTIONAL, "severity", "file", "line"]);

const HINT =
  "a payload is an array of {title, severity, codeSummary, what, why}, each with an optional file, line, evidence, testCode and fixBoundary";

/** Reads a payload by vette's rules. Like vette it reports the first fault alone, and in the same words. */
export function readVette(text: string): VetteComment[] {
  const json = unwrapJson(text, "comment payload");
  if (json.trim() === "") throw refusal("comment payload must be a non-empty JSON string");
  checkLimit("jsonDepth", nestingDepth(json), "comment payload", "flatten it");
  let payload: unknown;
  try {
    payload = JSON.parse(json);
  } catch (cause) {
    throw refusal(`invalid comment JSON: ${(cause as Error).message}`);
  }
  return checkVette(payload);
}

/** As `readVette`, for JSON that is parsed already. */
export function checkVette(payload: unknown): VetteComment[] {
  if (!Array.isArray(payload)) throw refusal("comment payload root must be a JSON array");
  return payload.map(checkComment);
}

function refusal(message: string): ReviewError {
  return new ReviewError("invalid_input", message, { hint: HINT });
}

function checkComment(item: unknown, index: number): VetteComment {
  const fault = (field: string | null, message: string) =>
    new ReviewError("invalid_input", `comment ${index + 1}: ${message}`, {
      hint: HINT,
      issues: [{ path: `[${index}]${field === null ? "" : `.${field}`}`, message }],
    });
  if (!isRecord(item)) throw fault(null, "must be an object");
  const text = (field: string): string => {
    const value = item[field];
    if (typeof value === "string" && value.trim() !== "") return value.trim();
    throw fault(field, `${field} must be a non-empty string`);
  };

  const unknown = Object.keys(item).find((key) => !FIELDS.has(key));
  if (unknown !== undefined) throw fault(unknown, `unknown field '${unknown}'`);
  const spelled = typeof item.severity === "string" ? item.severity.trim().toLowerCase() : null;
  const severity = SEVERITIES.find((it) => it === spelled);
  if (!severity) throw fault("severity", "severity must be blocker, recommended, or note");

  const { line } = item;
  if (item.file === null) throw fault("file", "file must be a string when provided");
  if (line === null) throw fault("line", "line must be a positive integer when provided");
  const file = item.file === undefined || item.file === "" ? undefined : text("file");
  if (line !== undefined && (typeof line !== "number" || !Number.isSafeInteger(line) || line < 1))
    throw fault("line", "line must be a positive integer");
  if (line !== undefined && file === undefined) throw fault("line", "line requires file");

  const comment: VetteComment = {
    title: text("title"),
    severity,
    codeSummary: text("codeSummary"),
    what: text("what"),
    why: text("why"),
    ...(file !== undefined && { file }),
    ...(line !== undefined && { line }),
  };
  for (const field of OPTIONAL) if ((item[field] ?? "") !== "") comment[field] = text(field);
  return comment;
}

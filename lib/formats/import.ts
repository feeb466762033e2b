import { isRecord } from "../core/collections.ts";
import { combineFaults, type Fault, ReviewError } from "../core/error.ts";
import type { Report } from "../core/import/finding.ts";
import type { Incoming } from "../core/import/incoming.ts";
import { checkLimit } from "../core/limits.ts";
import { checkTextSize } from "../core/review/note-input.ts";
import { action, option, phrase } from "../core/text/phrase.ts";
import { parseDiagnostic } from "./analyzers/diagnostic-line.ts";
import { withoutCellLines } from "./analyzers/notebooks.ts";
import { notRead, otherJsonFormat, otherTextFormat } from "./analyzers/other-formats.ts";
import { readEslint } from "./analyzers/read-eslint.ts";
import { readLines } from "./analyzers/read-lines.ts";
import { readRdjson } from "./analyzers/read-rdjson.ts";
import { readSarif } from "./analyzers/read-sarif.ts";
import { readLeanreview } from "./leanreview/read.ts";
import { readMire } from "./mire/read.ts";
import { FILE_FORMATS, type FileFormat } from "./names.ts";
import { type Bundle, readBundle } from "./store/review-bundle.ts";
import { decodeText, encodingOf } from "./text/decode.ts";
import { parseJson, unwrapJson } from "./text/json.ts";
import { splitDocuments } from "./text/json-documents.ts";
import { vetteThreads } from "./vette/exchange.ts";
import { checkVette, readVette } from "./vette/payload.ts";

/** A terminal's colours and links. JSON cannot hold a bare escape, so they are taken out of any format. */
// oxlint-disable-next-line no-control-regex
const COLOUR_CODE = /\x1b(\[[\d;:?]*[A-Za-z]|\]8;[^\x07\x1b\n]*(\x07|\x1b\\)|\(B)/g;

/** The fields that tell vette's payload from other lists. */
const VETTE_FIELDS = ["title", "codeSummary", "what", "why"];

export type ReadFile = { incoming: Incoming } | { report: Report } | { bundle: Bundle };

export interface FileOptions {
  /** Defaults to what the content shows. */
  format?: FileFormat | undefined;
  /** What to call the file in messages. */
  name?: string | undefined;
  producer?: string | undefined;
}

/** Reads and checks a whole file of any format, as people save it. Every failure is a `ReviewError`. */
export function readFile(content: Uint8Array | string, options: FileOptions = {}): ReadFile {
  const { name = "the file" } = options;
  checkLimit("inputBytes", Buffer.byteLength(content), name);
  const file = readText(textOf(content, name).replace(COLOUR_CODE, ""), name, options);
  checkSizes(file, name);
  if (!("report" in file)) return file;
  return { report: { ...file.report, runs: file.report.runs.map(withoutCellLines) } };
}

function textOf(content: Uint8Array | string, name: string): string {
  if (typeof content === "string") return content.replace(/^\ufeff/, "");
  // A compiler quotes source lines in whatever encoding they have.
  const loose = encodingOf(content) === "utf-8" ? new TextDecoder().decode(content) : null;
  return loose !== null && !holdsJson(loose) ? loose : decodeText(content, name);
}

/** Whether the text is meant as JSON, bare or in a fence. A build's output may start with `[1/3]`. */
function holdsJson(text: string): boolean {
  return /^\s*(\{|\[\s*([[\]{"]|$))/.test(text) || /^ {0,3}(```|~~~).*\s*[[{]/m.test(text);
}

function readText(text: string, name: string, { format, producer }: FileOptions): ReadFile {
  if (format === "vette") return { incoming: vetteThreads(readVette(text)) };
  const isJson = holdsJson(text);
  if (format !== "lines" && !isJson && /^(diff --git |--- .*\r?\n\+\+\+ )/m.test(text)) {
    throw new ReviewError("invalid_input", `${name} is a patch, with no comments to import`, {
      hint: phrase`review it with ${action("start", option("patch", "FILE"))}`,
    });
  }
  if (format === "lines" || (!format && !isJson))
    return { report: readOutput(text, name, { format, producer }) };
  const values = parseDocuments(text, name, format === "rdjson" || format === "rdjsonl");
  const [value] = values;
  const other = otherJsonFormat(value);
  if (other) throw notRead(other, name);
  const chosen = format ?? formatOf(value, name);
  if (chosen === "rdjson" || chosen === "rdjsonl")
    return { report: readRdjson(values, name, producer) };
  if (chosen === "sarif")
    return { report: { format: chosen, runs: values.flatMap((it) => readSarif(it, name).runs) } };
  if (chosen === "eslint") {
    const runs = values.flatMap((it) => readEslint(it, name, producer).runs);
    return { report: { format: chosen, runs } };
  }
  const only = values.length === 1 ? value : parseJson(text, name);
  if (chosen === "review") return { bundle: readBundle(only, name) };
  if (chosen === "vette") return { incoming: vetteThreads(checkVette(only)) };
  return { incoming: (chosen === "mire" ? readMire : readLeanreview)(only, name) };
}

/** Reads a tool's output for people. One that is of a form which is not read must not pass for a clean run. */
function readOutput(text: string, name: string, { format, producer }: FileOptions): Report {
  if (/^\s*(\[\s*)?\{\s*"/.test(text)) {
    throw new ReviewError("invalid_input", `${name} is JSON, not lines`, {
      hint: phrase`leave out ${option("format")}`,
    });
  }
  const other = otherTextFormat(text);
  const hasFindings = () => text.split("\n").some((line) => parseDiagnostic(line.trimEnd())?.line);
  if (other && !hasFindings()) throw notRead(other, name);
  const report = readLines(text, name, { producer, isNamed: format === "lines" });
  if (other) report?.warnings?.push(`left out the part of ${name} in ${other.name}; ${other.way}`);
  if (report) return report;
  const problem = text.trim() === "" ? "is empty" : "is not JSON, and has no PATH:LINE: TEXT line";
  throw new ReviewError("invalid_input", `${name} ${problem}`, {
    hint: phrase`if it is a tool's clean run, say so with ${option("format", "lines")} ${option("producer", "NAME")}`,
  });
}

/** @param mayBeEmpty as a clean run leaves an rdjsonl file */
function parseDocuments(text: string, name: string, mayBeEmpty: boolean): unknown[] {
  const { documents, isCut } = splitDocuments(unwrapJson(text, name));
  if (documents.length === 0 && mayBeEmpty) return [];
  try {
    if (documents.length < 2 || !documents.every((it) => /^\s*[[{]/.test(it)))
      return [parseJson(text, name)];
    let line = 1;
    return documents.map((it) => {
      const first = line + lineEnds(it) - lineEnds(it.trimStart());
      line += lineEnds(it);
      return parseJson(it, `line ${first} of ${name}`);
    });
  } catch (cause) {
    const { code, cause: reason } = cause as ReviewError;
    if (!isCut || code !== "invalid_input" || !failsAtEnd(reason, documents)) throw cause;
    throw new ReviewError("invalid_input", `${name} is cut off: it ends before its JSON does`, {
      hint: "nothing was written; have the tool write it again",
      cause,
    });
  }
}

function lineEnds(text: string): number {
  return text.split("\n").length - 1;
}

/** Whether the parser got to the end. A missing quote leaves brackets open too, but fails sooner. */
function failsAtEnd(reason: unknown, documents: readonly string[]): boolean {
  const message = reason instanceof Error ? reason.message : "";
  const position = Number(/position (\d+)/.exec(message)?.[1] ?? -1);
  return /Unexpected end/.test(message) || position >= (documents.at(-1)?.trimEnd().length ?? 0);
}

function formatOf(value: unknown, name: string): Exclude<FileFormat, "lines"> {
  const has = (item: unknown, ...keys: string[]) =>
    isRecord(item) && keys.every((key) => key in item);
  if (has(value, "leanreview_review")) return "leanreview";
  if (has(value, "git_review")) return "review";
  if (has(value, "schema_version")) return "mire";
  if (has(value, "runs")) return "sarif";
  if (has(value, "diagnostics") || has(value, "location")) return "rdjson";
  if (isRecord(value) && has(value.source, "name") && !has(value, "notes")) return "rdjson";
  if (isRecord(value) && has(value, "message") && has(value.code, "value")) return "rdjson";
  const [first] = [isRecord(value) ? (value.notes ?? value.results) : value].flat();
  if (has(first, "filePath", "messages")) return "eslint";
  const isBatch = has(first, "body") && !has(first, "title") && !has(first, "anchor");
  const isVette = !isRecord(first) || VETTE_FIELDS.some((field) => field in first);
  if (Array.isArray(value) && !isBatch && isVette) return "vette";
  throw new ReviewError("invalid_input", `${name} is JSON, but of no format that can be imported`, {
    hint: isBatch
      ? phrase`it looks like a batch of notes, for ${action("add", option("batch", "FILE"))}`
      : phrase`have the tool write SARIF or lines; or to hear what the file lacks, name its format with ${option("format", FILE_FORMATS.join("|"))}`,
  });
}

function checkSizes(file: ReadFile, name: string): void {
  const faults: Fault[] = [];
  const check = (path: string, text: string | null | undefined) => {
    try {
      if (text) checkTextSize(text, "the text");
    } catch (error) {
      faults.push({ path, error: error as ReviewError });
    }
  };
  if ("incoming" in file) {
    const { title, summary, threads } = file.incoming;
    checkLimit("notes", threads.length, name);
    check("title", title);
    check("summary", summary);
    for (const { item, body, suggestion, replies } of threads) {
      check(`${item}.body`, body);
      check(`${item}.body`, suggestion);
      replies.forEach((reply, index) => check(`${item}.replies[${index}].body`, reply.body));
    }
  } else if ("report" in file) {
    for (const { item, message } of file.report.runs.flatMap((run) => run.findings))
      check(`${item}.message`, message);
  }
  if (faults.length > 0) throw combineFaults(faults, name);
}

import { combineFaults, type Fault, ReviewError } from "../core/error.ts";
import type { Report } from "../core/import/finding.ts";
import type { Incoming } from "../core/import/incoming.ts";
import { checkLimit } from "../core/limits.ts";
import { checkTextSize } from "../core/review/note-input.ts";
import { action, option, phrase } from "../core/text/phrase.ts";
import { readRdjson } from "./analyzers/read-rdjson.ts";
import { readSarif } from "./analyzers/read-sarif.ts";
import { readLeanreview } from "./leanreview/read.ts";
import { readMire } from "./mire/read.ts";
import { FILE_FORMATS, type FileFormat } from "./names.ts";
import { type Bundle, readBundle } from "./store/review-bundle.ts";
import { decodeText } from "./text/decode.ts";
import { isRecord, parseJson, parseJsonLines, unwrapJson } from "./text/json.ts";
import { vetteThreads } from "./vette/exchange.ts";
import { checkVette, readVette } from "./vette/payload.ts";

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
  const text =
    typeof content === "string" ? content.replace(/^\ufeff/, "") : decodeText(content, name);
  const file = readText(text, name, options);
  checkSizes(file, name);
  return file;
}

function readText(text: string, name: string, { format, producer }: FileOptions): ReadFile {
  if (format === "vette") return { incoming: vetteThreads(readVette(text)) };
  if (!/^\s*[[{]/.test(text) && /^(diff --git |--- .*\r?\n\+\+\+ )/m.test(text)) {
    throw new ReviewError("invalid_input", `${name} is a patch, with no comments to import`, {
      hint: phrase`review it with ${action("start", option("patch", "FILE"))}`,
    });
  }
  const json = unwrapJson(text, name);
  const isRdjson = format === "rdjson" || format === "rdjsonl";
  // A clean run leaves an rdjsonl file empty.
  const hasLines = json.trim() === "" ? isRdjson : /^\s*\{.*\}[ \t]*\r?\n\s*\{/.test(json);
  if (hasLines && (isRdjson || !format))
    return { report: readRdjson(parseJsonLines(json, name), name, producer) };
  const value = parseJson(text, name);
  switch (format ?? formatOf(value, name)) {
    case "leanreview":
      return { incoming: readLeanreview(value, name) };
    case "mire":
      return { incoming: readMire(value, name) };
    case "vette":
      return { incoming: vetteThreads(checkVette(value)) };
    case "sarif":
      return { report: readSarif(value, name) };
    case "rdjson":
    case "rdjsonl":
      return { report: readRdjson([value], name, producer) };
    case "review":
      return { bundle: readBundle(value, name) };
  }
}

function formatOf(value: unknown, name: string): FileFormat {
  const has = (item: unknown, ...keys: string[]) =>
    isRecord(item) && keys.every((key) => key in item);
  if (has(value, "leanreview_review")) return "leanreview";
  if (has(value, "git_review")) return "review";
  if (has(value, "schema_version")) return "mire";
  if (has(value, "runs")) return "sarif";
  if (has(value, "diagnostics") || has(value, "message", "location")) return "rdjson";
  if (isRecord(value) && has(value.source, "name") && !has(value, "notes")) return "rdjson";
  const [first] = [isRecord(value) ? value.notes : value].flat();
  const isBatch = has(first, "body") && !has(first, "title") && !has(first, "anchor");
  if (Array.isArray(value) && !isBatch) return "vette";
  throw new ReviewError("invalid_input", `${name} is JSON, but of no format that can be imported`, {
    hint: isBatch
      ? phrase`it looks like a batch of notes, for ${action("add", option("batch", "FILE"))}`
      : phrase`to hear what it lacks, name its format with ${option("format", FILE_FORMATS.join("|"))}`,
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

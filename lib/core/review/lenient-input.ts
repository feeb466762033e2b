// Other spellings of a note's fields that can mean only one thing. What is not understood here is left
import { isRecord } from "../collections.ts";
// as it is, for the schema to refuse by name.

const FIELD_NAMES = new Map([
  ["file", "path"],
  ["line", "start"],
  ["startLine", "start"],
  ["start_line", "start"],
  ["endLine", "end"],
  ["end_line", "end"],
]);

/** One of a fixed set of words, as we spell it: in lower case, and `low` for a `nit`. */
export function usualWord(typed: string): string {
  const word = typed.trim().toLowerCase();
  return word === "nit" || word === "nitpick" ? "low" : word;
}

/** A note or a location from JSON, with its fields' usual names and forms. */
export function usualFields(given: unknown): unknown {
  if (!isRecord(given)) return given;
  const fields = { ...given };
  for (const [other, name] of FIELD_NAMES) {
    const value = fields[other] ?? null;
    // Two names with two values may be a range or a mistake, so the second stays an unknown field.
    if (value !== null && (fields[name] ??= value) !== value) continue;
    delete fields[other];
  }
  const [, first, last] =
    /^(\d+)-(\d+)$/.exec(typeof fields.start === "string" ? fields.start : "") ?? [];
  if (first && (fields.end ?? last) === last) [fields.start, fields.end] = [first, last];
  for (const [name, value] of Object.entries(fields))
    if (typeof value === "string") fields[name] = usualValue(name, value);
  return fields;
}

/** A batch from JSON, which may also be a bare list of notes, or a single note. */
export function usualBatch(given: unknown): unknown {
  if (Array.isArray(given)) return { notes: given };
  if (!isRecord(given)) return given;
  const { revision, fingerprint, ...rest } = given;
  return {
    revision: typeof revision === "string" ? asNumber(revision) : revision,
    fingerprint,
    ...("body" in rest && !("notes" in rest) ? { notes: [rest] } : rest),
  };
}

function usualValue(name: string, text: string): string | number {
  if (name === "path") return text.replace(/^(\.\/+)+(?=.)/, "");
  if (name === "start" || name === "end") return asNumber(text);
  return ["side", "severity", "kind"].includes(name) ? usualWord(text) : text;
}

function asNumber(text: string): string | number {
  return /^\s*\d+\s*$/.test(text) ? Number(text) : text;
}

import { encodeExact } from "../text/raw-bytes.ts";
import { splitLines } from "./content.ts";

export interface Replacement {
  /** The lines to replace, from 1 and inclusive. */
  start: number;
  end: number;
  /** Empty to remove them. */
  text: string;
}

/** The UTF-8 byte-order mark, a character for each byte. */
const MARK = "\xef\xbb\xbf";

/** Each line with its line end, a character for each byte, so that no encoding is disturbed. */
function rawLines(file: Buffer): string[] {
  return file.toString("latin1").match(/[^\n]*\n|[^\n]+/g) ?? [];
}

/**
 * Replaces ranges of lines, which must not overlap. The file keeps its line ends, its byte-order mark and
 * its last newline or lack of one.
 */
export function replaceLines(file: Buffer, replacements: readonly Replacement[]): Buffer {
  const lines = rawLines(file);
  const endOf = (index: number) => /\r?\n$/.exec(lines[index] ?? "")?.[0];
  const result = [...lines];
  for (const { start, end, text } of replacements) {
    const lineEnd = endOf(start - 1) ?? endOf(start - 2) ?? "\n";
    const added = splitLines(encodeExact(text).toString("latin1"));
    result.fill("", start - 1, end);
    result[start - 1] = added.map((line) => line + lineEnd).join("");
  }
  let text = result.join("");
  if (endOf(lines.length - 1) === undefined) text = text.replace(/\r?\n$/, "");
  if (lines[0]?.startsWith(MARK) && !text.startsWith(MARK)) text = MARK + text;
  return Buffer.from(text, "latin1");
}

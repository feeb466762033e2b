// How an editor's text relates to a file's bytes. Loading changes line ends, the byte-order mark and the encoding.
import { readFileSync } from "node:fs";
import { type Excerpt, withoutMark } from "../../core/changeset/content.ts";
import { decodeExact, hasRawBytes } from "../../core/text/raw-bytes.ts";

/** A file's text, or null if it cannot be read. */
export function readText(file: string): string | null {
  try {
    return decodeExact(readFileSync(file));
  } catch {
    return null;
  }
}

/** Whether an editor shows `stored` as `shown`. Of bytes that are not UTF-8, only where they stand can be compared. */
export function showsAs(stored: string, shown: string): boolean {
  if (stored === shown) return true;
  const plain = (it: string) => withoutMark(it).replaceAll("\r\n", "\n").replace(/\n$/, "");
  const ascii = (it: string) => plain(it).replace(/\P{ASCII}+/gu, "?");
  return hasRawBytes(stored) ? ascii(stored) === ascii(shown) : plain(stored) === plain(shown);
}

/** Whether the editor has these stored lines, at the same numbers. */
export function showsLines({ start, lines }: Excerpt, shown: readonly string[]): boolean {
  return lines.every((line, at) => showsAs(line, shown[start - 1 + at] ?? "\0"));
}

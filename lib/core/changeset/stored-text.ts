// How the text that git stores relates to the file on disk, and to text that is to be written into it.
import { hasRawBytes, unspellRawBytes } from "../text/raw-bytes.ts";

/** Git LFS reads no pointer that is longer. */
const LONGEST_POINTER = 1024;
const LFS_POINTER =
  /^version https:\/\/(git-lfs|hawser)\.github\.com\/spec\/v1\r?\n(ext-.*\r?\n)*oid sha256:[0-9a-f]{64}\r?\nsize \d+\s*$/;

/** Whether this is what Git LFS stores in a file's place. */
export function isLfsPointer(text: string): boolean {
  return text.length < LONGEST_POINTER && LFS_POINTER.test(text);
}

/**
 * Whether lines `start` to `end` are the same lines in both texts. Equal text alone could be a twin that
 * a filter has shifted there, so the lines before must be equal too, or the texts equally long.
 */
export function sameLines(
  stored: readonly string[],
  onDisk: readonly string[],
  { start, end }: { start: number; end: number },
): boolean {
  const from = stored.length === onDisk.length ? start - 1 : 0;
  return stored.slice(from, end).every((line, at) => line === onDisk[from + at]);
}

/**
 * A suggestion as it is to be written into a file, or why its bytes cannot be known. Nothing tells which
 * encoding a file has that is not UTF-8, so only ASCII and its own bytes can go into it.
 * @param replaced the lines that it replaces
 */
export function inEncodingOf(
  file: string,
  replaced: string,
  suggestion: string,
): { text: string } | { fault: "not-utf-8" | "lost" | "unknown-encoding" } {
  if (!hasRawBytes(file))
    return hasRawBytes(suggestion) ? { fault: "not-utf-8" } : { text: suggestion };
  const text = unspellRawBytes(suggestion, file);
  const foreign = text
    .match(/\P{ASCII}/gu)
    ?.find((it) => !hasRawBytes(it) && !replaced.includes(it));
  if (foreign === undefined) return { text };
  return { fault: foreign === "\ufffd" ? "lost" : "unknown-encoding" };
}

import { decodeExact } from "../../core/text/raw-bytes.ts";

/**
 * A patch's bytes as text, with the lines of its hunks exact in any encoding. Its headers are decoded as
 * paths are everywhere else.
 */
export function patchAsText(patch: Buffer): string {
  return decodeExact(patch, (line) => /^[ +@-]/.test(line));
}

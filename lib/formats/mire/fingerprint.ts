import type { Side } from "../../core/changeset/changeset.ts";
import { digest } from "../../core/digest.ts";
import { type Hunk, type Line, MISSING_NEWLINE } from "./document.ts";

type Content = Pick<Line, "content" | "missing_newline">;

export const toBytes = (text: string): number[] => [...Buffer.from(text)];
export const toText = (bytes: number[]): string => Buffer.from(bytes).toString();

/** The hash that Mire recomputes for each anchor when it loads a file. */
export function contentFingerprint(side: Side, start: number, lines: readonly Content[]): string {
  const parts = lines.flatMap(({ content, missing_newline }, index) => {
    const numbers = Buffer.alloc(16);
    numbers.writeBigUInt64BE(BigInt(start + index));
    numbers.writeBigUInt64BE(BigInt(content.length), 8);
    return [numbers, Buffer.from(content), Buffer.of(MISSING_NEWLINE.indexOf(missing_newline))];
  });
  return digest(Buffer.concat([Buffer.of(side === "old" ? 0 : 1), ...parts]));
}

/** Lines that are known only as text. */
export function plainLines(lines: readonly string[]): Content[] {
  return lines.map((text) => ({ content: toBytes(text), missing_newline: "none" }));
}

/** Whether the fingerprint is that of these lines, with any line ends that they may have had. */
export function isFingerprintOf(
  fingerprint: string,
  side: Side,
  start: number,
  lines: string[],
): boolean {
  return ["", "\r"].some((cr) =>
    MISSING_NEWLINE.some((missing) => {
      const contents = plainLines(lines.slice(0, -1).map((text) => text + cr));
      const last = toBytes((lines.at(-1) ?? "") + (missing === "none" ? cr : ""));
      contents.push({ content: last, missing_newline: missing });
      return contentFingerprint(side, start, contents) === fingerprint.toLowerCase();
    }),
  );
}

/** Those of the lines `start` to `end` that the hunk shows. */
export function linesIn(hunk: Hunk, side: Side, start: number, end: number): Line[] {
  const [first, count] = [hunk[`${side}_start`], hunk[`${side}_line_count`]];
  if (start >= first + count || end < first) return [];
  return hunk.lines.filter((line) => {
    const number = line[`${side}_line`];
    return number !== null && number >= start && number <= end;
  });
}

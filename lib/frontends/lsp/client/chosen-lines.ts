import { equalPairs } from "../../../core/anchor/diff.ts";
import { withoutMark } from "../../../core/changeset/content.ts";
import { hasRawBytes } from "../../../core/text/raw-bytes.ts";
import type { Lines } from "./protocol.ts";

/**
 * Where lines that were chosen in one text are in another: a file can change, or be stored through a filter.
 * They must be there unchanged, or lie between the same two lines as before. Null otherwise.
 */
export function chosenLines(
  shown: readonly string[],
  now: readonly string[],
  { start, end }: Lines,
): Lines | null {
  // An editor has a line after the last line end, and may spell bytes that are not UTF-8 in any way.
  if (end > shown.length) end = shown.length;
  if (start > end) start = end;
  const plain = now.some(hasRawBytes)
    ? (line: string) => line.replace(/\P{ASCII}/gu, "")
    : withoutMark;
  const pairs = equalPairs(shown.map(plain), now.map(plain));
  const moved = new Map([[-1, -1], ...pairs, [shown.length, now.length]]);
  const shiftOf = (line: number) => (moved.get(line - 1) ?? NaN) - (line - 1);
  const inside = Array.from({ length: end - start + 1 }, (_, at) => shiftOf(start + at));
  const around = [shiftOf(start - 1), shiftOf(end + 1)];
  const [shift] = [inside, around].find((shifts) => shifts.every((it) => it === shifts[0])) ?? [];
  return shift === undefined || start < 1 ? null : { start: start + shift, end: end + shift };
}

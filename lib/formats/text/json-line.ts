import { visibleJson } from "./visible.ts";

/** A value as one line of JSON, with its line feed. */
export function jsonLine(value: unknown): string {
  return `${visibleJson(value)}\n`;
}

/** The bytes that a value takes once printed. */
export function printedBytes(value: unknown): number {
  return Buffer.byteLength(jsonLine(value));
}

/** The greatest count up to `most` for which `build` prints within `maxBytes`, or 0. */
export function mostThatFit(
  most: number,
  maxBytes: number,
  build: (count: number) => unknown,
): number {
  const fits = (count: number) => printedBytes(build(count)) <= maxBytes;
  if (fits(most)) return most;
  let [low, high] = [0, most];
  while (high - low > 1) {
    const middle = (low + high) >>> 1;
    if (fits(middle)) low = middle;
    else high = middle;
  }
  return low;
}

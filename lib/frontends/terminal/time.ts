import { plural } from "../../core/wording.ts";

/** Each unit with its length in seconds, and how many of it are told before the next takes over. */
const UNITS = [
  ["minute", 60, 90],
  ["hour", 3600, 36],
  ["day", 86_400, 14],
  ["week", 604_800, 10],
  ["month", 2_629_800, 24],
  ["year", 31_557_600, Infinity],
] as const;

/** "3 hours ago". A time ahead of `now` comes from another machine's clock, and is given as its date. */
export function relativeTime(at: string, now: number): string {
  const seconds = (now - Date.parse(at)) / 1000;
  if (seconds < -300) return `on ${at.slice(0, 10)}`;
  if (seconds < 60) return "just now";
  const [unit, length] = UNITS.find(([, size, most]) => seconds / size < most) ?? UNITS[5];
  return `${plural(Math.round(seconds / length), unit)} ago`;
}

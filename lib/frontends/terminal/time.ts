import { plural } from "../../core/text/wording.ts";

/** Each unit with its length in seconds, and how many of it are told before the next takes over. */
const UNITS = [
  { unit: "minute", length: 60, most: 90 },
  { unit: "hour", length: 3600, most: 36 },
  { unit: "day", length: 86_400, most: 14 },
  { unit: "week", length: 604_800, most: 10 },
  { unit: "month", length: 2_629_800, most: 24 },
  { unit: "year", length: 31_557_600, most: Infinity },
] as const;

/** "3 hours ago". A time ahead of `now` comes from another machine's clock, and is given as its date. */
export function relativeTime(at: string, now: number): string {
  const seconds = (now - Date.parse(at)) / 1000;
  if (seconds < -300) return `on ${at.slice(0, 10)}`;
  if (seconds < 60) return "just now";
  const { unit, length } = UNITS.find((it) => seconds / it.length < it.most) ?? UNITS[5];
  return `${plural(Math.round(seconds / length), unit)} ago`;
}

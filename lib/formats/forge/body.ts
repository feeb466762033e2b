// A comment's body: an optional heading, the text, and a marker that readers do not see.
import type { Marker, ForgeComment } from "../../core/forge/model.ts";
import { closeFence } from "../../core/text/fences.ts";
import { clipBytes } from "../../core/text/shorten.ts";
import { plainText } from "../../core/text/wording.ts";

/** Finds our marker. It must be on a line of its own, so one that is quoted with `>` does not count. */
const MARKER = /^<!-- git-review((?: [a-z]+=[\w.-]+)+) -->$/gm;
const CUT_NOTICE = "\n\n*The rest was cut to fit the size limit of a comment.*";
/** Room for the notice, and for closing a fence. */
const CUT_RESERVE = 200;

export type BodyParts = Pick<ForgeComment, "heading" | "text" | "marker">;

export interface Body {
  content: string;
  /** Whether the text lost its end. */
  cut: boolean;
}

/** A comment's body: never more than `limit` bytes of UTF-8, and always with its marker. */
export function writeBody({ heading, text, marker }: BodyParts, limit: number): Body {
  const frame = (words: string, more: Marker = {}) => {
    const fields = Object.entries({ ...marker, ...(heading && { heading: "1" }), ...more });
    const line = `<!-- git-review ${fields.map((field) => field.join("=")).join(" ")} -->`;
    return [heading, words, line].filter(Boolean).join("\n\n");
  };
  const whole = frame(closeFence(text));
  if (Buffer.byteLength(whole) <= limit) return { content: whole, cut: false };
  const room = Math.max(0, limit - Buffer.byteLength(frame("")) - CUT_RESERVE);
  const start = clipBytes(text, room);
  // Half of a suggestion must not be offered as one.
  const kept = closeFence(start.replace(/^( {0,3}`{3,})suggestion$/gm, "$1"));
  const fits = Buffer.byteLength(kept + CUT_NOTICE) < room + CUT_RESERVE / 2;
  return { content: frame((fits ? kept : start) + CUT_NOTICE, { cut: "1" }), cut: true };
}

/**
 * Parts a body into heading, text and marker. The last marker counts, as the text before ours may hold
 * anything.
 */
export function readBody(content: string): BodyParts {
  const body = plainText(content);
  const found = [...body.matchAll(MARKER)].at(-1);
  if (!found) return { heading: null, text: body, marker: {} };
  const fields = (found[1] ?? "").trim().split(" ");
  const marker: Marker = Object.fromEntries(fields.map((it) => it.split("=") as [string, string]));
  const [before, after] = [body.slice(0, found.index), body.slice(found.index + found[0].length)];
  const text = `${before.trim()}\n\n${after.trim()}`.trim();
  const [, heading, rest] = (marker.heading && /^(\*\*.*)\n\n([^]*)$/.exec(text)) || [];
  return { heading: heading ?? null, text: rest?.trim() ?? text, marker };
}

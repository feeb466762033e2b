import { spellRawBytes } from "../../core/text/raw-bytes.ts";

/** Control characters but the tab and the line feed, and the marks that reorder or break text unseen. */
// oxlint-disable-next-line no-control-regex -- finding them is the point
const HAZARD = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g;

/** Outside text in which whatever could steer a terminal or mislead a reader is spelled out. */
export function visibleText(text: string): string {
  return spellRawBytes(text).replaceAll("\r\n", "\n").replace(HAZARD, spellOut);
}

/** As `visibleText`, for what must stay on one line. */
export function visibleLine(text: string): string {
  return spellRawBytes(text).replace(HAZARD, spellOut).replaceAll("\n", spellOut);
}

/** As `visibleLine`, and with what takes no room spelled out too, as it could hide in a name. */
export function visibleCode(text: string): string {
  return visibleLine(text).replace(/[\u00ad\u180e\u200b-\u200d\u2060-\u2064\ufeff]/g, spellOut);
}

function spellOut(character: string): string {
  const code = character.charCodeAt(0);
  if (code < 0x20) return `^${String.fromCharCode(code + 0x40)}`;
  return `<U+${code.toString(16).toUpperCase().padStart(4, "0")}>`;
}

/** JSON that is safe to print: it escapes those hazards that `JSON.stringify` leaves alone. */
export function visibleJson(value: unknown, indentation = 0): string {
  return JSON.stringify(value, null, indentation).replace(
    HAZARD,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

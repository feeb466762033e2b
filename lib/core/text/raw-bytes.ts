// Text whose encoding is unknown, held in a string without loss. In a line that is not UTF-8, each byte
// from 80 to FF becomes the private-use character U+10FE80 to U+10FEFF. So two different lines never
// decode alike, the bytes can be written back, and JSON stays well formed.

const FIRST = 0x10fe00;
const RAW_BYTE = /[\u{10fe80}-\u{10feff}]/gu;
/** The first half of each of those characters, which is quick to look for. */
const RAW_LEAD = "\udbff";

/**
 * Decodes bytes as UTF-8, except for the lines that are not. A line that really holds one of the
 * characters above is kept as bytes too.
 * @param isExact false for a line that may lose such bytes. It is given a character for each byte.
 */
export function decodeExact(bytes: Buffer, isExact = (_line: string) => true): string {
  const text = bytes.toString();
  if (!text.includes("\ufffd") && !hasRawBytes(text)) return text;
  const lines = bytes.toString("latin1").split("\n");
  return lines.map((line) => decodeLine(line, isExact)).join("\n");
}

function decodeLine(line: string, isExact: (line: string) => boolean): string {
  if (!/[\x80-\xff]/.test(line)) return line;
  const bytes = Buffer.from(line, "latin1");
  const text = bytes.toString();
  if (!isExact(line) || (Buffer.from(text).equals(bytes) && !hasRawBytes(text))) return text;
  return line.replace(/[\x80-\xff]/g, (byte) => rawByte(byte.charCodeAt(0)));
}

/** The bytes that `decodeExact` would give this text for. */
export function encodeExact(text: string): Buffer {
  if (!hasRawBytes(text)) return Buffer.from(text);
  const asBytes = (character: string) =>
    hasRawBytes(character)
      ? String.fromCharCode(valueOf(character))
      : Buffer.from(character).toString("latin1");
  return Buffer.from(text.replace(/\P{ASCII}/gu, asBytes), "latin1");
}

export function hasRawBytes(text: string): boolean {
  return text.includes(RAW_LEAD) && text.search(RAW_BYTE) >= 0;
}

/** Shows each such byte as git's pager does: `caf<E9>`. */
export function spellRawBytes(text: string): string {
  if (!text.includes(RAW_LEAD)) return text;
  return text.replace(RAW_BYTE, (byte) => `<${valueOf(byte).toString(16).toUpperCase()}>`);
}

/** Undoes `spellRawBytes`, but for what `file` has in that very spelling. */
export function unspellRawBytes(text: string, file: string): string {
  return text.replace(/<([89A-F][0-9A-F])>/g, (spelled, hex: string) =>
    file.includes(spelled) ? spelled : rawByte(Number.parseInt(hex, 16)),
  );
}

function rawByte(value: number): string {
  return String.fromCodePoint(FIRST + value);
}

function valueOf(character: string): number {
  return (character.codePointAt(0) ?? FIRST) - FIRST;
}

/** A key is named by its character, or as `up`, `ctrl-d`, `alt-b` or `shift-tab`. */
export type Input =
  | { type: "key"; key: string }
  | { type: "paste"; text: string }
  | { type: "mouse"; action: MouseAction; x: number; y: number }
  /** The terminal's answer to the question for its background colour. */
  | { type: "background"; dark: boolean };

type MouseAction = "press" | "drag" | "wheel-up" | "wheel-down";

const ESC = "\x1b";
const [PASTE_START, PASTE_END] = [`${ESC}[200~`, `${ESC}[201~`];

/* oxlint-disable no-control-regex -- they are what a terminal sends */
const OLD_MOUSE = /\x1b\[M([^])([^])([^])/y;
const SEQUENCE = /\x1b(?:\[([0-?]*)[ -/]*|O)([@-~])/y;
const ANSWER = /\x1b\](\d[^\x07\x1b]*)(?:\x07|\x1b\\)/y;
const UNFINISHED = /\x1b(?:\[M[^]{0,2}|\[[0-?]*[ -/]*|O|\](?:\d[^\x07\x1b]*\x1b?)?)?$/y;
/* oxlint-enable no-control-regex */

const CONTROLS: Record<string, string> = {
  "\r": "enter",
  "\n": "enter",
  "\t": "tab",
  "\b": "backspace",
  "\x7f": "backspace",
  [ESC]: "escape",
};

/** By a sequence's last character, or by its number if that is `~`. */
const NAMED: Record<string, string> = {
  A: "up",
  B: "down",
  C: "right",
  D: "left",
  H: "home",
  F: "end",
  Z: "shift-tab",
  1: "home",
  3: "delete",
  4: "end",
  5: "pageup",
  6: "pagedown",
  7: "home",
  8: "end",
};

/**
 * Reads what a terminal sent. `rest` is the start of something unfinished, to be put before the next
 * text. With `final`, no more is coming, so a lone escape is the key. A paste always waits for its end.
 */
export function decodeInput(text: string, final = false): { inputs: Input[]; rest: string } {
  const inputs: Input[] = [];
  let at = 0;
  const take = (pattern: RegExp) => {
    pattern.lastIndex = at;
    const match = pattern.exec(text);
    if (match) at = pattern.lastIndex;
    return match;
  };
  while (at < text.length) {
    const start = at;
    if (text.startsWith(PASTE_START, at)) {
      const end = text.indexOf(PASTE_END, at);
      if (end < 0) break;
      const pasted = text.slice(at + PASTE_START.length, end);
      inputs.push({ type: "paste", text: pasted.replace(/\r\n?/g, "\n") });
      at = end + PASTE_END.length;
      continue;
    }
    if (!final && take(UNFINISHED)) return { inputs, rest: text.slice(start) };
    let match: RegExpExecArray | null;
    if ((match = take(OLD_MOUSE)))
      inputs.push(...mouse(match.slice(1).map((byte) => byte.charCodeAt(0) - 32)));
    else if ((match = take(SEQUENCE))) inputs.push(...sequence(match[1] ?? "", match[2] ?? ""));
    else if ((match = take(ANSWER))) inputs.push(...answer(match[1] ?? ""));
    else {
      // Only the keys that we bind with Alt: any other was typed quickly after Escape.
      const alt = text[at] === ESC && "bf\r\x7f".includes(text[at + 1] ?? ESC);
      const character = String.fromCodePoint(text.codePointAt(alt ? ++at : at) ?? 0);
      inputs.push({ type: "key", key: (alt ? "alt-" : "") + keyName(character) });
      at += character.length;
    }
  }
  return { inputs, rest: text.slice(at) };
}

/** Whether the key is a character to type, and not a name. */
export function isCharacter(key: string): boolean {
  return key === String.fromCodePoint(key.codePointAt(0) ?? 0);
}

function keyName(character: string): string {
  const code = character.charCodeAt(0);
  return CONTROLS[character] ?? (code < 32 ? `ctrl-${String.fromCharCode(code + 96)}` : character);
}

function sequence(parameters: string, last: string): Input[] {
  const numbers = parameters.replace("<", "").split(";").map(Number);
  if (parameters.startsWith("<")) return last === "M" ? mouse(numbers) : [];
  const [code = 0, modifiers = 1] = numbers;
  const name = last === "u" && code === 13 ? "enter" : NAMED[last === "~" ? code : last];
  const held = (modifiers - 1) & 4 ? "ctrl-" : (modifiers - 1) & 2 ? "alt-" : "";
  return name ? [{ type: "key", key: held + name }] : [];
}

/** By the button's code, without the bits for Shift, Alt and Ctrl. */
const BUTTONS: Record<number, MouseAction> = {
  0: "press",
  32: "drag",
  64: "wheel-up",
  65: "wheel-down",
};

function mouse([button = -1, column = 1, line = 1]: number[]): Input[] {
  const action = BUTTONS[button & ~0b11100];
  return action ? [{ type: "mouse", action, x: column - 1, y: line - 1 }] : [];
}

function answer(text: string): Input[] {
  const channels = /^11;rgba?:(\w+)\/(\w+)\/(\w+)/.exec(text)?.slice(1);
  if (!channels) return [];
  const [red = 0, green = 0, blue = 0] = channels.map(
    (hex) => parseInt(hex, 16) / (16 ** hex.length - 1),
  );
  return [{ type: "background", dark: 0.3 * red + 0.59 * green + 0.11 * blue < 0.5 }];
}

import { once } from "../../../core/memoize.ts";
import { safeLine, width } from "../../terminal/text.ts";
import { isCharacter } from "../io/input.ts";

/** Text being typed. `caret` is an index into it, between two characters as a reader sees them. */
export interface TextBox {
  text: string;
  caret: number;
}

/** One line of the box on the screen, with the index in the text at which it starts. */
interface BoxLine {
  start: number;
  text: string;
}

const segmenter = once(() => new Intl.Segmenter());
/** Segmenting takes time by the square of the length, and no character is longer than this. */
const REACH = 64;

export function textBox(text = "", caret = text.length): TextBox {
  return { text, caret };
}

export function insert({ text, caret }: TextBox, typed: string): TextBox {
  return { text: text.slice(0, caret) + typed + text.slice(caret), caret: caret + typed.length };
}

function nextCharacter({ text, caret }: TextBox): number {
  if (/^[\t\n -~]{2}/.test(text.slice(caret, caret + 2))) return caret + 1;
  const ahead = segmenter().segment(text.slice(caret, caret + REACH));
  return caret + (ahead.containing(0)?.segment.length ?? 0);
}

function previousCharacter({ text, caret }: TextBox): number {
  const behind = text.slice(Math.max(0, caret - REACH), caret);
  const last = segmenter()
    .segment(behind)
    .containing(behind.length - 1);
  return caret - (last?.segment.length ?? 0);
}

function lineStart({ text, caret }: TextBox): number {
  return caret === 0 ? 0 : text.lastIndexOf("\n", caret - 1) + 1;
}

function lineEnd({ text, caret }: TextBox): number {
  const end = text.indexOf("\n", caret);
  return end < 0 ? text.length : end;
}

function previousWord({ text, caret }: TextBox): number {
  let at = text.slice(0, caret).trimEnd().length;
  while (/\S/.test(text.charAt(at - 1))) at--;
  return at;
}

function nextWord({ text, caret }: TextBox): number {
  return caret + (/^\s*\S*/.exec(text.slice(caret))?.[0].length ?? 0);
}

type Motion = (box: TextBox, columns: number) => number;

const MOVES: Record<string, Motion> = {
  left: previousCharacter,
  "ctrl-b": previousCharacter,
  right: nextCharacter,
  "ctrl-f": nextCharacter,
  up: (box, columns) => lineAway(box, columns, -1),
  down: (box, columns) => lineAway(box, columns, 1),
  home: lineStart,
  "ctrl-a": lineStart,
  end: lineEnd,
  "ctrl-e": lineEnd,
  "alt-b": previousWord,
  "alt-left": previousWord,
  "ctrl-left": previousWord,
  "alt-f": nextWord,
  "alt-right": nextWord,
  "ctrl-right": nextWord,
};

const DELETIONS: Record<string, Motion> = {
  backspace: previousCharacter,
  delete: nextCharacter,
  "ctrl-d": nextCharacter,
  "ctrl-w": previousWord,
  "alt-backspace": previousWord,
  "ctrl-u": lineStart,
  "ctrl-k": (box) => Math.max(lineEnd(box), nextCharacter(box)),
};

/** The keys of a shell's line, over several lines. Any other key changes nothing. */
export function editBox(box: TextBox, key: string, columns: number): TextBox {
  if (isCharacter(key)) return insert(box, key);
  if (key === "enter" || key === "tab") return insert(box, key === "tab" ? "\t" : "\n");
  const moved = MOVES[key]?.(box, columns);
  if (moved !== undefined) return { text: box.text, caret: moved };
  const other = DELETIONS[key]?.(box, columns) ?? box.caret;
  const [from, to] = [Math.min(other, box.caret), Math.max(other, box.caret)];
  return { text: box.text.slice(0, from) + box.text.slice(to), caret: from };
}

/** The text broken at spaces to fit `columns`, safe to print, and the caret's place in it. */
export function layOutBox(box: TextBox, columns: number) {
  const lines = breakLines(box.text, columns);
  const y = lines.findLastIndex(({ start }) => start <= box.caret);
  const x = width(safeLine(box.text.slice(lines[y]?.start, box.caret)));
  return { lines, caret: { x, y } };
}

/** A key changes one paragraph, and a long paste should not slow each key after it. */
let lastBroken = new Map<string, BoxLine[]>();

function breakLines(text: string, columns: number): BoxLine[] {
  const broken = new Map<string, BoxLine[]>();
  let offset = 0;
  const lines = text.split("\n").flatMap((paragraph) => {
    const [key, first] = [`${columns} ${paragraph}`, offset];
    const own = broken.get(key) ?? lastBroken.get(key) ?? breakParagraph(paragraph, columns);
    broken.set(key, own);
    offset += paragraph.length + 1;
    return own.map((line) => ({ ...line, start: first + line.start }));
  });
  lastBroken = broken;
  return lines;
}

function breakParagraph(paragraph: string, columns: number): BoxLine[] {
  const lines: BoxLine[] = [];
  let start = 0;
  do {
    const rest = paragraph.slice(start);
    const most = fitting(rest, columns);
    const length = most === rest.length ? most : rest.lastIndexOf(" ", most - 1) + 1 || most;
    lines.push({ start, text: safeLine(rest.slice(0, length)) });
    start += length;
  } while (start < paragraph.length);
  return lines;
}

/** How much of the text's start fits: one character at least. */
function fitting(text: string, columns: number): number {
  if (/^[ -~]*$/.test(text.slice(0, columns + 1)))
    return Math.min(text.length, Math.max(1, columns));
  let [caret, used] = [0, 0];
  while (caret < text.length) {
    const next = nextCharacter({ text, caret });
    const character = text.slice(caret, next);
    used =
      character === "\t" ? width(safeLine(text.slice(0, next))) : used + width(safeLine(character));
    if (used > columns) return caret || next;
    caret = next;
  }
  return caret;
}

function lineAway(box: TextBox, columns: number, by: number): number {
  const { lines, caret } = layOutBox(box, columns);
  const [line, following] = [lines[caret.y + by], lines[caret.y + by + 1]];
  if (!line) return by < 0 ? 0 : box.text.length;
  const end = following ? previousCharacter({ ...box, caret: following.start }) : box.text.length;
  return line.start + (caret.x === 0 ? 0 : fitting(box.text.slice(line.start, end), caret.x));
}

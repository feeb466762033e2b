// The structure of a text, read off its indentation and brackets, which mean the same in every language.
import { type Line, perLine, perText, saysSomething, stretches, type Text } from "./text.ts";

/** The columns of a tab. It only matters where tabs and spaces are mixed, and four is the usual width there. */
const TAB = "    ";
/** The most lines of a wrapped statement. Formatters seldom make more; a longer one is a list of entries. */
const MOST_WRAPPED = 12;
/** The longest line that can be part of a wrapped statement. A longer one was not written to a margin. */
const MOST_WIDTH = 400;

/** A line that starts with a closing bracket or tag. */
const CLOSES = /^(?:[)\]}]|<\/)/;
/** A line of one short word, which after an indented body ends it: `end`, `fi`, `done`. */
const END_WORD = /^[a-z]{2,8}$/;
const OPENS = /[([{:>]$/;
const STRING = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'/g;
const BREAKS_AFTER = /(?:[,=+&|?.\\]|\s[-*/])\s*$/;
const BREAKS_BEFORE = /^\s*(?:\.\w|&&|\|\||[+?:]\s)/;

interface Outline {
  /** The lines that say something. */
  said: Line[];
  /** By line, how many of those stand above it. */
  ranks: Int32Array;
  /** By line, the nearest line above that is indented less, or whose block it closes. */
  parents: (Line | undefined)[];
  /** By head of a block, the line that closes it. */
  closers: Map<Line, Line>;
}

const outlineOf = perText(readOutline);

function readOutline({ lines }: Text): Outline {
  const ranks = new Int32Array(lines.length);
  const outline: Outline = { said: [], ranks, parents: [], closers: new Map() };
  const open: { head: Line; indent: number }[] = [];
  for (const line of lines) {
    ranks[line.at] = outline.said.length;
    const indent = indentOf(line);
    const depth = open.length;
    if (indent < 0) {
      outline.parents.push(undefined);
      continue;
    }
    while ((open.at(-1)?.indent ?? -1) > indent) open.pop();
    const level = open.at(-1)?.indent === indent ? open.at(-1)?.head : undefined;
    const closes =
      level && (CLOSES.test(line.key) || (open.length < depth && END_WORD.test(line.key)));
    // A `{` or `) {` on a line of its own leaves the head above it open.
    if (level && (saysSomething(line) || !OPENS.test(line.key))) open.pop();
    outline.parents.push(closes ? level : open.at(-1)?.head);
    if (closes) outline.closers.set(level, line);
    if (!saysSomething(line)) continue;
    outline.said.push(line);
    open.push({ head: line, indent });
  }
  return outline;
}

/** The column at which a line's text starts, or -1 for a blank line. */
export function indentOf({ text }: Line): number {
  const at = text.search(/\S/);
  return at > 0 && text.includes("\t") ? text.slice(0, at).replaceAll("\t", TAB).length : at;
}

/** The line that encloses this one: the head of its block, or of the block that it closes. */
export function parentOf(line: Line): Line | undefined {
  return outlineOf(line.file).parents[line.at];
}

/** The lines that enclose this one, the nearest first, and `most` of them at most. */
export function ancestorsOf(line: Line, most: number): Line[] {
  const parent = most > 0 && parentOf(line);
  return parent ? [parent, ...ancestorsOf(parent, most - 1)] : [];
}

/** Whether two lines are enclosed by lines of the same text, at every level. */
export function haveSameHeads(a: Line, b: Line): boolean {
  let [left, right] = [parentOf(a), parentOf(b)];
  while (left && right && left.key === right.key) [left, right] = [parentOf(left), parentOf(right)];
  return !left && !right;
}

/** The `}`, `} else {` or `end` that closes the block under `head`. */
export function closerOf(head: Line): Line | undefined {
  return outlineOf(head.file).closers.get(head);
}

/** The head of the block that `line` closes, if it closes one. */
export function openerOf(line: Line): Line | undefined {
  const parent = parentOf(line);
  return parent && closerOf(parent) === line ? parent : undefined;
}

/** The first lines that say something in the block under `head`, `most` of them at most. */
export function bodyOf(head: Line, most: number): Line[] {
  const [body, indent] = [[] as Line[], indentOf(head)];
  for (let line = neighbour(head, 1); line && body.length < most; line = neighbour(line, 1)) {
    if (indentOf(line) <= indent) break;
    body.push(line);
  }
  return body;
}

/** The line that says something `steps` such lines below this one, or above it if `steps` is negative. */
export function neighbour(line: Line, steps: number): Line | undefined {
  const { said, ranks } = outlineOf(line.file);
  const rank = ranks[line.at] ?? 0;
  return said[rank + steps - Number(steps > 0 && !saysSomething(line))];
}

/** The lines that say something, split wherever another such line comes between. */
export function passagesIn(lines: readonly Line[]): Line[][] {
  return stretches(lines.filter(saysSomething), (above, line) => neighbour(above, 1) === line);
}

/** How many lines that say something lie from `from` down to `to`. NaN if they are in different files. */
export function stepsBetween(from: Line, to: Line): number {
  const { ranks } = outlineOf(from.file);
  return from.file === to.file ? (ranks[to.at] ?? 0) - (ranks[from.at] ?? 0) : NaN;
}

/** The lines of the statement that `line` is part of: itself alone, unless that is wrapped. */
export const statementOf: (line: Line) => readonly Line[] = perLine((line) => {
  const parent = parentOf(line);
  const outer = parent && line.at - parent.at < MOST_WRAPPED ? statementOf(parent) : [];
  return outer.includes(line) ? outer : statementFrom(line);
});

/** A statement goes on while a bracket is open or an operator stands at the break, up to a `{`. */
function statementFrom(first: Line): Line[] {
  const lines = [first];
  for (let [line, depth] = [first, 0]; line.text.length <= MOST_WIDTH;) {
    const code = line.text.replace(STRING, "S");
    depth += code.split(/[([]/).length - code.split(/[)\]]/).length;
    const next = line.file.lines[line.at + 1];
    if (!next || line.key.endsWith("{")) return lines;
    const deeper = indentOf(next) - indentOf(first);
    const goesOn =
      depth > 0
        ? deeper > 0 || (deeper === 0 && CLOSES.test(next.key))
        : deeper > 0 && (BREAKS_AFTER.test(code) || BREAKS_BEFORE.test(next.text));
    if (!goesOn) return lines;
    if (lines.push((line = next)) > MOST_WRAPPED) break;
  }
  return [first];
}

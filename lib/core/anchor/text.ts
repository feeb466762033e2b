import { groupBy } from "../collections.ts";
import { once } from "../memoize.ts";

/** One line, in the forms that the steps compare. */
export class Line {
  readonly file: Text;
  /** Its index in `file.lines`. */
  readonly at: number;
  readonly text: string;
  /** See `keyOf`. */
  readonly key: string;
  readonly hasLetters: boolean;
  /** What `perLine` has computed for it. */
  known: unknown[] | undefined;
  #letters: string | undefined;

  /** @param same a line with the same text, whose forms need not be worked out again */
  constructor(file: Text, at: number, text: string, same?: Line) {
    this.file = file;
    this.at = at;
    this.text = text;
    this.key = same?.key ?? keyOf(text);
    this.hasLetters = same?.hasLetters ?? hasLetters(this.key);
  }

  /** Its letters and digits. Their number is how much the line says. Only changed lines are asked for them. */
  get letters(): string {
    return (this.#letters ??= lettersOf(this.key));
  }
}

/** The line without what formatters change: white space, commas, semicolons and the kind of quote. */
export function keyOf(text: string): string {
  return text.replace(/[\s,;"'`]+/g, "");
}

export function lettersOf(text: string): string {
  // Unicode classes are several times slower, and most code is ASCII.
  const others = /[^\t -~]/.test(text) ? /[^\p{L}\p{N}]+/gu : /[^a-zA-Z0-9]+/g;
  return text.replace(others, "").toLowerCase();
}

export function hasLetters(text: string): boolean {
  return /[a-zA-Z0-9]/.test(text) || /[\p{L}\p{N}]/u.test(text);
}

export function keysOf(lines: readonly Line[]): string[] {
  return lines.map(({ key }) => key);
}

/**
 * Whether a line has letters or digits. Blank lines and bare brackets are alike everywhere, so they are no
 * evidence.
 */
export function saysSomething(line: Line): boolean {
  return line.hasLetters;
}

/** Consecutive lines of one file. */
export class Text {
  readonly path: string;
  /** The number of the first line. */
  readonly start: number;
  readonly lines: readonly Line[];
  /** What `perText` has computed for it. */
  known: unknown[] | undefined;
  readonly #byKey = once(() => groupBy(this.lines, ({ key }) => key));

  /** @param earlier another version, which saves work for as long as the two go on alike */
  constructor(path: string, lines: readonly string[], start = 1, earlier?: Text) {
    this.path = path;
    this.start = start;
    let next = 0;
    this.lines = lines.map((text, at) => {
      const same = earlier?.lines[next++];
      if (same?.text === text) return new Line(this, at, text, same);
      const line = new Line(this, at, text);
      const [again, twin] = earlier?.withKey(line.key) ?? [];
      if (again && !twin) next = again.at + 1;
      return line;
    });
  }

  withKey(key: string): readonly Line[] {
    return this.#byKey().get(key) ?? [];
  }
}

/** The lines that follow `line` (1) or precede it (-1), nearest first, for as long as they pass. */
export function beside(
  line: Line,
  step: 1 | -1,
  passes: (line: Line) => boolean,
  most = Infinity,
): Line[] {
  const found: Line[] = [];
  for (let at = line.at + step; found.length < most; at += step) {
    const next = line.file.lines[at];
    if (!next || !passes(next)) break;
    found.push(next);
  }
  return found;
}

/** Splits a list wherever an item does not carry on from the one before. */
export function stretches<Item>(
  items: Iterable<Item>,
  carriesOn: (previous: Item, item: Item) => boolean,
): [Item, ...Item[]][] {
  const all: [Item, ...Item[]][] = [];
  for (const item of items) {
    const current = all.at(-1);
    if (current && carriesOn(lastOf(current), item)) current.push(item);
    else all.push([item]);
  }
  return all;
}

export function lastOf<Item>(items: readonly [Item, ...Item[]]): Item {
  return items.at(-1) ?? items[0];
}

export function adjacent(previous: Line, line: Line): boolean {
  return previous.file === line.file && previous.at + 1 === line.at;
}

export function sumOf<Item>(items: Iterable<Item>, amount: (item: Item) => number): number {
  let total = 0;
  for (const item of items) total += amount(item);
  return total;
}

let slots = 0;

/** Computes once for each line or text, and keeps the result on it, which is quicker than a WeakMap. */
function keptOn<Owner extends Line | Text>() {
  return <Value>(compute: (owner: Owner) => Value) => {
    const slot = slots++;
    return (owner: Owner) => ((owner.known ??= [])[slot] ??= compute(owner)) as Value;
  };
}

export const perLine = keptOn<Line>();
export const perText = keptOn<Text>();

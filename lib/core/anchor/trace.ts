import { type Line, saysSomething, type Text } from "./text.ts";

/** The new lines that one old line became: several, if it was wrapped. */
export interface Span {
  first: Line;
  last: Line;
}

export interface Link extends Span {
  /** `diff`: untouched and in place. `text`: the same words. `similarity`: edited. */
  method: "diff" | "text" | "similarity";
  score: number;
}

/** Old lines, and the new lines that stand in their place. */
export interface Hunk {
  old: readonly Line[];
  new: readonly Line[];
}

/** What became of each line of an old text. The steps fill it in, strongest evidence first. */
export class Trace {
  readonly old: Text;
  readonly links = new Map<Line, Link>();
  /** For an old line with several equally good places, all of them. */
  readonly ties = new Map<Line, Span[]>();
  /** For each new line that is spoken for, an old line that it continues. */
  readonly owners = new Map<Line, Line>();
  /** New lines that are still to be had. A line that continues other code is a twin, and never here. */
  readonly free = new Set<Line>();
  /** For an old line, the places that have its very words but could not be linked by those alone. */
  readonly copies = new Map<Line, Span[]>();
  /** For the first line of each such place, the old lines that it is a copy of. */
  readonly copyOf = new Map<Line, Line[]>();
  /** For each old line in a hunk of the diff, that hunk's new lines. */
  readonly homes = new Map<Line, readonly Line[]>();
  /** Whether `old` is its whole file, and not only some quoted lines. */
  readonly isWhole: boolean;
  readonly #repeated: ReadonlySet<number>;

  /** @param repeated if `old` is only a part of its file, the lines with a twin in the rest */
  constructor(old: Text, repeated?: readonly number[]) {
    this.old = old;
    this.isWhole = !repeated;
    this.#repeated = new Set(repeated);
  }

  readonly isLost = (line: Line): boolean => !this.links.has(line);
  /** Whether an old line may still be linked. One that the diff paired in doubt has no hunk, and may not. */
  readonly isOpen = (line: Line): boolean =>
    this.isLost(line) && (this.homes.size === 0 || this.homes.has(line));
  readonly isFree = (line: Line): boolean => this.free.has(line);

  /** The old lines that say something and may still be linked. */
  openLines(): Line[] {
    return this.changedLines().filter((line) => saysSomething(line) && this.isLost(line));
  }

  /** The old lines that the diff left over, or all of them where there is none. */
  changedLines(): readonly Line[] {
    return this.homes.size > 0 ? [...this.homes.keys()] : this.old.lines;
  }

  /** Whether an old line had no twin in its file. */
  isDistinct(line: Line): boolean {
    return this.old.withKey(line.key).length === 1 && !this.#repeated.has(line.at);
  }

  /** Whether `line` stands where `old` did. */
  isHome(old: Line, line: Line): boolean {
    const home = this.homes.get(old);
    if (!home) return this.links.get(old)?.method === "diff";
    return home[line.at - (home[0]?.at ?? 0)] === line;
  }

  /** Whether old lines all stand unchanged and in a row. That counts for more than any reading of their indentation. */
  isVerbatim({ first, last }: Span): boolean {
    const start = this.links.get(first)?.first;
    const isInRow = (line: Line) => {
      const now = this.links.get(line)?.first;
      return now?.key === line.key && now === start?.file.lines[start.at + line.at - first.at];
    };
    return isInRow(last) && linesIn({ first, last }).every(isInRow);
  }

  offer(lines: Iterable<Line>): void {
    for (const line of lines) this.free.add(line);
  }

  addCopy(old: Line, span: Span): void {
    this.copies.set(old, [...(this.copies.get(old) ?? []), span]);
    if (!this.copyOf.get(span.first)?.push(old)) this.copyOf.set(span.first, [old]);
  }

  unlink(old: Line): void {
    const link = this.links.get(old);
    this.links.delete(old);
    for (const line of link ? linesIn(link) : []) {
      if (this.owners.get(line) !== old) continue;
      this.owners.delete(line);
      this.free.add(line);
    }
  }

  /** Links a line that the diff found in place. There are very many, and none was spoken for. */
  keep(old: Line, line: Line): void {
    this.links.set(old, { first: line, last: line, method: "diff", score: 1 });
    this.owners.set(line, old);
  }

  link(old: Line, { first, last }: Span, method: Link["method"], score = 1): void {
    this.unlink(old);
    this.links.set(old, { first, last, method, score });
    this.ties.delete(old);
    for (const line of linesIn({ first, last })) {
      this.free.delete(line);
      this.owners.set(line, old);
    }
  }
}

export function spanOf(line: Line): Span {
  return { first: line, last: line };
}

export function linesIn({ first, last }: Span): readonly Line[] {
  return first.file.lines.slice(first.at, last.at + 1);
}

export function textOf(span: Span): string {
  return linesIn(span)
    .map(({ text }) => text)
    .join("\n");
}

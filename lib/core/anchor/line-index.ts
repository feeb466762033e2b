import { hasLetters } from "./text.ts";

/** The least length of a line that is indexed alone. A shorter one says nothing of where code went. */
const LEAST_LENGTH = 6;
/** How many lines are indexed together from a short one on. Four numbers or flags in a row are telling. */
const MOST_JOINED = 4;
/** The most files that are listed for a line. One that more have is boilerplate, and these are enough to show it. */
const MOST_FILES = 8;
/** The least length of the shape of two lines. Shorter ones, such as two plain calls, are in every file. */
const LEAST_SHAPE = 12;

/** Which files have which lines, each line given by its key. */
export class LineIndex<File> {
  readonly #holders = new Map<string, File[]>();

  constructor(files: readonly File[], keysIn: (file: File) => string[]) {
    for (const file of files) {
      for (const entry of entries(keysIn(file))) {
        const known = this.#holders.get(entry);
        if (!known) this.#holders.set(entry, [file]);
        else if (known.length < MOST_FILES && known.at(-1) !== file) known.push(file);
      }
    }
  }

  /** Up to `most` files that have any of these lines, those with the longest and rarest first. */
  holding(keys: readonly string[], most: number): File[] {
    const scores = new Map<File, number>();
    for (const entry of new Set(entries(keys))) {
      const files = this.#holders.get(entry) ?? [];
      for (const file of files)
        scores.set(file, (scores.get(file) ?? 0) + entry.length / files.length);
    }
    return [...scores]
      .sort(([, a], [, b]) => b - a)
      .slice(0, most)
      .map(([file]) => file);
  }
}

function entries(keys: readonly string[]): string[] {
  const said = keys.filter((key) => key.length >= LEAST_LENGTH || hasLetters(key));
  return said.map((key, at) =>
    key.length >= LEAST_LENGTH ? key : said.slice(at, at + MOST_JOINED).join("\n"),
  );
}

/** What is left of each two lines in a row without their words, which a rename leaves as it was. */
export function shapesOf(keys: readonly string[]): string[] {
  const shapes = keys.filter(hasLetters).map((key) => key.replace(/[\p{L}_][\p{L}\p{N}_]*/gu, "a"));
  return shapes
    .slice(1)
    .map((shape, at) => `${shapes[at]}\n${shape}`)
    .filter(({ length }) => length >= LEAST_SHAPE);
}

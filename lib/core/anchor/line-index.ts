import { hasLetters } from "./text.ts";

/** A shorter line says nothing of where code went, and is indexed together with those after it. */
const LEAST_LENGTH = 6;
const MOST_JOINED = 4;
/** A line that many files have is boilerplate. A few of them are enough to show that. */
const MOST_FILES = 8;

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

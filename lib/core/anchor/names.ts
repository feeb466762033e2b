// The names in a line, and what is left of the line without them.
import { keyOf, type Line, perLine } from "./text.ts";

/** The most characters of a line that are read for names. Longer lines are alike enough after any rename. */
const MOST_LENGTH = 300;

const NAME = /[\p{L}_$][\p{L}\p{N}_$]*/gu;
/** A name, or a string, whose words are no names. */
const NAME_OR_STRING = /"[^"]*"|'[^']*'|[\p{L}_$][\p{L}\p{N}_$]*/gu;

interface Names {
  /** In order, with repeats. */
  list: string[];
  /** The line with a mark in place of each. Strings and numbers stay, as a rename leaves them alone. */
  frame: string;
}

export const namesOf = perLine(({ text }): Names => {
  const list: string[] = [];
  const masked = text
    .slice(0, MOST_LENGTH)
    .replace(NAME_OR_STRING, (word) => (/^["']/.test(word) ? word : (list.push(word), "\0")));
  return { list, frame: keyOf(masked) + text.slice(MOST_LENGTH) };
});

/** All the words of a line, those in its strings too. */
export const wordsOf = perLine(
  ({ text }): string[] => text.slice(0, MOST_LENGTH).match(NAME) ?? [],
);

/** The names that differ between two lines with the same frame, each with what it became. Else null. */
export function renamesBetween(old: Line, line: Line): Map<string, string> | null {
  const [before, after] = [namesOf(old), namesOf(line)];
  if (before.frame !== after.frame) return null;
  const renames = new Map<string, string>();
  before.list.forEach((name, at) => {
    if (name !== after.list[at]) renames.set(name, after.list[at] ?? "");
  });
  return renames;
}

export function withRenames(text: string, renames: ReadonlyMap<string, string>): string {
  return text.replace(NAME, (name) => renames.get(name) ?? name);
}

/** Whether `line` has every word of `old`, so that only numbers and signs changed, or words were added. */
export function keepsNames(old: Line, line: Line): boolean {
  const [before, after] = [wordsOf(old), wordsOf(line)];
  return before.length > 0 && before.every((word) => after.includes(word));
}

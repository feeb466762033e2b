// Lists of like lines: imports, dependencies, rows of a table, tests. Any two entries of a list are
// alike, so likeness alone cannot tell an edited entry from one that went and another that came.
import { neighbour, parentOf } from "../outline.ts";
import { keptShare, similarity } from "../similarity.ts";
import { type Line, perLine } from "../text.ts";

/** How many lines away another entry is sought: past the body of a test of ordinary length. */
const REACH = 16;
/** The similarity at which a changed key is the same one, reworded. Two names with one part in common have about half. */
const REWORDED = 0.6;
/** The longest line that is read as an entry. In a longer one, the likeness is more than a pattern. */
const MOST_LENGTH = 300;

/** A string, or anything between blanks and separators: a name, a path, a version. */
const FIELD = /"[^"]*"|'[^']*'|`[^`]*`|[^\s,;:=()[\]{}<>"'`]+/g;

/** The fields of a line, and the pattern of separators around them. */
const fieldsOf = perLine(({ text }) => {
  const values: string[] = [];
  const pattern = text.slice(0, MOST_LENGTH).replace(FIELD, (value) => (values.push(value), "\0"));
  return { pattern: pattern.replace(/[\s,]+/g, ""), values };
});

/** The lines near `line` that stand at its level: in its block, or in a block beside that. */
export function relativesOf(line: Line): Line[] {
  const grandparent = (it: Line) => {
    const parent = parentOf(it);
    return parent ? (parentOf(parent) ?? null) : undefined;
  };
  return Array.from({ length: 2 * REACH + 1 }, (_, at) => neighbour(line, at - REACH)).filter(
    (it): it is Line => !!it && it.key !== line.key && grandparent(it) === grandparent(line),
  );
}

/**
 * Whether two lines are different entries of one list: they follow the pattern of a line beside them, and
 * differ in the first field that tells its entries apart, and in at least half of all such fields.
 */
export function areOtherEntries(old: Line, line: Line): boolean {
  const [before, after] = [fieldsOf(old), fieldsOf(line)];
  if (before.pattern !== after.pattern) return false;
  const entries = relativesOf(old)
    .filter((it) => parentOf(it) === parentOf(old))
    .map(fieldsOf)
    .filter(({ pattern }) => pattern === before.pattern);
  const telling = before.values
    .map((was, at) => ({ was, is: after.values[at] ?? "", at }))
    .filter(({ was, at }) => entries.some(({ values }) => values[at] !== was));
  const changed = telling.filter(({ was, is }) => was !== is);
  const [key, value] = telling;
  if (!key || changed[0] !== key) return false;
  if (changed.length > 1) {
    const isExtended = changed.every(({ was, is }) => keptShare(was, is) === 1);
    return !isExtended && 2 * changed.length >= telling.length;
  }
  // The same values under another key are a rename, unless they are one number, which many entries share.
  const keepsValues = value && (telling.length > 2 || /\p{L}{2}/u.test(value.was));
  return !keepsValues && similarity(key.was, key.is) < REWORDED;
}

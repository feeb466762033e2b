// Which of one file's suggestions can be applied together, and what they then make of their lines.
import { splitLines, withoutMark } from "../changeset/content.ts";
import type { Replacement } from "../changeset/replace-lines.ts";
import { shortId } from "../text/wording.ts";
import { asSuggestion } from "./suggestion.ts";

export interface Suggested extends Replacement {
  id: string;
  /** For an analyzer's fix: how many characters at each end of its lines it leaves alone. */
  margins?: readonly [number, number] | undefined;
}

export interface Clash {
  id: string;
  /** The suggestion that it overlaps. Null if it would leave a block of Python empty. */
  other: string | null;
  line: number;
}

/** A suggestion as offsets into the file. Only a fix can share its lines, as only its tool says what it needs. */
interface Edit<Item> {
  item: Item;
  from: number;
  to: number;
  text: string;
  isFix: boolean;
}

/**
 * Takes the suggestions in the file's order, as a linter's `--fix` does, and leaves out each that touches one
 * already taken. Fixes on one line become one replacement, and a fix that two findings share is made once.
 */
export function combineSuggestions<Item extends Suggested>(
  path: string,
  stored: readonly string[],
  suggestions: readonly Item[],
): { replacements: (Item & { replaces: string })[]; clashes: Clash[] } {
  const lines = stored.map((line, at) => (at === 0 ? withoutMark(line) : line));
  const file = asText(lines);
  const offsets = [0];
  for (const line of lines) offsets.push((offsets.at(-1) ?? 0) + line.length + 1);
  const bounds = ({ start, end }: Replacement) =>
    [offsets[start - 1] ?? 0, offsets[end] ?? 0] as const;
  const edits = suggestions
    .map((item) => editOf(item, file, ...bounds(item)))
    .sort((a, b) => a.from - b.from || a.to - b.to);

  const taken: Edit<Item>[] = [];
  const clashes: Clash[] = [];
  const deleted = new Set<number>();
  for (const edit of edits) {
    const { id, start, end } = edit.item;
    const last = taken.at(-1);
    if (last?.isFix && edit.isFix && isSameEdit(last, edit)) continue;
    const other = taken.findLast((it) => overlap(it, edit));
    const deletes = edit.isFix && edit.item.text === "" && /\.pyi?$/.test(path);
    if (other || (deletes && emptiesBlock(lines, edit.item, deleted))) {
      clashes.push({
        id,
        other: other?.item.id ?? null,
        line: Math.max(start, other?.item.start ?? 0),
      });
      continue;
    }
    taken.push(edit);
    if (deletes) for (let line = start; line <= end; line++) deleted.add(line);
  }

  const replacements = sharingLines(taken).map(({ item, start, end, members }) => {
    const replaces = stored.slice(start - 1, end).join("\n");
    if (members.length === 1) return { ...item, replaces };
    const [first, last] = bounds({ ...item, start, end });
    let [text, done] = ["", first];
    for (const edit of members.toSorted((a, b) => a.from - b.from))
      [text, done] = [text + file.slice(done, edit.from) + edit.text, edit.to];
    return {
      ...item,
      start,
      end,
      replaces,
      text: asSuggestion(splitLines(text + file.slice(done, last))),
    };
  });
  return { replacements, clashes };
}

export function describeClash(path: string, { id, other, line }: Clash): string {
  return other === null
    ? `suggestion ${shortId(id)} would leave the block at ${path}:${line} empty`
    : `suggestions ${shortId(other)} and ${shortId(id)} overlap at ${path}:${line}`;
}

function asText(lines: readonly string[]): string {
  return lines.map((line) => `${line}\n`).join("");
}

function editOf<Item extends Suggested>(
  item: Item,
  file: string,
  from: number,
  to: number,
): Edit<Item> {
  const text = asText(splitLines(item.text));
  const [head, tail] = item.margins ?? [-1, -1];
  // Someone may have rewritten the fix since.
  const isFix =
    Math.min(head, tail) >= 0 &&
    head + tail <= Math.min(text.length, to - from) &&
    text.startsWith(file.slice(from, from + head)) &&
    text.endsWith(file.slice(to - tail, to));
  if (!isFix) return { item, from, to, text, isFix };
  return {
    item,
    from: from + head,
    to: to - tail,
    text: text.slice(head, text.length - tail),
    isFix,
  };
}

function isSameEdit(a: Edit<unknown>, b: Edit<unknown>): boolean {
  return a.from === b.from && a.to === b.to && a.text === b.text;
}

function overlap(earlier: Edit<Suggested>, later: Edit<Suggested>): boolean {
  if (earlier.item.end < later.item.start || later.item.end < earlier.item.start) return false;
  return !earlier.isFix || !later.isFix || later.from <= earlier.to;
}

/** The edits in groups whose lines overlap. */
function sharingLines<Item extends Suggested>(edits: readonly Edit<Item>[]) {
  const groups: { item: Item; start: number; end: number; members: Edit<Item>[] }[] = [];
  for (const edit of edits.toSorted((a, b) => a.item.start - b.item.start)) {
    const { item } = edit;
    const group = groups.at(-1);
    if (!group || group.end < item.start) groups.push({ ...item, item, members: [edit] });
    else {
      group.end = Math.max(group.end, item.end);
      group.members.push(edit);
    }
  }
  return groups;
}

/**
 * Whether deleting these lines too takes the last statement of a block. Ruff deletes each of several unused
 * imports, but one at a time, and turns the last into `pass`. Its reports do not say so.
 */
function emptiesBlock(
  lines: readonly string[],
  { start, end }: Replacement,
  deleted: Set<number>,
): boolean {
  const isCode = (line: string, at: number) => !deleted.has(at + 1) && !/^\s*(#|$)/.test(line);
  const above = lines.findLast((line, at) => at < start - 1 && isCode(line, at)) ?? "";
  const below = lines.find((line, at) => at >= end && isCode(line, at)) ?? "";
  const depth = (line = "") => line.search(/\S|$/);
  return (
    isCode(lines[start - 1] ?? "", start - 1) &&
    /:\s*(#.*)?$/.test(above) &&
    depth(below) < depth(lines[start - 1])
  );
}

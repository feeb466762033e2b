import { groupBy, unique } from "../../collections.ts";
import { once } from "../../memoize.ts";
import { keyOf, type Line } from "../text.ts";
import { type Hunk, spanOf, type Trace } from "../trace.ts";
import { openLines } from "./edits.ts";

/** One line with another name in it may be other code. The same change in two is a rename. */
const LEAST_USES = 2;
/** Longer lines are similar enough whatever is renamed in them. */
const MOST_LENGTH = 200;
/** Bounds the work, as each line is masked once for each of its names. */
const MOST_LINES = 20_000;

const NAME = /[\p{L}_][\p{L}\p{N}_]*/gu;

/** Step 3: lines that differ only in a name which the file has newly taken up, in the same way in several places. */
export function matchRenames(trace: Trace, hunks: readonly Hunk[]): void {
  const open = hunks.map((hunk) => openLines(trace, hunk));
  if (open.reduce((lines, hunk) => lines + hunk.old.length, 0) > MOST_LINES) return;
  const oldNames = once(
    () =>
      new Set(
        trace.old.lines
          .map(({ text }) => text)
          .join("\n")
          .match(NAME),
      ),
  );
  const uses = open.flatMap((hunk) => {
    if (hunk.old.length === 0 || hunk.new.length === 0 || hunk.new.length > MOST_LINES) return [];
    const after = groupBy(hunk.new.flatMap(masks), ({ mask }) => mask);
    return [...groupBy(hunk.old.flatMap(masks), ({ mask }) => mask)].flatMap(
      ([mask, [old, ...twins]]) => {
        const [now, ...ties] = after.get(mask) ?? [];
        return old && now && twins.length + ties.length === 0 ? { old, now } : [];
      },
    );
  });
  for (const same of groupBy(uses, ({ old, now }) => `${old.name} ${now.name}`).values()) {
    if (same.length < LEAST_USES || oldNames().has(same[0]?.now.name ?? "")) continue;
    for (const { old, now } of same)
      if (trace.isLost(old.line) && trace.isFree(now.line))
        trace.link(old.line, spanOf(now.line), "similarity");
  }
}

/** The line once for each of its names, with that name left out. */
function masks(line: Line): { line: Line; name: string; mask: string }[] {
  const names = line.key.length > MOST_LENGTH ? [] : unique(line.text.match(NAME) ?? []);
  return names.map((name) => ({
    line,
    name,
    mask: keyOf(line.text.replace(NAME, (word) => (word === name ? "\0" : word))),
  }));
}

import { unique } from "../../../core/collections.ts";
import { isLong, rowKey } from "../../model/long-lines.ts";
import type { Expansion, Row } from "../../model/rows.ts";
import { type Display, isFolded, type Section, sectionsOf } from "../../model/sections.ts";
import type { ShownReview } from "../../model/shown-review.ts";
import { treeOf } from "../../model/tree.ts";
import { pageLines } from "../draw/page.ts";
import { seenIn } from "../model/selection.ts";
import { ask, type Position, rowAt, sectionAt, type State } from "../model/state.ts";
import { keepInView, reveal } from "./viewport.ts";

/** How many hidden lines one key shows. */
const EXPANDED_LINES = 20;

/** Shows newer contents, or the same in another way. The cursor stays on its row and its screen line. */
export function rearrange(state: State, shown: ShownReview, change: Partial<Display> = {}): State {
  const display = { ...state.display, ...change };
  const sections = sectionsOf(shown, display);
  const cursor = findAgain(state, state.cursor, sections);
  const mark =
    state.mark === null ? null : findAgain(state, { ...state.cursor, row: state.mark }, sections);
  return keepInView({
    ...state,
    shown,
    display,
    sections,
    tree: treeOf(sections),
    cursor,
    mark: mark?.section === cursor.section ? mark.row : null,
  });
}

/** The nearest row that shows the same thing, else the nearest of all. */
function findAgain(state: State, position: Position, sections: Section[]): Position {
  const [{ kind, path }, was] = [sectionAt(state, position), rowAt(state, position)];
  const holders = [
    sections.findIndex(({ notes }) => was.kind === "thread" && notes.some(isNote(was.note.id))),
    sections.findIndex((it) => it.kind === kind && it.path === path),
  ];
  const section = holders.find((index) => index >= 0);
  if (section === undefined)
    return { section: Math.min(position.section, sections.length - 1), row: 0 };
  let [row, best] = [0, Infinity];
  sections[section]?.rows().forEach((other, index) => {
    const distance = Math.abs(other.at - was.at) + (isSame(was, other) ? 0 : 2 ** 32);
    if (distance < best) [row, best] = [index, distance];
  });
  return { section, row };
}

function isNote(id: string) {
  return (note: { id: string }) => note.id === id;
}

function isSame(a: Row, b: Row): boolean {
  if (a.kind === "thread") return b.kind === "thread" && a.note.id === b.note.id;
  if (a.kind === "gap") return b.kind === "gap" && b.at >= a.at && b.at <= (a.end ?? Infinity);
  if (a.kind !== "code" || b.kind !== "code") return a.kind === b.kind;
  return a.new ? a.new.text === b.new?.text : a.old?.old === b.old?.old;
}

export function setFold(state: State, key: string, folded: boolean): State {
  return rearrange(state, state.shown, { folds: new Map(state.display.folds).set(key, folded) });
}

/** Lets a file or a thread fold by itself again, as it does when it is viewed or settled. */
export function resetFold(state: State, key: string): State {
  const folds = new Map(state.display.folds);
  return folds.delete(key) ? rearrange(state, state.shown, { folds }) : state;
}

/** Shows more of what the cursor is on, or folds it away. */
export function toggle(state: State): State {
  const [row, section] = [rowAt(state), sectionAt(state)];
  if (row.kind === "heading" && section.kind === "file")
    return setFold(state, section.path, !section.folded);
  if (row.kind === "thread")
    return reveal(setFold(state, row.note.id, !isFolded(state.display, row.note)));
  if (row.kind === "code" && [row.old, row.new].some(isLong)) {
    const [turns, key] = [new Map(state.display.turns), rowKey(section.path, row)];
    return reveal(
      rearrange(state, state.shown, { turns: turns.set(key, (turns.get(key) ?? 0) + 1) }),
    );
  }
  if (row.kind !== "gap") return state;
  return expand(state, (length) => {
    const [start, end] = [row.at, row.end ?? length];
    if (end - start < EXPANDED_LINES * 1.5) return [[start, end]];
    const above = start === 1 && end < length ? 0 : EXPANDED_LINES / (end < length ? 2 : 1);
    return [
      [start, start + above - 1],
      [end - (EXPANDED_LINES - above) + 1, end],
    ];
  });
}

/** Shows lines of the cursor's file, which is read first if need be. */
export function expand(state: State, spans: (length: number) => Expansion["spans"]): State {
  const section = sectionAt(state);
  const known = state.display.expansions.get(section.path);
  if (known) return expanded(state, section.path, known.lines, spans(known.lines.length));
  const seen = seenIn(state, section, "new");
  return ask(state, { type: "expand", path: section.path, seen, spans });
}

export function expanded(
  state: State,
  path: string,
  lines: Expansion["lines"],
  spans: Expansion["spans"],
): State {
  const expansions = new Map(state.display.expansions);
  expansions.set(path, { lines, spans: [...(expansions.get(path)?.spans ?? []), ...spans] });
  const folds = new Map(state.display.folds).set(path, false);
  return rearrange(state, state.shown, { expansions, folds });
}

/** The files that have a gap of one line on the screen. Once a file's text is read, the line takes the gap's place. */
export function withLoneGap(state: State): Section[] {
  const positions = pageLines(state).map(({ position }) => position);
  const lone = positions.filter((position) => {
    const row = rowAt(state, position);
    return row.kind === "gap" && row.end === row.at;
  });
  return unique(lone.map((position) => sectionAt(state, position)));
}

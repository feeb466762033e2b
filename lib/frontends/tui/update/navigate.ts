import type { Place } from "../../../core/anchor/anchor.ts";
import { isPending } from "../../../core/review/status.ts";
import type { Row } from "../../model/rows.ts";
import { searchPattern } from "../../model/search.ts";
import type { Section } from "../../model/sections.ts";
import { type Position, say, type State } from "../model/state.ts";
import { setFold } from "./rearrange.ts";
import { jump, jumpToSection } from "./viewport.ts";

type Test = (row: Row, index: number, section: Section) => boolean;

/** The next row that passes, going round the ends. Only sections that are `worth` it are laid out. */
function find(
  { sections, cursor }: State,
  by: 1 | -1,
  passes: Test,
  worth: (section: Section) => boolean = () => true,
): (Position & { wrapped: boolean }) | null {
  for (let turn = 0; turn <= sections.length; turn++) {
    const unwrapped = cursor.section + by * turn;
    const index = (unwrapped + sections.length) % sections.length;
    const section = sections[index] as Section;
    const rows = worth(section) ? section.rows() : [];
    let row = turn === 0 ? cursor.row + by : by > 0 ? 0 : rows.length - 1;
    for (; rows[row]; row += by)
      if (passes(rows[row] as Row, row, section))
        return { section: index, row, wrapped: index !== unwrapped };
  }
  return null;
}

function go(state: State, by: 1 | -1, found: ReturnType<typeof find>, otherwise: string): State {
  if (!found) return say(state, otherwise);
  const moved = jump(state, { section: found.section, row: found.row });
  return found.wrapped ? say(moved, `Went on from the ${by > 0 ? "top" : "bottom"}`) : moved;
}

export function toEnd(state: State): State {
  const section = state.sections.length - 1;
  return jump(state, { section, row: (state.sections[section]?.rows().length ?? 1) - 1 });
}

/** Goes to the next or the previous file. Back goes to the start of this file first. */
export function toFile(state: State, by: 1 | -1): State {
  const { section, row } = state.cursor;
  return jumpToSection(state, by < 0 && row > 0 ? section : section + by);
}

/** Goes to the first changed line of a hunk. */
export function toHunk(state: State, by: 1 | -1): State {
  const starts: Test = (row) => row.kind === "code" && row.startsHunk;
  return go(state, by, find(state, by, starts), "There is no hunk to go to");
}

/** Goes to the next or the previous open thread, and unfolds its file on the way. */
export function toOpenThread(state: State, by: 1 | -1): State {
  const waits: Test = (row, _, { folded }) =>
    folded || (row.kind === "thread" && isPending(row.note));
  const here = state.sections[state.cursor.section];
  const found =
    here?.folded && here.open > 0 && by > 0
      ? { ...state.cursor, wrapped: false }
      : find(state, by, waits, ({ open }) => open > 0);
  const section = found && state.sections[found.section];
  if (!found || !section?.folded) return go(state, by, found, "No thread is open");
  const unfolded = setFold(state, section.path, false);
  const rows = unfolded.sections[found.section]?.rows() ?? [];
  const isWanted = (row: Row) => row.kind === "thread" && isPending(row.note);
  const row = by > 0 ? rows.findIndex(isWanted) : rows.findLastIndex(isWanted);
  return go(unfolded, by, { ...found, row }, "");
}

export function toThread(state: State, id: string): State {
  const index = state.sections.findIndex(({ notes }) => notes.some((note) => note.id === id));
  const section = state.sections[index];
  if (!section) return state;
  const unfolded = section.folded ? setFold(state, section.path, false) : state;
  const rows = unfolded.sections[index]?.rows() ?? [];
  const row = rows.findIndex((it) => it.kind === "thread" && it.note.id === id);
  return jump(unfolded, { section: index, row });
}

/** Goes to the row nearest to a place's last line, or to the top for the whole review. */
export function toPlace(state: State, place: Place | null): State {
  if (!place) return jumpToSection(state, 0);
  const index = state.sections.findIndex(({ path, file }) =>
    [path, file?.oldPath].includes(place.path),
  );
  const section = state.sections[index];
  if (!section || place.end === null) return jumpToSection(state, index);
  const { side, end } = place;
  const unfolded = section.folded ? setFold(state, section.path, false) : state;
  const rows = unfolded.sections[index]?.rows() ?? [];
  const row = rows.findLastIndex(
    (it) =>
      (it.kind === "code"
        ? (it[side]?.[side] ?? Infinity)
        : it.kind === "gap"
          ? it.at
          : Infinity) <= end,
  );
  return jump({ ...unfolded, side }, { section: index, row: Math.max(0, row) });
}

/** Goes to the next file that is still to be read, if there is one. */
export function toUnviewed(state: State): State {
  const unread = ({ file, viewed }: Section) => file !== null && !viewed;
  const after = state.sections.findIndex((it, index) => index > state.cursor.section && unread(it));
  const next = after < 0 ? state.sections.findIndex(unread) : after;
  if (next >= 0) return jumpToSection(state, next);
  return say(state, "Every file is viewed. A gives your verdict.", "good");
}

/** Finds `query` in paths, code and threads. */
export function toMatch(state: State, by: 1 | -1): State {
  const pattern = searchPattern(state.query);
  if (!pattern) return say(state, "Search with / first");
  const matches: Test = (row, _, { path }) => textsOf(row, path).some((it) => pattern.test(it));
  return go(state, by, find(state, by, matches), `Not found: ${state.query}`);
}

function textsOf(row: Row, path: string): string[] {
  switch (row.kind) {
    case "heading":
      return [path];
    case "text":
      return [row.text];
    case "verdict":
      return [row.verdict.body ?? ""];
    case "gap":
      return [];
    case "code":
      return [row.old?.text ?? "", row.new?.text ?? ""];
    case "thread": {
      const { note } = row;
      const said = [note, ...note.replies].flatMap(({ body, author }) => [body, author.name]);
      return [note.id.slice(0, 8), note.suggestion ?? "", ...said];
    }
  }
}

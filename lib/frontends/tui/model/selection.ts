// The selection at the cursor.
import type { Side } from "../../../core/changeset/changeset.ts";
import type { Seen } from "../../../core/review/draft.ts";
import type { Section } from "../../model/sections.ts";
import { seenOf, selectFile, type Selection, selectLines } from "../../model/selection.ts";
import { sectionAt, type State } from "./state.ts";

export function seenIn({ shown }: State, section: Section, side: Side): Seen {
  return seenOf(shown, section, side);
}

/** The first and last row of the selection, or the cursor's. */
export function selectedRows({ cursor: { row }, mark }: State): [number, number] {
  return [Math.min(row, mark ?? row), Math.max(row, mark ?? row)];
}

/** The cursor's file, or outside any the whole review. */
export function wholeFile(state: State): Selection {
  return selectFile(state.shown, sectionAt(state));
}

/** The selected lines, or null if there are none. */
export function selectedLines(state: State): Selection | null {
  const half = state.display.split ? state.side : undefined;
  return selectLines(state.shown, sectionAt(state), selectedRows(state), half);
}

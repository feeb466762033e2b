import type { Place } from "../../../core/anchor/anchor.ts";
import type { Side } from "../../../core/changeset/changeset.ts";
import type { Draft, Seen } from "../../../core/review/draft.ts";
import type { Decision } from "../../../core/review/event.ts";
import type { NoteView } from "../../../core/review/view.ts";
import type { Highlighter } from "../../../formats/text/highlight.ts";
import type { Expansion, Row } from "../../model/rows.ts";
import { type Display, type Section, sectionsOf } from "../../model/sections.ts";
import type { ShownReview } from "../../model/shown-review.ts";
import { type Tree, treeOf } from "../../model/tree.ts";
import type { Look } from "../../terminal/look.ts";
import type { Size } from "../io/terminal.ts";
import type { TextBox } from "./text-box.ts";

export interface Position {
  section: number;
  row: number;
}

export interface Choice {
  key: string;
  label: string;
  /** Shows what it stands for, while it is the chosen one. */
  preview?: (state: State) => State;
  choose: (state: State) => State;
}

export type Mode =
  | { name: "read" | "tree" }
  | { name: "help"; top: number }
  | { name: "search"; box: TextBox }
  | { name: "menu"; title: string; choices: Choice[]; chosen: number }
  /** `initial` is what the box opened with, which is not worth keeping. */
  | { name: "compose"; draft: Draft; caret: number; initial: string | null };
export type ModeOf<Name extends Mode["name"]> = Extract<Mode, { name: Name }>;

/** What a key asks of the world outside. */
export type Request =
  | { type: "quit"; status: number }
  | { type: "suspend" }
  | { type: "repaint" }
  | { type: "copy" }
  | { type: "editor"; draft: Draft }
  | { type: "load"; since: boolean }
  | { type: "commit"; by: 1 | -1 }
  | { type: "stack"; by: 1 | -1 }
  | { type: "open"; path: string; line: number; text: string }
  | { type: "expand"; path: string; seen: Seen; spans: (length: number) => Expansion["spans"] }
  | { type: "send"; draft: Draft }
  | { type: "decide"; note: string; decision: Decision }
  | { type: "apply"; note: string }
  | { type: "move"; note: string; place: Place; seen: Seen }
  | { type: "viewed"; path: string; seen: Seen; undo: boolean };

export interface Notice {
  tone: "good" | "caution" | "bad";
  text: string;
}

export interface Colours {
  highlight: Highlighter;
  /** The terminal's background, once it is known. Changed lines are then tinted to suit it. */
  theme: "dark" | "light" | null;
}

/** All that the screen shows. Nothing in it is ever changed in place. */
export interface State {
  size: Size;
  look: Look;
  colours: Colours;
  shown: ShownReview;
  display: Display;
  /** These two follow from `shown` and `display`. */
  sections: Section[];
  tree: Tree;
  showTree: boolean;
  treeTop: number;
  cursor: Position;
  /**
   * The line of the page at which the cursor's row starts. The page hangs from the cursor, so it needs
   * no row that is off the screen, and what arrives above the cursor does not move it.
   */
  offset: number;
  /** The cursor's half, side by side. */
  side: Side;
  /** The row of the cursor's section at which a selection began. */
  mark: number | null;
  /** The note that is being given a place. */
  placing: string | null;
  query: string;
  mode: Mode;
  /** Those that are not in the box now. */
  drafts: Draft[];
  notice: Notice | null;
  /** Set by a key, and cleared once it has been carried out. */
  request: Request | null;
}

export const READ: Mode = { name: "read" };

export function initialState(
  given: Pick<State, "size" | "look" | "colours" | "shown" | "drafts">,
  split: boolean,
): State {
  const display: Display = { split, folds: new Map(), expansions: new Map() };
  const sections = sectionsOf(given.shown, display);
  return {
    ...given,
    display,
    sections,
    tree: treeOf(sections),
    showTree: true,
    treeTop: 0,
    cursor: { section: 0, row: 0 },
    offset: 0,
    side: "new",
    mark: null,
    placing: null,
    query: "",
    mode: READ,
    notice: null,
    request: null,
  };
}

export function sectionAt(state: State, { section }: Position = state.cursor): Section {
  return state.sections[section] as Section;
}

export function rowAt(state: State, position = state.cursor): Row {
  return sectionAt(state, position).rows()[position.row] as Row;
}

export function noteAt(state: State): NoteView | null {
  const row = rowAt(state);
  return row.kind === "thread" ? row.note : null;
}

/** The row before or after, or null at an end of the page. */
export function neighbour(state: State, { section, row }: Position, by: 1 | -1): Position | null {
  if (state.sections[section]?.rows()[row + by]) return { section, row: row + by };
  const next = state.sections[section + by];
  return next ? { section: section + by, row: by > 0 ? 0 : next.rows().length - 1 } : null;
}

export function samePosition(a: Position, b: Position): boolean {
  return a.section === b.section && a.row === b.row;
}

export function say(state: State, text: string, tone: Notice["tone"] = "caution"): State {
  return { ...state, notice: { tone, text } };
}

export function ask(state: State, request: Request): State {
  return { ...state, request };
}

export function offer(state: State, title: string, choices: Choice[]): State {
  const opened: State = { ...state, mode: { name: "menu", title, choices, chosen: 0 } };
  return choices[0]?.preview?.(opened) ?? opened;
}

/** Gives the first nine choices the digits as keys. */
export function numbered(choices: Omit<Choice, "key">[]): Choice[] {
  return choices.map((choice, index) => ({ ...choice, key: index < 9 ? `${index + 1}` : "" }));
}

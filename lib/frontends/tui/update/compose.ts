import {
  type Draft,
  EMPTY_DRAFT,
  isNote,
  needsText,
  type Target,
  targetKey,
  targetTitle,
} from "../../../core/review/draft.ts";
import { KINDS, SEVERITIES } from "../../../core/review/event.ts";
import { asSuggestion, joinSuggestion } from "../../../core/review/suggestion.ts";
import type { Selection } from "../../model/selection.ts";
import { firstLine } from "../../terminal/thread.ts";
import { FRAME } from "../draw/card.ts";
import { cardPlace } from "../draw/row.ts";
import { seenIn, selectedLines, selectedRows, wholeFile } from "../model/selection.ts";
import {
  ask,
  type ModeOf,
  numbered,
  offer,
  READ,
  rowAt,
  say,
  sectionAt,
  type State,
} from "../model/state.ts";
import { editBox, insert, type TextBox } from "../model/text-box.ts";
import { toPlace, toThread } from "./navigate.ts";
import { jump } from "./viewport.ts";

type Composing = ModeOf<"compose">;

/** Opens the box under the cursor, with the draft that its target has if there is one. */
export function compose(
  state: State,
  target: Target,
  start: Partial<Draft> = {},
  caret?: number,
): State {
  const kept = state.drafts.find((it) => targetKey(it.target) === targetKey(target));
  const fresh = { ...EMPTY_DRAFT, ...start };
  const draft = { ...(kept ?? fresh), target };
  return {
    ...state,
    drafts: state.drafts.filter((it) => it !== kept),
    mode: {
      name: "compose",
      draft,
      caret: kept ? kept.text.length : (caret ?? draft.text.length),
      initial: kept ? null : draft.text,
    },
  };
}

/** Every draft that would be missed: those put aside, and the one in the box once it is typed in. */
export function unsent({ drafts, mode }: State): Draft[] {
  if (mode.name !== "compose") return drafts;
  const { draft, initial } = mode;
  return draft.text.trim() === "" || draft.text === initial ? drafts : [...drafts, draft];
}

/** Why the selection cannot take a note, if it cannot. */
export function refusal({ shown }: State, { place }: Selection): string | null {
  return shown.since && place?.side === "old" && place.start !== null
    ? "These lines are from an earlier round. L shows the whole change."
    : null;
}

/** Opens the box for a note on the selection, under the last of its lines. */
function noteOn(state: State, selection: Selection, start?: Partial<Draft>, caret?: number): State {
  const refused = refusal(state, selection);
  if (refused) return say(state, refused);
  const { place, seen } = selection;
  const [first, last] = selectedRows(state);
  const below = jump(state, { ...state.cursor, row: last });
  const mark = state.mark !== null && place?.start ? first : null;
  return compose(
    { ...below, mark },
    { type: "note", place, seen, ...inCommit(state) },
    start,
    caret,
  );
}

function inCommit({ shown: { commit } }: State): { commit?: string } {
  return commit ? { commit: commit.id } : {};
}

/** Starts a note on the selected lines, or where there are none on the file or the review. */
export function comment(state: State, start?: Partial<Draft>): State {
  const row = rowAt(state);
  const lines = selectedLines(state);
  if (lines || row.kind !== "thread" || !row.note.anchor?.current?.start)
    return noteOn(state, lines ?? wholeFile(state), start);
  const place = row.note.anchor.current;
  if (row.alone) return noteOn(state, wholeFile(state), start);
  return noteOn(
    state,
    { place, seen: seenIn(state, sectionAt(state), place.side), lines: null },
    start,
  );
}

export function commentOnFile(state: State): State {
  return noteOn(state, wholeFile(state));
}

export function suggest(state: State): State {
  const selection = selectedLines(state);
  if (selection?.place?.side !== "new")
    return say(state, "A suggestion replaces lines of the new side.");
  if (!selection.lines) return say(state, "Show the hidden lines of the selection first.");
  // The empty line above the block is where the note's own text goes.
  const text = `\n\n${joinSuggestion({ body: "", suggestion: asSuggestion(selection.lines) })}`;
  return noteOn(state, selection, { text, kind: "suggestion" }, text.lastIndexOf("\n"));
}

export function offerDrafts(state: State): State {
  if (state.drafts.length === 0) return say(state, "There are no drafts.");
  const choices = state.drafts.map((draft) => ({
    label: `${targetTitle(draft.target)}: ${firstLine(draft.text, 80)}`,
    choose: (now: State) => resume(now, draft),
  }));
  return offer(state, "Drafts", numbered(choices));
}

/** Opens a draft again. If its file has changed since, its line numbers are not trusted. */
function resume(state: State, draft: Draft): State {
  const { target } = draft;
  if (target.type === "verdict") return compose(state, target);
  if (target.type !== "note") return compose(toThread(state, target.note), target);
  const { place, seen } = target;
  const there = toPlace(state, place);
  const now = seenIn(there, sectionAt(there), place?.side ?? "new");
  if (!place?.start || now.fingerprint === seen.fingerprint || (now.blob && now.blob === seen.blob))
    return compose(there, target);
  const others = state.drafts.filter((it) => it !== draft);
  const here = selectedLines(state);
  const taken =
    here &&
    others.some(
      (it) => targetKey(it.target) === targetKey({ type: "note", ...here, ...inCommit(state) }),
    );
  const moved = here && !taken ? noteOn({ ...state, drafts: others }, here, draft) : null;
  if (moved?.mode.name === "compose")
    return say(
      { ...moved, mode: { ...moved.mode, initial: null } },
      "The file has changed, so the draft is now on the cursor's lines.",
    );
  return say(there, "The file has changed since. Go to the draft's lines, then open it again.");
}

export function pasteInBox(state: State, mode: Composing, text: string): State {
  return withBox(state, mode, insert({ text: mode.draft.text, caret: mode.caret }, text));
}

export function withBox(state: State, mode: Composing, { text, caret }: TextBox): State {
  return { ...state, mode: { ...mode, draft: { ...mode.draft, text }, caret } };
}

export function keyInBox(state: State, mode: Composing, key: string): State {
  const { draft } = mode;
  const change = (fields: Partial<Draft>) =>
    isNote(draft.target) ? { ...state, mode: { ...mode, draft: { ...draft, ...fields } } } : state;
  switch (key) {
    case "ctrl-s":
    case "alt-enter":
    case "ctrl-enter":
      if (draft.text.trim() === "" && needsText(draft.target))
        return say(state, "Type something first.");
      return ask(state, { type: "send", draft });
    case "escape": {
      const closed = { ...state, mode: READ, mark: null, drafts: unsent(state) };
      return closed.drafts === state.drafts ? closed : say(closed, "Kept as a draft. D opens it.");
    }
    case "ctrl-x":
      return { ...state, mode: READ, mark: null };
    case "ctrl-g":
      return ask(state, { type: "editor", draft });
    case "ctrl-t":
      return change({ severity: following(SEVERITIES, draft.severity) });
    case "ctrl-o":
      return change({ kind: following(KINDS, draft.kind) });
    default: {
      const columns = cardPlace(state, sectionAt(state)).look.columns - FRAME;
      return withBox(state, mode, editBox({ text: draft.text, caret: mode.caret }, key, columns));
    }
  }
}

function following<Item>(items: readonly Item[], item: Item): Item {
  return items[(items.indexOf(item) + 1) % items.length] as Item;
}

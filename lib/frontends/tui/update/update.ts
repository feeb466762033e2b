import { pageHeight } from "../draw/geometry.ts";
import { drawHelp } from "../draw/help.ts";
import type { Input } from "../io/input.ts";
import { ask, type ModeOf, READ, type State } from "../model/state.ts";
import { editBox, insert } from "../model/text-box.ts";
import { keyInBox, pasteInBox } from "./compose.ts";
import { KEYS } from "./keys.ts";
import { usKey } from "./layouts.ts";
import { onMouse, WHEEL_LINES } from "./mouse.ts";
import { toMatch } from "./navigate.ts";
import { clamp, jumpToSection, keepInView } from "./viewport.ts";

const LINE_KEYS: Record<string, number> = { j: 1, down: 1, k: -1, up: -1 };
const PAGE_KEYS: Record<string, number> = { " ": 1, pagedown: 1, b: -1, pageup: -1 };

/** The state after one key, paste or move of the mouse. */
export function update(state: State, input: Input): State {
  if (input.type === "background")
    return { ...state, colours: { ...state.colours, theme: input.dark ? "dark" : "light" } };
  return settle(state, respond({ ...state, notice: null }, input));
}

/** Keeps the cursor in view after any change, on the page and in the tree. */
export function settle(before: State, after: State): State {
  const height = pageHeight(after);
  const { entries, entryOf } = after.tree;
  const entry = entryOf[after.cursor.section] ?? 0;
  const moved = after.cursor.section !== before.cursor.section || after.size !== before.size;
  const top = moved ? clamp(after.treeTop, entry - height + 2, entry - 1) : after.treeTop;
  return keepInView({ ...after, treeTop: clamp(top, 0, entries.length - height) });
}

function respond(state: State, input: Exclude<Input, { type: "background" }>): State {
  const { mode } = state;
  if (input.type === "mouse") {
    if (mode.name === "read" || mode.name === "tree") return onMouse(state, input);
    const by = input.action === "wheel-down" ? 1 : input.action === "wheel-up" ? -1 : 0;
    return mode.name === "help" ? scrollHelp(state, mode, by * WHEEL_LINES) : state;
  }
  // Anywhere else a paste is dropped, so that its text is never taken for keys.
  if (input.type === "paste") {
    if (mode.name === "compose") return pasteInBox(state, mode, input.text);
    if (mode.name !== "search") return state;
    return { ...state, mode: { ...mode, box: insert(mode.box, input.text.split("\n")[0] ?? "") } };
  }
  const isTyping = mode.name === "compose" || mode.name === "search";
  const key = isTyping ? input.key : usKey(input.key);
  if (key === "ctrl-c") return ask(state, { type: "quit", status: 130 });
  if (key === "ctrl-z") return ask(state, { type: "suspend" });
  if (key === "ctrl-l") return ask(state, { type: "repaint" });
  switch (mode.name) {
    case "compose":
      return keyInBox(state, mode, key);
    case "search":
      return keyInSearch(state, mode, key);
    case "menu":
      return keyInMenu(state, mode, key);
    case "help":
      if (["escape", "q", "?"].includes(key)) return { ...state, mode: READ };
      return scrollHelp(state, mode, LINE_KEYS[key] ?? (PAGE_KEYS[key] ?? 0) * pageHeight(state));
    case "tree":
      return keyInTree(state, key);
    case "read":
      return KEYS.get(key)?.(state) ?? state;
  }
}

function scrollHelp(state: State, mode: ModeOf<"help">, lines: number): State {
  const top = clamp(mode.top + lines, 0, drawHelp(state).length - pageHeight(state));
  return { ...state, mode: { ...mode, top } };
}

/** The page follows the tree's cursor. A key that the tree has no use for goes to the page. */
function keyInTree(state: State, key: string): State {
  if (["tab", "shift-tab", "enter", "escape", "l", "right"].includes(key))
    return { ...state, mode: READ };
  const by = LINE_KEYS[key] ?? (PAGE_KEYS[key] ?? 0) * (pageHeight(state) - 2);
  if (by !== 0)
    return jumpToSection(state, clamp(state.cursor.section + by, 0, state.sections.length - 1));
  return KEYS.get(key)?.(["m", "g", "G"].includes(key) ? state : { ...state, mode: READ }) ?? state;
}

function keyInSearch(state: State, mode: ModeOf<"search">, key: string): State {
  const { text } = mode.box;
  if (key === "escape" || (key === "backspace" && text === "")) return { ...state, mode: READ };
  if (key === "enter") return toMatch({ ...state, mode: READ, query: text || state.query }, 1);
  return { ...state, mode: { ...mode, box: editBox(mode.box, key, state.size.columns) } };
}

function keyInMenu(state: State, menu: ModeOf<"menu">, key: string): State {
  const closed = { ...state, mode: READ };
  const choice = menu.choices.find((it, index) =>
    key === "enter" ? index === menu.chosen : it.key === key,
  );
  if (choice) return choice.choose(closed);
  if (key === "escape" || key === "q") return closed;
  const chosen = clamp(menu.chosen + (LINE_KEYS[key] ?? 0), 0, menu.choices.length - 1);
  const moved = { ...state, mode: { ...menu, chosen } };
  return menu.choices[chosen]?.preview?.(moved) ?? moved;
}

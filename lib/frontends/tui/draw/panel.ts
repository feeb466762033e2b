import { safeLine } from "../../terminal/text.ts";
import type { ModeOf, Notice, State } from "../model/state.ts";
import { flow, shorten } from "./cells.ts";

/** The lines between the page and the footer: a menu, or what there is to tell. */
export function drawPanel(state: State): string[] {
  const { mode, size, look } = state;
  const most = Math.max(1, size.rows >> 1);
  if (mode.name === "menu") return drawMenu(state, mode, most);
  const notice = state.notice ?? standingNotice(state);
  if (!notice) return [];
  const lines = flow(safeLine(notice.text.slice(0, 1000)).split(" "), size.columns - 2, " ");
  return lines.slice(0, most).map((line) => ` ${look.paint[notice.tone](line)}`);
}

function standingNotice({ placing, shown, mode }: State): Notice | null {
  if (placing) return { tone: "caution", text: "Go to the note's new lines, then press p." };
  const how = mode.name === "compose" ? "" : " R reloads it.";
  return shown.outdated ? { tone: "caution", text: `The code has changed.${how}` } : null;
}

function drawMenu({ look: { paint }, size }: State, menu: ModeOf<"menu">, most: number): string[] {
  const first = Math.max(0, menu.chosen - (most - 2));
  const choices = menu.choices.slice(first, first + most - 1).map(({ key, label }, index) => {
    const isChosen = first + index === menu.chosen;
    const text = shorten(safeLine(label), size.columns - 6);
    return `${isChosen ? paint.place("▌") : " "} ${paint.id(key || " ")}  ${isChosen ? paint.strong(text) : text}`;
  });
  const title = `${paint.faint("─")} ${paint.strong(safeLine(menu.title))} `;
  return [
    title + paint.faint("─".repeat(Math.max(0, size.columns - menu.title.length - 3))),
    ...choices,
  ];
}

import { isNote } from "../../../core/review/draft.ts";
import type { State } from "../model/state.ts";
import type { Hint } from "../update/binding.ts";
import { BINDINGS, GROUPS } from "../update/keys.ts";

const BOX: Hint[] = [
  ["^S", "Send; also Alt-Enter"],
  ["^T ^O", "Next severity, next kind"],
  ["^G", "Write in git's editor"],
  ["Esc", "Close, and keep the text as a draft"],
  ["^X", "Close, and drop the text"],
];

export const HELP = [
  ...Object.entries(GROUPS).map(([title, bindings]) => ({
    title,
    keys: bindings.map(({ help }) => help),
  })),
  { title: "In the text box", keys: BOX },
];

/** The keys that apply now, the most useful first, and last the one that must always show. */
export function hintsFor(state: State): Hint[] {
  const { mode } = state;
  const hints = (text: string) =>
    text.split(", ").map((it) => it.split(/ (.*)/).slice(0, 2) as Hint);
  if (mode.name === "help") return hints("j/k scroll, Esc close");
  if (mode.name === "menu") return hints("j/k move, Enter choose, Esc cancel");
  if (mode.name === "tree") return hints("j/k file, Enter read, m viewed, ? help");
  if (mode.name === "compose") {
    const weight = isNote(mode.draft.target) ? "^T severity, ^O kind, " : "";
    return hints(`^S send, ${weight}^G editor, ^X drop, Esc close`);
  }
  return [
    ...BINDINGS.flatMap(({ help: [name], footer }): Hint[] => {
      const word = footer?.(state);
      return word ? [[name, word]] : [];
    }),
    ...hints(
      `${state.query ? "n match, " : ""}t thread, ] hunk, } file, A verdict, q quit, ? help`,
    ),
  ];
}

import { browseReview } from "../../lib/actions/browse.ts";
import { noHighlighting } from "../../lib/formats/text/highlight.ts";
import { palette } from "../../lib/frontends/terminal/palette.ts";
import { Controller } from "../../lib/frontends/tui/controller.ts";
import { drawScreen } from "../../lib/frontends/tui/draw/screen.ts";
import { decodeInput } from "../../lib/frontends/tui/io/input.ts";
import { shownReview } from "../../lib/frontends/model/shown-review.ts";
import { initialState } from "../../lib/frontends/tui/model/state.ts";
import { editFile } from "../../lib/io/git/editor.ts";

export const [ESC, SEND] = ["\x1b", "\x13"];

export function stateOf(browsed, { columns = 80, rows = 24, colour = false } = {}) {
  const look = { paint: palette(colour), columns, now: Date.now(), prefix: "" };
  const colours = { highlight: noHighlighting, theme: null };
  const shown = shownReview(browsed);
  return initialState({ size: { columns, rows }, look, colours, shown, drafts: [] }, false);
}

/** The interface on a real repository, with no terminal. */
export async function openScreen(repo, size?, options = {}) {
  const copied: string[] = [];
  const switched: string[] = [];
  const host = {
    show() {},
    copy: async (text) => void copied.push(text),
    open: (place) => editFile(repo.options, place),
    switchTo: (review) => void switched.push(review),
  };
  const all = { ...repo.options, ...options };
  const controller = new Controller(stateOf(await browseReview(all), size), all, host);
  const lines = () => drawScreen(controller.state).lines.map((line) => line.trimEnd());
  return {
    controller,
    copied,
    switched,
    lines,
    text: () =>
      lines()
        .join("\n")
        .replace(/\b[0-9a-f]{8}\b/g, "<id....>"),
    /** The lines that have the cursor or are selected, without their padding. */
    cursor: () =>
      lines()
        .filter((line) => /[▌█]/.test(line))
        .join("\n")
        .replace(/ +/g, " "),
    /** Each text is what a terminal would send in one go. */
    async press(...texts) {
      for (const text of texts) await controller.input(decodeInput(text, true).inputs);
    },
  };
}

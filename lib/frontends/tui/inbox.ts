// The inbox as a screen to pick a review from.
import { constants } from "node:os";
import type { InboxReview } from "../../actions/inbox.ts";
import { drawInboxRows } from "../terminal/inbox.ts";
import type { Look } from "../terminal/look.ts";
import { type Frame, type Size, Terminal } from "./io/terminal.ts";

const STEPS: Record<string, number> = { j: 1, down: 1, k: -1, up: -1, g: -Infinity, G: Infinity };
const LEAVING = ["q", "escape", "ctrl-c"];
const ENDING_SIGNALS = ["SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM"] as const;

export function drawInboxScreen(
  look: Look,
  reviews: readonly InboxReview[],
  chosen: number,
  size: Size,
): Frame {
  const rows = drawInboxRows(look, reviews);
  const [at, room] = [rows.findIndex(({ id }) => id === reviews[chosen]?.id), size.rows - 1];
  const top = Math.max(0, at + 1 - room);
  const lines = Array.from({ length: room }, (_, y) => {
    const text = rows[top + y]?.text ?? "";
    return top + y === at ? `>${text.slice(1)}` : text;
  });
  return { lines: [...lines, look.paint.faint("j/k move  Enter open  q quit")], caret: null };
}

/** Gives the id of the review that was picked, or the exit status if none was. */
export async function pickFromInbox(
  look: Look,
  reviews: readonly InboxReview[],
): Promise<string | number> {
  let end = (_outcome: string | number) => {};
  const ended = new Promise<string | number>((resolve) => (end = resolve));
  const onSignal = (signal: NodeJS.Signals) => end(128 + constants.signals[signal]);
  let chosen = 0;
  const redraw = () => terminal.show(drawInboxScreen(look, reviews, chosen, terminal.size));
  const terminal: Terminal = new Terminal({
    input(inputs) {
      for (const key of inputs.flatMap((it) => (it.type === "key" ? it.key : []))) {
        if (key === "enter") end(reviews[chosen]?.id ?? 0);
        else if (LEAVING.includes(key)) end(0);
        chosen = Math.min(Math.max(chosen + (STEPS[key] ?? 0), 0), reviews.length - 1);
      }
      redraw();
    },
    redraw,
    hangUp: () => onSignal("SIGHUP"),
  });
  for (const signal of ENDING_SIGNALS) process.on(signal, onSignal);
  try {
    terminal.open();
    terminal.repaint();
    return await ended;
  } finally {
    terminal.close();
    for (const signal of ENDING_SIGNALS) process.off(signal, onSignal);
  }
}

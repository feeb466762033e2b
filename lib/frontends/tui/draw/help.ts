import type { State } from "../model/state.ts";
import { cells, fit, flow } from "./cells.ts";
import { HELP } from "./hints.ts";

const COLUMN = 56;

/** Every key, in as many columns as fit. */
export function drawHelp({ look: { paint }, size }: State): string[] {
  const count = Math.max(1, Math.floor(size.columns / COLUMN));
  const columns = Math.min(COLUMN + 8, Math.floor(size.columns / count));
  const room = Math.max(...HELP.flatMap(({ keys }) => keys.map(([key]) => cells(key)))) + 2;
  const blocks = HELP.map(({ title, keys }) => [
    "",
    ` ${paint.strong(title)}`,
    ...keys.flatMap(([key, text]) =>
      flow(text.split(" "), Math.max(8, columns - room - 3), " ").map(
        (line, y) => `  ${fit(y === 0 ? paint.place(key) : "", room)}${line}`,
      ),
    ),
  ]);
  const stacks = Array.from({ length: count }, (): string[] => []);
  for (const block of blocks) stacks.reduce((a, b) => (b.length < a.length ? b : a)).push(...block);
  return Array.from({ length: Math.max(...stacks.map(({ length }) => length)) }, (_, y) =>
    stacks.map((stack) => fit(stack[y] ?? "", columns)).join(""),
  );
}

import type { State } from "../model/state.ts";

export type Run = (state: State) => State;
export type Hint = [key: string, text: string];

/** What some keys do, and how the help and the footer name them. */
export interface Binding {
  help: Hint;
  keys: Record<string, Run>;
  /** Its word in the footer, while it applies. */
  footer?: (state: State) => string | false;
}

function each(names: string, run: Run): Record<string, Run> {
  return Object.fromEntries(names.split(" ").map((name) => [name === "space" ? " " : name, run]));
}

/** Two sets of keys that go forwards and back. */
export function pair(
  help: Hint,
  on: string,
  back: string,
  go: (state: State, by: 1 | -1) => State,
): Binding {
  return { help, keys: { ...each(on, (it) => go(it, 1)), ...each(back, (it) => go(it, -1)) } };
}

export function key(name: string, text: string, run: Run, footer?: Binding["footer"]): Binding {
  return { help: [name, text], keys: { [name]: run }, ...(footer && { footer }) };
}

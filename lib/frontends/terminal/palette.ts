import { styleText } from "node:util";

type Format = Parameters<typeof styleText>[0];

/** Each style's format. Only the terminal's own colours are used, so that light and dark themes both work. */
const FORMATS = {
  strong: "bold",
  faint: "dim",
  place: ["bold", "cyan"],
  id: "yellow",
  good: "green",
  bad: "red",
  caution: "yellow",
  agent: "magenta",
  addedWord: ["green", "inverse"],
  removedWord: ["red", "inverse"],
  keyword: "magenta",
  string: "yellow",
  literal: "yellow",
  comment: "dim",
  name: "blue",
  type: "cyan",
} satisfies Record<string, Format>;

export type Paint = (text: string) => string;
export type Palette = Record<keyof typeof FORMATS, Paint> & { enabled: boolean };

/** Works out a format's codes once, as it is then used for thousands of lines. */
export function painter(format: Format, enabled: boolean): Paint {
  if (!enabled) return (text) => text;
  const [open, close] = styleText(format, "\0", { validateStream: false }).split("\0");
  return (text) => (text === "" ? "" : `${open}${text}${close}`);
}

export function palette(enabled: boolean): Palette {
  const paints = Object.entries(FORMATS).map(([role, format]) => [
    role,
    painter(format as Format, enabled),
  ]);
  return { ...Object.fromEntries(paints), enabled } as Palette;
}

import { redraw } from "./redraw.ts";
import { recall, remember } from "./storage.ts";

export const THEMES = ["system", "light", "dark"] as const;

/** How this browser likes the page. */
interface Settings {
  theme: (typeof THEMES)[number];
  split: boolean;
  tree: boolean;
}

export const settings: Settings = {
  theme: "system",
  split: false,
  tree: true,
  ...(recall("settings") as Partial<Settings> | undefined),
};

export function changeSettings(change: Partial<Settings>): void {
  remember("settings", Object.assign(settings, change));
  document.documentElement.dataset.theme = settings.theme;
  redraw();
}

document.documentElement.dataset.theme = settings.theme;

/** Where the tree is a drawer and the diff is unified. The style sheets have the same width. */
export const narrow = matchMedia("(max-width: 767px)");
narrow.addEventListener("change", redraw);

// Makes docs/ui.png from the real program on a real terminal. Needs tmux and Chromium.
import { join } from "node:path";
import { chromium } from "playwright-core";
import { escapeHtml } from "../lib/formats/text/markdown.ts";
import { findProgram, PROJECT } from "../test/support/needs.ts";
import { withTmux } from "../test/support/tmux.ts";
import { shop } from "./shop.ts";

const [BACKGROUND, TEXT] = ["#14171c", "#d5dae2"];
const COLOURS = ["#14171c", "#f47067", "#6bc46d", "#e3b341", "#6cb6ff", "#dcbdfb", "#56d4dd", TEXT];

/** tmux writes each change of style once, so a style lasts from line to line. */
function toHtml(screen: string): string {
  let style: Record<string, string | boolean> = {};
  // oxlint-disable-next-line no-control-regex -- colour codes start with one
  const pieces = screen.split(/\x1b\[([\d;]*)m/).map((piece, index) => {
    if (index % 2 === 0) {
      const { ink = TEXT, paper = "transparent", bold, faint, inverse } = style;
      const [colour, fill] = inverse ? [BACKGROUND, ink] : [`${ink}${faint ? "90" : ""}`, paper];
      const css = `color:${colour};background:${fill};font-weight:${bold ? 700 : 400}`;
      return `<span style="${css}">${escapeHtml(piece)}</span>`;
    }
    for (const codes = piece.split(";").map(Number); codes.length > 0;) {
      const code = codes.shift() ?? 0;
      if (code === 0) style = {};
      else if (code === 48) style.paper = `rgb(${codes.splice(0, 4).slice(1).join()})`;
      else if (code === 49) delete style.paper;
      else if (code >= 30 && code <= 39) style.ink = COLOURS[code - 30] ?? TEXT;
      else style[{ 1: "bold", 2: "faint", 7: "inverse" }[code] ?? "other"] = true;
    }
    return "";
  });
  const font = "14px/16px 'DejaVu Sans Mono',Menlo,monospace";
  return `<pre style="display:inline-block;margin:0;padding:12px;font:${font};background:${BACKGROUND}">${pieces.join("")}</pre>`;
}

const terminal = { columns: 120, rows: 37, settings: `set -g window-style 'bg=${BACKGROUND}'` };
const screen = await withTmux(shop(), terminal, async (tmux) => {
  await tmux.enter("COLORTERM=truecolor git review ui");
  await tmux.sees("? help");
  tmux.type("t");
  await tmux.sees("r reply");
  return tmux.sees((it) => it.includes("\x1b[35m") && it.includes("\x1b[48;2;"), "-e", "-N");
});
const browser = await chromium.launch({ executablePath: findProgram("chromium") });
const page = await browser.newPage();
await page.setContent(toHtml(screen.replace(/\n$/, "")));
await page.locator("pre").screenshot({ path: join(PROJECT, "docs/ui.png") });
await browser.close();

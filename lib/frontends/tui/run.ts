import { constants } from "node:os";
import { browseReview } from "../../actions/browse.ts";
import { openDrafts } from "../../actions/drafts.ts";
import { type Draft, targetTitle } from "../../core/review/draft.ts";
import { plural } from "../../core/text/wording.ts";
import { LiveReview } from "../../engine/live-review.ts";
import type { WriteOptions } from "../../engine/options.ts";
import { noHighlighting } from "../../formats/text/highlight.ts";
import { editFile, editText } from "../../io/git/editor.ts";
import { shownReview } from "../model/shown-review.ts";
import type { Look } from "../terminal/look.ts";
import { safeLines } from "../terminal/text.ts";
import { Controller } from "./controller.ts";
import { drawScreen } from "./draw/screen.ts";
import { copyText } from "./io/clipboard.ts";
import { Terminal } from "./io/terminal.ts";
import { initialState } from "./model/state.ts";
import { unsent } from "./update/compose.ts";

const ASK_FOR_BACKGROUND = "\x1b]11;?\x1b\\";
const ENDING_SIGNALS = ["SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM"] as const;
/** "2 minutes ago" goes stale. */
const CLOCK_MS = 60_000;

export interface InterfaceSettings {
  split: boolean;
  /** Asked once the repository is open, as git's settings decide on colour. */
  look(): Look;
}

/** Runs the interface until it is left, and gives the exit status. */
export async function runInterface(
  options: WriteOptions,
  settings: InterfaceSettings,
): Promise<number> {
  const live = new LiveReview(options);
  const outcome = await run(live, settings).finally(() => live.close());
  return typeof outcome === "number" ? outcome : runInterface({ ...options, ...outcome }, settings);
}

/** The exit status, or the review to go on with. */
type Outcome = number | { review: string };

async function run(live: LiveReview, settings: InterfaceSettings): Promise<Outcome> {
  const { options } = live;
  const warnings: string[] = [];
  const opening = { ...options, onWarning: (it: string) => warnings.push(it) };
  const [browsed, files] = await Promise.all([
    browseReview({ ...opening, quick: true }),
    openDrafts(opening),
  ]);
  const { ended, end, crash } = ending();
  let notStored: Draft[] = [];

  const terminal: Terminal = new Terminal({
    input: (inputs) => void controller.input(inputs).catch(crash),
    redraw: () => controller.change((state) => ({ ...state, size: terminal.size })),
    hangUp: () => end(128 + constants.signals.SIGHUP),
  });
  const look = { ...settings.look(), prefix: "" };
  const colours = { highlight: noHighlighting, theme: null };
  const first = {
    size: terminal.size,
    look,
    colours,
    shown: shownReview(browsed),
    drafts: files.read(),
  };
  const controller: Controller = new Controller(initialState(first, settings.split), options, {
    show(state) {
      notStored = files.store(unsent(state));
      terminal.show(drawScreen(state));
    },
    quit: end,
    switchTo: (review) => end({ review }),
    open: (place) => terminal.lend(() => editFile(options, place)),
    suspend: terminal.suspend,
    repaint: () => terminal.repaint(),
    copy: (text) => copyText(terminal, text),
    edit: (text, guidance) => terminal.lend(() => editText(options, text, guidance)),
  });

  let following: Promise<() => void> | undefined;
  try {
    terminal.open();
    terminal.repaint();
    if (look.paint.enabled && /^(truecolor|24bit)$/.test(process.env.COLORTERM ?? ""))
      terminal.send(ASK_FOR_BACKGROUND);
    for (const warning of warnings) controller.warn(warning);
    following = follow(controller, live, crash);
    return await Promise.race([ended, following.then(() => ended)]);
  } finally {
    terminal.close();
    reportDrafts(unsent(controller.state), notStored);
    await following?.then(
      (stop) => stop(),
      () => {},
    );
  }
}

/** Settles on a key, a signal or an error that nothing caught, so that each way out cleans up alike. */
function ending() {
  let [end, crash] = [(_outcome: Outcome) => {}, (_error: unknown) => {}];
  const settled = new Promise<Outcome>((...settlers) => ([end, crash] = settlers));
  const onSignal = (signal: NodeJS.Signals) => end(128 + constants.signals[signal]);
  for (const signal of ENDING_SIGNALS) process.on(signal, onSignal);
  process.on("uncaughtException", crash);
  const ended = settled.finally(() => {
    for (const signal of ENDING_SIGNALS) process.off(signal, onSignal);
    process.off("uncaughtException", crash);
  });
  return { ended, end, crash };
}

/** All that can wait until the first frame is up. Gives the way to stop it. */
async function follow(controller: Controller, live: LiveReview, crash: (error: unknown) => void) {
  await controller.highlight();
  await controller.showLoneLines();
  const refresh = () => void controller.refresh().catch(crash);
  await live.watch(refresh);
  const tick = () => controller.change((it) => ({ ...it, look: { ...it.look, now: Date.now() } }));
  const clock = setInterval(tick, CLOCK_MS);
  // For the verdicts, and for whatever was written before the watches began.
  refresh();
  return () => clearInterval(clock);
}

/** Tells of the drafts on leaving. Text that could not be saved is printed, as it exists nowhere else. */
function reportDrafts(drafts: readonly Draft[], notStored: readonly Draft[]): void {
  const kept = drafts.length - notStored.length;
  const lines = [
    ...notStored.flatMap(({ target, text }) =>
      safeLines(`This draft could not be kept. ${targetTitle(target)}:\n${text}`),
    ),
    ...(kept > 0 ? [`Kept ${plural(kept, "draft")}; press D in \`git review ui\` to go on.`] : []),
  ];
  // The terminal may be gone.
  if (lines.length > 0) process.stderr.on("error", () => {}).write(`${lines.join("\n")}\n`);
}

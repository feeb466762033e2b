// One table says what each key does, when it applies, and how the help and the footer name it.
import { plural } from "../../../core/text/wording.ts";
import { isLong } from "../../model/long-lines.ts";
import { isFolded } from "../../model/sections.ts";
import { seenIn } from "../model/selection.ts";
import { ask, noteAt, offer, rowAt, say, sectionAt, type State } from "../model/state.ts";
import { textBox } from "../model/text-box.ts";
import { type Binding, key, pair } from "./binding.ts";
import { comment, commentOnFile, compose, offerDrafts, suggest } from "./compose.ts";
import { toEnd, toFile, toHunk, toMatch, toOpenThread } from "./navigate.ts";
import { expand, rearrange, toggle } from "./rearrange.ts";
import { SERIES } from "./series-keys.ts";
import { THREADS } from "./thread-keys.ts";
import { jumpToSection, scroll, step, turn } from "./viewport.ts";

const onCode = (state: State) => rowAt(state).kind === "code";

const MOVING: Binding[] = [
  pair(["j k ↓ ↑", "Down, up"], "j down", "k up", step),
  pair(["^D ^U", "Half a page down, up"], "ctrl-d", "ctrl-u", (it, by) => turn(it, by / 2)),
  pair(
    ["Space b", "A page down, up; also ^F ^B"],
    "space ctrl-f pagedown",
    "b ctrl-b pageup",
    turn,
  ),
  pair(["^E ^Y", "Scroll by a line"], "ctrl-e", "ctrl-y", scroll),
  pair(["g G", "To the top, the bottom"], "G end", "g home", (it, by) =>
    by > 0 ? toEnd(it) : jumpToSection(it, 0),
  ),
  pair(["} {", "Next, previous file"], "}", "{", toFile),
  pair(["] [", "Next, previous hunk"], "]", "[", toHunk),
  pair(["t T", "Next, previous open thread"], "t", "T", toOpenThread),
  key("/", "Search paths, code and threads", (it) => ({
    ...it,
    mode: { name: "search", box: textBox() },
  })),
  pair(["n N", "Next, previous match"], "n", "N", toMatch),
];

const SEEING: Binding[] = [
  {
    help: ["Enter", "Show hidden lines; fold a file or thread"],
    keys: { enter: toggle },
    footer: toggleWord,
  },
  key("E", "Show the whole file", (it) =>
    sectionAt(it).kind === "file" ? expand(it, (length) => [[1, length]]) : it,
  ),
  key("|", "Side by side, or unified", (it) =>
    rearrange(it, it.shown, { split: !it.display.split }),
  ),
  pair(["h l ← →", "The old half, the new half"], "l right", "h left", (it, by) => ({
    ...it,
    side: by > 0 ? "new" : "old",
  })),
  {
    help: ["Tab", "Go to the file tree, and back"],
    keys: { tab: (it) => ({ ...it, mode: { name: "tree" } }) },
  },
  key("f", "Hide or show the tree", (it) => ({ ...it, showTree: !it.showTree })),
  key(
    "R",
    "Reload the code",
    (it) => ask(it, { type: "load", since: it.shown.since }),
    (it) => it.shown.outdated && "reload",
  ),
  key("?", "This help", (it) => ({ ...it, mode: { name: "help", top: 0 } })),
  key("q", "Quit", (it) => ask(it, { type: "quit", status: 0 })),
];

const COMMENTING: Binding[] = [
  key(
    "c",
    "Comment on the line or selection; on the Overview, on the whole review",
    comment,
    (it) => !noteAt(it) && !it.placing && "comment",
  ),
  key(
    "v",
    "Start or end a selection",
    (it) => ({ ...it, mark: it.mark === null ? it.cursor.row : null }),
    (it) => onCode(it) && it.mark === null && "select",
  ),
  key(
    "s",
    "Suggest a change to the selection",
    suggest,
    (it) => onCode(it) && !it.placing && "suggest",
  ),
  key("C", "Comment on the file", commentOnFile),
  key("D", "Open a draft", offerDrafts, (it) => it.drafts.length > 0 && "drafts"),
  {
    help: ["Esc", "End a selection or a search"],
    keys: { escape: (it) => ({ ...it, mark: null, placing: null, query: "" }) },
    footer: (it) => (it.mark !== null || it.placing !== null) && "cancel",
  },
];

const ROUNDS: Binding[] = [
  key(
    "m",
    "Mark the file as viewed and go on, or unmark it",
    markViewed,
    (it) =>
      sectionAt(it).file !== null && !noteAt(it) && (sectionAt(it).viewed ? "unmark" : "viewed"),
  ),
  key(
    "L",
    "Only what changed since your last look",
    (it) => ask(it, { type: "load", since: !it.shown.since }),
    ({ shown }) => (shown.since ? "whole change" : shown.lapsed.size > 0 && "since last look"),
  ),
  key("A", "Approve, or request changes", offerVerdicts),
  key("Y", "Copy the open threads as Markdown", (it) => ask(it, { type: "copy" })),
];

/** In the order of the footer. */
export const BINDINGS = [...THREADS, ...COMMENTING, ...SEEING, ...ROUNDS, ...SERIES, ...MOVING];

export const GROUPS = {
  Move: MOVING,
  See: SEEING,
  Comment: COMMENTING,
  "On a thread": THREADS,
  Rounds: ROUNDS,
  "Go to": SERIES,
};

export const KEYS = new Map(BINDINGS.flatMap(({ keys }) => Object.entries(keys)));

function toggleWord(state: State): string | false {
  const [row, section] = [rowAt(state), sectionAt(state)];
  if (row.kind === "thread") return isFolded(state.display, row.note) && "unfold";
  if (row.kind === "gap") return "expand";
  if (row.kind === "code") return [row.old, row.new].some(isLong) && "more of the line";
  return row.kind === "heading" && section.kind === "file" && (section.folded ? "unfold" : "fold");
}

function markViewed(state: State): State {
  const section = sectionAt(state);
  if (!section.file) return say(state, "Go to a changed file first.");
  const seen = seenIn(state, section, "new");
  return ask(state, { type: "viewed", path: section.path, seen, undo: section.viewed });
}

function offerVerdicts(state: State): State {
  if (state.shown.commit)
    return say(state, "A verdict is on the whole change, which > and < lead to.");
  const unsent = state.drafts.filter(({ target }) => target.type !== "verdict").length;
  const drafts = {
    key: "d",
    label: `First open ${plural(unsent, "unsent draft")}`,
    choose: offerDrafts,
  };
  return offer(state, "Your verdict", [
    ...(unsent > 0 ? [drafts] : []),
    {
      key: "a",
      label: "Approve",
      choose: (it) => compose(it, { type: "verdict", verdict: "approve" }),
    },
    {
      key: "r",
      label: "Request changes",
      choose: (it) => compose(it, { type: "verdict", verdict: "request-changes" }),
    },
  ]);
}

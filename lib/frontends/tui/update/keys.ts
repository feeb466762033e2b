// One table says what each key does, when it applies, and how the help and the footer name it.
import type { NoteView } from "../../../core/review/view.ts";
import { isNote } from "../model/draft.ts";
import { isFolded } from "../model/sections.ts";
import { seenIn } from "../model/selection.ts";
import { ask, noteAt, offer, rowAt, say, sectionAt, type State } from "../model/state.ts";
import { textBox } from "../model/text-box.ts";
import { comment, commentOnFile, compose, offerDrafts, suggest } from "./compose.ts";
import { toEnd, toFile, toHunk, toMatch, toOpenThread } from "./navigate.ts";
import { expand, rearrange, toggle } from "./rearrange.ts";
import {
  apply,
  confirm,
  decide,
  edit,
  finishPlacing,
  startPlacing,
  suggesting,
} from "./threads.ts";
import { jumpToSection, scroll, step, turn } from "./viewport.ts";

type Run = (state: State) => State;
type Hint = [key: string, text: string];

interface Binding {
  help: Hint;
  keys: Record<string, Run>;
  /** Its word in the footer, while it applies. */
  footer?: (state: State) => string | false;
}

function each(names: string, run: Run): Record<string, Run> {
  return Object.fromEntries(names.split(" ").map((name) => [name === "space" ? " " : name, run]));
}

/** Two sets of keys that go forwards and back. */
function pair(
  help: Hint,
  on: string,
  back: string,
  go: (state: State, by: 1 | -1) => State,
): Binding {
  return { help, keys: { ...each(on, (it) => go(it, 1)), ...each(back, (it) => go(it, -1)) } };
}

function key(name: string, text: string, run: Run, footer?: Binding["footer"]): Binding {
  return { help: [name, text], keys: { [name]: run }, ...(footer && { footer }) };
}

function threadKey(
  name: string,
  [text, word]: [help: string, footer: string],
  applies: (note: NoteView) => boolean,
  run: (state: State, note: NoteView) => State,
): Binding {
  const act: Run = (state) => {
    const note = noteAt(state);
    if (!note) return say(state, "Go to a thread first: t finds the next open one.");
    return applies(note) ? run(state, note) : say(state, `There is nothing to ${word} here.`);
  };
  return key(name, text, act, (state) => {
    const note = noteAt(state);
    return note !== null && applies(note) && word;
  });
}

const onCode = (state: State) => rowAt(state).kind === "code";
const always = () => true;
const unsettled = ({ status }: NoteView) => status === "open";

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
    rearrange(it, it.sheet, { split: !it.display.split }),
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
    (it) => ask(it, { type: "load", since: it.sheet.since }),
    (it) => it.sheet.outdated && "reload",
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

const THREADS: Binding[] = [
  threadKey("y", ["Confirm an agent's proposal", "confirm"], (it) => it.proposed !== null, confirm),
  threadKey("r", ["Reply", "reply"], always, (it, { id }) =>
    compose(it, { type: "reply", note: id }),
  ),
  threadKey("x", ["Resolve", "resolve"], unsettled, (it, note) => decide(it, note, "resolve")),
  threadKey(
    "o",
    ["Reopen, or turn a proposal down", "reopen"],
    (it) => !unsettled(it) || it.proposed !== null,
    (it, note) => decide(it, note, "reopen"),
  ),
  threadKey(
    "a",
    ["Apply the suggestion", "apply"],
    (it) => unsettled(it) && suggesting(it) !== undefined,
    apply,
  ),
  key("p", "Place it: pick a candidate, or go to its lines and press p again", place, (it) =>
    it.placing ? "place here" : noteAt(it)?.anchor?.current === null && "place",
  ),
  threadKey("d", ["Dismiss", "dismiss"], unsettled, (it, { id }) =>
    compose(it, { type: "decide", note: id, decision: "dismiss" }),
  ),
  threadKey("!", ["Accept the risk", "accept"], unsettled, (it, { id }) =>
    compose(it, { type: "decide", note: id, decision: "accept-risk" }),
  ),
  threadKey("e", ["Edit", "edit"], always, edit),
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
    (it) => ask(it, { type: "load", since: !it.sheet.since }),
    ({ sheet }) => (sheet.since ? "whole change" : sheet.lapsed.size > 0 && "since last look"),
  ),
  key("A", "Approve, or request changes", offerVerdicts),
  key("Y", "Copy the open threads as Markdown", (it) => ask(it, { type: "copy" })),
];

const BOX: Hint[] = [
  ["^S", "Send; also Alt-Enter"],
  ["^T ^O", "Next severity, next kind"],
  ["^G", "Write in git's editor"],
  ["Esc", "Close, and keep the text as a draft"],
  ["^X", "Close, and drop the text"],
];

/** In the order of the footer. */
const BINDINGS = [...THREADS, ...COMMENTING, ...SEEING, ...ROUNDS, ...MOVING];

export const KEYS = new Map(BINDINGS.flatMap(({ keys }) => Object.entries(keys)));

export const HELP = [
  ...Object.entries({
    Move: MOVING,
    See: SEEING,
    Comment: COMMENTING,
    "On a thread": THREADS,
    Rounds: ROUNDS,
  }).map(([title, bindings]) => ({ title, keys: bindings.map(({ help }) => help) })),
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

function toggleWord(state: State): string | false {
  const [row, section] = [rowAt(state), sectionAt(state)];
  if (row.kind === "thread") return isFolded(state.display, row.note) && "unfold";
  if (row.kind === "gap") return "expand";
  return row.kind === "heading" && section.kind === "file" && (section.folded ? "unfold" : "fold");
}

function place(state: State): State {
  if (state.placing) return finishPlacing(state, state.placing);
  const note = noteAt(state);
  return note?.anchor ? startPlacing(state, note) : say(state, "Go to a thread on code first.");
}

function markViewed(state: State): State {
  const section = sectionAt(state);
  if (!section.file) return say(state, "Go to a changed file first.");
  const seen = seenIn(state, section, "new");
  return ask(state, { type: "viewed", path: section.path, seen, undo: section.viewed });
}

function offerVerdicts(state: State): State {
  return offer(state, "Your verdict", [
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

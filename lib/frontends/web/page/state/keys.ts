// The keys of `git review ui`. The help is drawn from the same table.

import type { Decision } from "../../../../core/review/event.ts";
import { isPending } from "../../../../core/review/status.ts";
import { suggestingComment } from "../../../../core/review/suggestion.ts";
import type { NoteView } from "../../../../core/review/view.ts";
import { rowKey } from "../../../model/long-lines.ts";
import { isFolded } from "../../../model/sections.ts";
import { usKey } from "../../../tui/update/layouts.ts";
import { app } from "./app.ts";
import {
  caretIn,
  commentOnFile,
  compose,
  edit,
  selected,
  startPlacing,
  suggest,
  useSelection,
} from "./compose.ts";
import { call } from "./connection.ts";
import {
  chooseHalf,
  expand,
  expandGap,
  goToDraft,
  goToEnd,
  here,
  pointAt,
  seek,
  setCursor,
  toggleFile,
} from "./navigate.ts";
import { notices, tell, tellFailure } from "./notices.ts";
import { HEADING, type Item, type Part } from "./parts.ts";
import { redraw } from "./redraw.ts";
import type { ReviewPage } from "./review-page.ts";
import { search } from "./search.ts";
import { changeSettings, narrow, settings } from "./settings.ts";
import { apply, confirm, copyThreads, decide, toggleViewed } from "./writes.ts";

type Run = (page: ReviewPage) => unknown;

/** Each key with what it does, and the words for them all. `anywhere` works outside the diff too. */
export interface Binding {
  keys: Record<string, Run>;
  does: string;
  anywhere?: true;
}

/** Runs on the cursor's row. With none on the screen, it only puts the cursor there, so no key acts unseen. */
function onRow(run: (page: ReviewPage, part: Part, item: Item) => unknown): Run {
  return (page) => {
    const row = here(page);
    const [part, item] = [page.part(row?.part), page.item(row)];
    if (!row || !part || !item) return undefined;
    if (row !== page.cursor && item.kind === "thread") return setCursor(page, row, "nearest");
    if (row !== page.cursor) page.mark = null;
    setCursor(page, row);
    return run(page, part, item);
  };
}

function onThread(run: (page: ReviewPage, note: NoteView) => unknown): Run {
  return onRow((page, _, item) =>
    item.kind === "thread" ? run(page, item.note) : tell("Go to a thread first: t is the next."),
  );
}

const step =
  (by: 1 | -1): Run =>
  async (page) => {
    const row = here(page);
    if (row && row !== page.cursor) setCursor(page, row, "nearest");
    else await seek(page, by, {});
  };

const scroll =
  (screens: number): Run =>
  () => {
    const scroller = document.querySelector(".scroller");
    scroller?.scrollBy({ top: screens * scroller.clientHeight });
  };

/** Goes to the next file's heading, or the next that `is`. It needs no code, so none is fetched. */
function toFile(page: ReviewPage, by: 1 | -1, is: (part: Part) => boolean = () => true): boolean {
  const from = here(page);
  const at = page.parts.findIndex(({ key }) => key === from?.part);
  const end = from?.item === HEADING ? at : at + 1;
  const part = by > 0 ? page.parts.slice(at + 1).find(is) : page.parts.slice(0, end).findLast(is);
  if (part) setCursor(page, { part: part.key, item: HEADING }, "start");
  if (part?.section.path) pointAt(page, { path: part.section.path });
  return part !== undefined;
}

const toHunk =
  (by: 1 | -1): Run =>
  (page) =>
    seek(page, by, { is: (item) => item.kind === "code" && item.startsHunk, align: "center" });

export const toThread =
  (by: 1 | -1): Run =>
  async (page) => {
    const found = await seek(page, by, {
      within: ({ section }) => section.open > 0,
      is: (item) => item.kind === "thread" && isPending(item.note),
      unfold: true,
      align: "center",
    });
    if (found && page.cursor) pointAt(page, { thread: page.cursor.item });
    else tell(`There is no open thread ${by > 0 ? "below" : "above"}.`);
  };

const enter = onRow((page, part, item) => {
  if (item.kind === "gap")
    return expandGap(page, part, item, item.at === 1 && item.end ? "bottom" : "top");
  if (item.kind === "thread") return page.fold(item.note.id, !isFolded(page.display, item.note));
  if (item.kind === "draft") return compose(page, item.target);
  if (item.kind === "heading" && part.section.kind === "file") return toggleFile(page, part);
  if (item.kind !== "code") return undefined;
  const key = rowKey(part.section.path, item);
  return page.turns.set(key, (page.turns.get(key) ?? 0) + 1);
});

const withReason = (decision: Decision) =>
  onThread((page, { id }) => compose(page, { type: "decide", note: id, decision }));

const markViewed = onRow(async (page, part) => {
  if (!part.outline || !(await toggleViewed(page, part)) || part.section.viewed) return;
  setCursor(page, { part: part.key, item: HEADING });
  toFile(page, 1, ({ outline, section }) => outline !== undefined && !section.viewed);
});

const place = onRow((page, _, item) => {
  if (page.placing) return useSelection(page, selected(page));
  if (item.kind === "thread" && item.note.anchor) return startPlacing(page, { note: item.note.id });
  return tell("Go to a thread on code first.");
});

export function toggleTree(page: ReviewPage): void {
  if (narrow.matches) page.drawer = !page.drawer;
  changeSettings(narrow.matches ? {} : { tree: !settings.tree });
}

export function toggleSince({ scope }: ReviewPage): Promise<void> {
  return app.go({
    scope: { ...scope, until: undefined, since: scope.since === "viewed" ? undefined : "viewed" },
  });
}

/** The next commit, and past either end the whole change. */
const toCommit =
  (by: 1 | -1): Run =>
  async ({ scope }) => {
    const { review } = scope;
    const { length } = await call("commits", { review }, () => {});
    if (length === 0) return tell("Nothing is committed yet.");
    const commit = ((scope.commit ?? 0) + by + length + 1) % (length + 1);
    return app.go({ scope: { ...scope, until: undefined, commit } });
  };

const alongStack =
  (by: 1 | -1): Run =>
  async ({ standing, shown, scope: { review } }) => {
    const { stack } = standing ?? (await call("standing", { review }, () => {}));
    const next = stack[stack.findIndex(({ id }) => id === shown.id) + by];
    if (next) return app.go({ scope: { review: next.id } });
    return tell(`There is no review ${by > 0 ? "above" : "below"} this one.`);
  };

function escape(page: ReviewPage): void {
  if (page.mark === null && !page.placing && !page.drawer) search.close();
  Object.assign(page, { mark: null, placing: null, drawer: false });
  page.drafts.closeUntouched();
}

const focusSearch = () => document.querySelector<HTMLInputElement>("#search")?.select();

export const KEYS: Record<string, Binding[]> = {
  Move: [
    { keys: { j: step(1), k: step(-1) }, does: "Down, up; also the arrows" },
    { keys: { Space: scroll(0.85), b: scroll(-0.85) }, does: "A page down, up" },
    {
      keys: { g: (it) => goToEnd(it, "first"), G: (it) => goToEnd(it, "last") },
      does: "The top, the bottom",
    },
    {
      keys: { "}": (it) => toFile(it, 1), "{": (it) => toFile(it, -1) },
      does: "The next, previous file",
    },
    { keys: { "]": toHunk(1), "[": toHunk(-1) }, does: "The next, previous hunk" },
    { keys: { t: toThread(1), T: toThread(-1) }, does: "The next, previous open thread" },
    {
      keys: { ">": toCommit(1), "<": toCommit(-1) },
      does: "The next, previous commit",
      anywhere: true,
    },
    {
      keys: { ")": alongStack(1), "(": alongStack(-1) },
      does: "Up, down the stack",
      anywhere: true,
    },
    { keys: { "/": focusSearch }, does: "Search paths, code and threads" },
    {
      keys: { n: (it) => search.step(it, 1), N: (it) => search.step(it, -1) },
      does: "The next, previous match",
    },
    {
      keys: { h: (it) => chooseHalf(it, "old"), l: (it) => chooseHalf(it, "new") },
      does: "The old half, the new half",
    },
  ],
  Show: [
    { keys: { Enter: enter }, does: "Show hidden lines, or fold" },
    {
      keys: { E: onRow((it, part) => part.hasCode && expand(it, part.section.path, 1, Infinity)) },
      does: "The whole file",
    },
    {
      keys: { "|": () => changeSettings({ split: !settings.split }) },
      does: "Side by side, or unified",
    },
    { keys: { f: toggleTree }, does: "Hide or show the tree" },
    { keys: { L: toggleSince }, does: "Since you last looked", anywhere: true },
    {
      keys: {
        S: ({ scope, tab }) =>
          app.go(
            tab === "threads"
              ? { scope }
              : { scope: { ...scope, commit: undefined }, tab: "threads" },
          ),
      },
      does: "The list of threads, and back",
      anywhere: true,
    },
    { keys: { R: (it) => it.reload() }, does: "Load code that has changed", anywhere: true },
    { keys: { Escape: escape }, does: "End a selection or a search" },
    { keys: { "?": () => app.show("help") }, does: "These keys", anywhere: true },
  ],
  Comment: [
    {
      keys: { c: onRow((it) => useSelection(it, selected(it))) },
      does: "On the lines; on a heading, the file or the review",
    },
    {
      keys: { v: onRow((it, _, { key }) => (it.mark = it.mark ? null : key)) },
      does: "Start or end a selection",
    },
    { keys: { s: onRow(suggest) }, does: "Suggest a change" },
    { keys: { C: onRow(commentOnFile) }, does: "On the file" },
    { keys: { D: () => app.show("drafts") }, does: "Open a draft", anywhere: true },
    { keys: { m: markViewed }, does: "Mark the file as viewed, and go on" },
    { keys: { A: () => app.show("finish") }, does: "Finish the review", anywhere: true },
    { keys: { Y: copyThreads }, does: "Copy the open threads as Markdown", anywhere: true },
  ],
  "On a thread": [
    {
      keys: { r: onThread((it, { id }) => compose(it, { type: "reply", note: id })) },
      does: "Reply",
    },
    { keys: { e: onThread((it, note) => edit(it, note, note)) }, does: "Edit the note" },
    {
      keys: {
        x: onThread((it, note) => decide(it, note, "resolve")),
        o: onThread((it, note) => decide(it, note, "reopen")),
      },
      does: "Resolve, reopen",
    },
    {
      keys: { d: withReason("dismiss"), "!": withReason("accept-risk") },
      does: "Dismiss, accept the risk",
    },
    { keys: { y: onThread(confirm) }, does: "Confirm an agent's proposal" },
    {
      keys: { a: onThread((it, note) => apply(it, (suggestingComment(note) ?? note).id)) },
      does: "Apply the suggestion",
    },
    { keys: { p: place }, does: "Place it: go to its lines, and p again" },
  ],
};

const ALIASES: Record<string, string> = {
  ArrowDown: "j",
  ArrowUp: "k",
  " ": "Space",
  Home: "g",
  End: "G",
};
const WITH_CONTROL: Record<string, Run> = { d: scroll(0.5), u: scroll(-0.5), f: focusSearch };

/** Keys wait for the one before, which may have to fetch a file. */
let queue: Promise<unknown> = Promise.resolve();

export function onKey(event: KeyboardEvent): void {
  const target = event.target as HTMLElement;
  const isTyping = target.matches("textarea, select, input:not([type=checkbox])");
  if (event.defaultPrevented || isTyping || app.dialog || notices.question) return;
  const { page } = app;
  if (!page) return event.key === "?" ? app.show("help") : undefined;
  const run = resumedTyping(page, event) ?? bound(page, event, target);
  if (!run) return;
  event.preventDefault();
  queue = queue.then(() => run(page)).then(redraw, tellFailure);
}

function bound(page: ReviewPage, event: KeyboardEvent, target: HTMLElement): Run | undefined {
  const key = ALIASES[event.key] ?? usKey(event.key);
  // AltGr, which some layouts need for brackets, comes as Control and Alt.
  if (event.metaKey || (event.ctrlKey && !event.altKey))
    return page.tab === "changes" && (event.ctrlKey || key === "f") ? WITH_CONTROL[key] : undefined;
  if (event.altKey && /^(\w|Arrow.*)$/.test(event.key)) return undefined;
  if ((key === "Enter" || key === "Space") && target.matches("a, button, input, summary"))
    return undefined;
  const binding = Object.values(KEYS)
    .flat()
    .find(({ keys }) => Object.hasOwn(keys, key));
  return binding?.anywhere || page.tab === "changes" ? binding?.keys[key] : undefined;
}

/** A letter meant for a box that was scrolled out of the page goes into it, and is no command. */
function resumedTyping({ drafts, tab }: ReviewPage, event: KeyboardEvent): Run | undefined {
  const draft = drafts.focusedDraft;
  const isTyping = event.key.length === 1 || event.key === "Enter" || event.key === "Backspace";
  if (!draft || tab !== "changes" || !isTyping || event.ctrlKey || event.metaKey) return undefined;
  const [{ text }, at] = [draft, caretIn(draft.text)];
  if (event.key.length === 1)
    drafts.set({ ...draft, text: text.slice(0, at) + event.key + text.slice(at) });
  return (page) => goToDraft(page, draft.target);
}

// The scrolling page: the model's sections and rows, with what only this page has among them.
import { pathOn } from "../../../../core/changeset/changeset.ts";
import { groupBy } from "../../../../core/collections.ts";
import { once } from "../../../../core/memoize.ts";
import { type Target, targetKey } from "../../../../core/review/draft.ts";
import type { NoteView } from "../../../../core/review/view.ts";
import { MESSAGE_PATH } from "../../../../core/series/commit.ts";
import type { Row } from "../../../model/rows.ts";
import { type Display, isFolded, type Section, sectionsOf } from "../../../model/sections.ts";
import { seenOf } from "../../../model/selection.ts";
import type { ShownReview } from "../../../model/shown-review.ts";
import type { FileCode, FileOutline, ReviewOutline } from "../../protocol.ts";
import type { LoadedCode } from "./loaded-code.ts";

/** Likely heights in pixels, for what has not been drawn yet. */
const HEIGHTS = { heading: 44, code: 20, gap: 28, thread: 170, folded: 54, other: 120 };

/** One row of the page. Its key is the same for as long as it shows the same thing. */
export type Item = { key: string; guess: number } & (
  | Exclude<Row, { kind: "verdict" }>
  /** `adrift` if what it was written on is not shown. */
  | { kind: "draft"; target: Target; adrift: boolean }
  /** Names the file's threads that were written on other code than this commit. */
  | { kind: "elsewhere" }
  | { kind: "images"; images: NonNullable<FileCode["images"]> }
  | { kind: "loading"; failure: string | undefined }
);
export type ItemOf<Kind extends Item["kind"]> = Extract<Item, { kind: Kind }>;

export interface Part {
  key: string;
  section: Section;
  outline: FileOutline | undefined;
  code: FileCode | undefined;
  /** Whether it shows code, which may have to be fetched. */
  hasCode: boolean;
  /** Its likely height. A measured one holds for as long as this stays the same. */
  guess: number;
  items: () => Item[];
}

export interface PartsInput {
  shown: ShownReview;
  outlines: ReadonlyMap<string, FileOutline>;
  code: LoadedCode;
  display: Display;
  elsewhere: ReviewOutline["elsewhere"];
  /** Of the open text boxes. */
  targets: readonly Target[];
}

export const HEADING = "heading";
export const fileKey = (path: string) => `file ${path}`;
export const draftKey = (target: Target) => `draft ${targetKey(target)}`;

export function itemKey(row: Row): string {
  if (row.kind === "code") return `code ${row.old?.old} ${row.new?.new}`;
  if (row.kind === "thread") return row.note.id;
  return row.kind === "heading" ? HEADING : `${row.kind} ${row.at}`;
}

export function partsOf(input: PartsInput): Part[] {
  const { shown, outlines, code, display } = input;
  const files = shown.files.map((file) => ({ ...file, hunks: code.get(file.path)?.hunks ?? [] }));
  const isMessage = ({ path }: Section) => shown.commit !== undefined && path === MESSAGE_PATH;
  const rank = (it: Section) => (it.kind === "overview" ? 0 : isMessage(it) ? 1 : 2);
  const sections = sectionsOf({ ...shown, files }, display).sort((a, b) => rank(a) - rank(b));
  const boxes = groupBy(input.targets, (target) => homeOf(target, shown, sections));
  return sections.map((section) => {
    const { kind, path, folded, notes } = section;
    const outline = outlines.get(path);
    const { added = 0, removed = 0, context = 0, hunks = 0 } = outline?.counts ?? {};
    const lines = context + (display.split ? Math.max(added, removed) : added + removed);
    const threads = notes.reduce((sum, note) => sum + threadGuess(display, note), 0);
    const body = folded ? 0 : lines * HEIGHTS.code + (hunks + 1) * HEIGHTS.gap + threads;
    const part: Part = {
      key: kind === "file" ? fileKey(path) : kind,
      section,
      outline,
      code: code.get(path),
      hasCode: kind === "file" && !folded && !shown.missing,
      guess: HEIGHTS.heading + body,
      items: once(() => withDrafts(itemsOf(part, input), boxes.get(section) ?? [], section, shown)),
    };
    return part;
  });
}

function threadGuess(display: Display, note: NoteView): number {
  return isFolded(display, note) ? HEIGHTS.folded : HEIGHTS.thread;
}

function itemsOf({ section, outline, code, hasCode, guess }: Part, input: PartsInput): Item[] {
  const heading: Item = { kind: "heading", at: 0, key: HEADING, guess: HEIGHTS.heading };
  if (hasCode && !code) {
    const failure = input.code.failures.get(section.path);
    const loading = { kind: "loading", key: "loading", failure } as const;
    const threads = failure ? section.notes.map((note) => alone(note, input.display)) : [];
    return [heading, { ...loading, guess: guess - HEIGHTS.heading }, ...threads];
  }
  const items = [heading as Item];
  if (!section.folded && input.elsewhere.some(({ path }) => path === section.path))
    items.push({ kind: "elsewhere", key: "elsewhere", guess: HEIGHTS.folded });
  const length = code?.lines?.length;
  for (const row of section.rows()) {
    const key = itemKey(row);
    if (row.kind === "code") items.push({ ...row, key, guess: HEIGHTS.code });
    else if (row.kind === "thread")
      items.push({ ...row, key, guess: threadGuess(input.display, row.note) });
    else if (row.kind === "gap" && hasLines(section, code) && row.at <= (length ?? Infinity))
      items.push({ ...row, end: row.end ?? length ?? null, key, guess: HEIGHTS.gap });
  }
  if (hasCode && code?.images)
    items.push({ kind: "images", images: code.images, key: "images", guess: HEIGHTS.other });
  else if (hasCode && section.file && code?.hunks.length === 0) {
    const unchanged = outline?.onlySpace
      ? "Only white space has changed, and that is being ignored."
      : "No lines have changed.";
    const text = section.file.binary ? "Binary file not shown." : unchanged;
    items.splice(1, 0, { kind: "text", at: 0, text, key: "text", guess: HEIGHTS.heading });
  }
  return items;
}

function hasLines({ file }: Section, code: FileCode | undefined): boolean {
  // A message has no mode.
  return file
    ? file.newMode !== "160000" && (file.newMode !== null || file.path !== MESSAGE_PATH)
    : Boolean(code?.lines);
}

function alone(note: NoteView, display: Display): Item {
  return {
    kind: "thread",
    at: 0,
    note,
    alone: true,
    key: note.id,
    guess: threadGuess(display, note),
  };
}

/** The section that a box is a row of. Null if it is in a thread or a dialog. The overview takes any that has no other. */
function homeOf(target: Target, { notes }: ShownReview, sections: Section[]) {
  if (target.type === "verdict") return null;
  if (target.type !== "note")
    return notes.some(({ id }) => id === target.note) ? null : sections[0];
  const { place } = target;
  const isOn = ({ file, path }: Section) =>
    place?.path === ((file && pathOn(place?.side ?? "new", file)) ?? path);
  return sections.find(isOn) ?? sections[0];
}

/** Puts each box below its lines and their threads, or else below the heading. */
function withDrafts(
  items: Item[],
  targets: Target[],
  section: Section,
  shown: ShownReview,
): Item[] {
  for (const target of targets) {
    const place = target.type === "note" ? target.place : undefined;
    const isHere = place?.path === undefined ? place === null : section.kind === "file";
    const isSame =
      target.type === "note" &&
      targetKey(target) ===
        targetKey({
          ...target,
          commit: shown.commit?.id,
          seen: seenOf(shown, section, place?.side ?? "new"),
        });
    let at =
      place?.end && isSame ? items.findIndex((it) => hasLine(it, place.side, place.end)) : -1;
    if (at < 0) at = section.kind === "overview" ? items.length - 1 : 0;
    else while (items[at + 1]?.kind === "thread") at++;
    const adrift = !isHere || !isSame;
    items.splice(at + 1, 0, {
      kind: "draft",
      target,
      adrift,
      key: draftKey(target),
      guess: HEIGHTS.thread,
    });
  }
  return items;
}

export function hasLine(item: Item, side: "old" | "new", line: number | null | undefined): boolean {
  return item.kind === "code" && item[side]?.[side] === line;
}

import type { Place } from "../../../core/anchor/anchor.ts";
import { pathOn, type Side } from "../../../core/changeset/changeset.ts";
import type { Seen } from "../../../core/review/draft.ts";
import type { Section } from "../../model/sections.ts";
import { sectionAt, type State } from "./state.ts";

export interface Selection {
  /** Null for the whole review. */
  place: Place | null;
  seen: Seen;
  /** The text of the place's lines, or null if some of them are hidden. */
  lines: string[] | null;
}

export function seenIn({ shown }: State, { file }: Section, side: Side): Seen {
  const blob = side === "old" ? file?.oldBlob : file?.newBlob;
  return { fingerprint: shown.fingerprint, blob: blob ?? null };
}

/** The first and last row of the selection, or the cursor's. */
export function selectedRows({ cursor: { row }, mark }: State): [number, number] {
  return [Math.min(row, mark ?? row), Math.max(row, mark ?? row)];
}

/** The cursor's file, or outside any the whole review. */
export function wholeFile(state: State): Selection {
  const section = sectionAt(state);
  const side = section.file?.status === "deleted" ? "old" : "new";
  const place = { path: section.path, side, start: null, end: null } as const;
  const seen = seenIn(state, section, side);
  return { place: section.kind === "file" ? place : null, seen, lines: null };
}

/** The selected lines, or null if there are none. A note is on one side: the new one, if it can be. */
export function selectedLines(state: State): Selection | null {
  const section = sectionAt(state);
  const [first, last] = selectedRows(state);
  const rows = section
    .rows()
    .slice(first, last + 1)
    .filter((row) => row.kind === "code");
  const has = (side: Side) => rows.some((row) => row[side] && row.old !== row.new);
  const chosen = state.display.split ? state.side : has("old") && !has("new") ? "old" : "new";
  const other = chosen === "old" ? "new" : "old";
  const side = rows.some((row) => row[chosen]) ? chosen : other;
  const lines = rows.flatMap((row) => row[side] ?? []);
  const [start, end] = [lines[0]?.[side], lines.at(-1)?.[side]];
  if (!start || !end) return null;
  const path = (section.file && pathOn(side, section.file)) ?? section.path;
  const texts = lines.map(({ text }) => text.replace(/\r$/, ""));
  return {
    place: { path, side, start, end },
    seen: seenIn(state, section, side),
    lines: texts.length === end - start + 1 ? texts : null,
  };
}

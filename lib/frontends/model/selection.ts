import type { Place } from "../../core/anchor/anchor.ts";
import { pathOn, type Side } from "../../core/changeset/changeset.ts";
import type { Seen } from "../../core/review/draft.ts";
import type { Section } from "./sections.ts";
import type { ShownReview } from "./shown-review.ts";

/** What a reader has picked to comment on. */
export interface Selection {
  /** Null for the whole review. */
  place: Place | null;
  seen: Seen;
  /** The text of the place's lines, or null if some of them are hidden. */
  lines: string[] | null;
}

/** What a write about this section's file must find unchanged. */
export function seenOf({ fingerprint }: ShownReview, { file }: Section, side: Side): Seen {
  return { fingerprint, blob: (side === "old" ? file?.oldBlob : file?.newBlob) ?? null };
}

/** The section's file, or outside any the whole review. */
export function selectFile(shown: ShownReview, section: Section): Selection {
  const side = section.file?.status === "deleted" ? "old" : "new";
  const place = { path: section.path, side, start: null, end: null } as const;
  return {
    place: section.kind === "file" ? place : null,
    seen: seenOf(shown, section, side),
    lines: null,
  };
}

/**
 * The lines in a run of the section's rows, or null if it has none. A note is on one side.
 * @param half the side that the reader points at, side by side. Else it is the new one, if it can be.
 */
export function selectLines(
  shown: ShownReview,
  section: Section,
  [first, last]: [number, number],
  half?: Side,
): Selection | null {
  const rows = section
    .rows()
    .slice(first, last + 1)
    .filter((row) => row.kind === "code");
  const has = (side: Side) => rows.some((row) => row[side] && row.old !== row.new);
  const chosen = half ?? (has("old") && !has("new") ? "old" : "new");
  const other = chosen === "old" ? "new" : "old";
  const side = rows.some((row) => row[chosen]) ? chosen : other;
  const lines = rows.flatMap((row) => row[side] ?? []);
  const [start, end] = [lines[0]?.[side], lines.at(-1)?.[side]];
  if (!start || !end) return null;
  const path = (section.file && pathOn(side, section.file)) ?? section.path;
  const texts = lines.map(({ text }) => text.replace(/\r$/, ""));
  return {
    place: { path, side, start, end },
    seen: seenOf(shown, section, side),
    lines: texts.length === end - start + 1 ? texts : null,
  };
}

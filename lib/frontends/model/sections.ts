import type { ChangedFile, FileTraits } from "../../core/changeset/changeset.ts";
import { compareText, groupBy } from "../../core/collections.ts";
import { once } from "../../core/memoize.ts";
import { isPending } from "../../core/review/status.ts";
import type { NoteView } from "../../core/review/view.ts";
import { MESSAGE_PATH } from "../../core/series/commit.ts";
import { codeRows, type Expansion, type Row } from "./rows.ts";
import type { ShownReview } from "./shown-review.ts";

/** A part of the scrolling page. Its rows are made when they are first asked for. */
export interface Section {
  kind: "overview" | "file" | "unplaced";
  /** Empty but for a file. */
  path: string;
  /** Null for a file that has notes and no change. */
  file: (ChangedFile & FileTraits) | null;
  notes: NoteView[];
  /** How many of its threads are open. */
  open: number;
  viewed: boolean;
  folded: boolean;
  rows: () => Row[];
}

/** What the reader chose to see. */
export interface Display {
  split: boolean;
  /** Files by path and threads by id, where they are not folded as they would be by themselves. */
  folds: ReadonlyMap<string, boolean>;
  expansions: ReadonlyMap<string, Expansion>;
  /** By `rowKey`, how often the reader has asked for the next part of a long line. */
  turns?: ReadonlyMap<string, number>;
}

/** Whether a thread is folded. A settled one is, unless the reader has opened it. */
export function isFolded({ folds }: Display, note: NoteView): boolean {
  return folds.get(note.id) ?? !isPending(note);
}

/** Whether it is a package manager's record of versions, which few repositories mark as generated. */
export function isLockFile(path: string): boolean {
  return /(^|\/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|go\.sum|Package\.resolved|(bun|Cargo|composer|deno|flake|Gemfile|mix|pdm|Pipfile|pixi|Podfile|poetry|pubspec|uv|yarn)\.lock)$/.test(
    path,
  );
}

/** The review's own notes, then each file that is changed or noted, then the notes without a place. */
export function sectionsOf(shown: ShownReview, display: Display): Section[] {
  const files = new Map(shown.files.map((file) => [file.path, file]));
  const renamed = new Map(shown.files.map(({ oldPath, path }) => [oldPath, path]));
  const byPath = groupBy(shown.notes, ({ anchor }) => {
    if (!anchor?.current) return anchor ? null : "";
    const { side, path } = anchor.current;
    return side === "old" && !files.has(path) ? (renamed.get(path) ?? path) : path;
  });
  const noted = [...byPath].flatMap(([path, notes]) =>
    path && (!shown.since || notes.some(isPending)) ? path : [],
  );
  const rank = (path: string) => (shown.commit && path === MESSAGE_PATH ? 0 : 1);
  const paths = [...new Set([...files.keys(), ...noted])].sort(
    (a, b) => rank(a) - rank(b) || compareText(a, b),
  );
  const [general = [], unplaced = []] = [byPath.get(""), byPath.get(null)];
  return [
    section("overview", general, () => [...introduction(shown), ...general.map(alone)]),
    ...paths.map((path) =>
      fileSection(shown, display, path, files.get(path) ?? null, byPath.get(path) ?? []),
    ),
    ...(unplaced.length > 0 ? [section("unplaced", unplaced, () => unplaced.map(alone))] : []),
  ];
}

function section(kind: Section["kind"], notes: NoteView[], body: () => Row[]): Section {
  const open = notes.filter(isPending).length;
  const rows = once(() => [{ kind: "heading", at: 0 } as Row].concat(body()));
  return { kind, path: "", file: null, notes, open, viewed: false, folded: false, rows };
}

function fileSection(
  shown: ShownReview,
  { split, folds, expansions }: Display,
  path: string,
  file: Section["file"],
  notes: NoteView[],
): Section {
  const viewed = shown.viewed.has(path);
  const isNoise = (file?.generated === true || isLockFile(path)) && !notes.some(isPending);
  const folded = folds.get(path) ?? (isNoise || (viewed && !shown.since));
  // The old side of what changed since the last look is not the base, which notes count lines in.
  const onLines = ({ id, anchor }: NoteView) =>
    Boolean(anchor?.code) &&
    !shown.unmatched.has(id) &&
    !(shown.since && anchor?.current?.side === "old");
  const body = () => [
    ...notes.filter((note) => !onLines(note)).map(alone),
    ...(shown.missing ? [] : codeRows(file, notes.filter(onLines), expansions.get(path), split)),
    ...(shown.missing ? notes.filter(onLines).map(alone) : []),
  ];
  return { ...section("file", notes, folded ? () => [] : body), path, file, viewed, folded };
}

function introduction({ review, files, since, missing, verdicts }: ShownReview): Row[] {
  const nothing = since ? "Nothing has changed since your last look." : "There are no changes.";
  const texts = [review?.summary, missing ?? (files.length === 0 && nothing)];
  return [
    ...texts.flatMap((text): Row[] => (text ? [{ kind: "text", at: 0, text }] : [])),
    ...verdicts.map((verdict): Row => ({ kind: "verdict", at: 0, verdict })),
  ];
}

function alone(note: NoteView): Row {
  return { kind: "thread", at: 0, note, alone: true };
}

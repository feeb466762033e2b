import { pathHash } from "../digest.ts";
import { memoize, once } from "../memoize.ts";
import type { Anchor } from "./anchor.ts";
import { commonEnds } from "./diff.ts";
import { LineIndex, shapesOf } from "./line-index.ts";
import { LineDiff } from "./match/line-diff.ts";
import { matchLines } from "./match/lines.ts";
import { passagesIn } from "./outline.ts";
import { keyOf, keysOf, type Line, sumOf, Text } from "./text.ts";
import { quotedLength } from "./twins.ts";

/** The share of a file that must be under a new name for a rename. It is git's default, so the two agree. */
const RENAME_SHARE = 0.5;
/** The share of the best successor's lines with which another ties. A few lines more must not decide. */
const TIE_SHARE = 0.9;
/** The most files in which one file's code is sought. Each is traced, and hardly any file is split into more. */
const MOST_DESTINATIONS = 48;
/** The most removed files that are tried as a new file's past. Its source has half of it, so it ranks near the top. */
const MOST_SOURCES = 3;
/** The most files in which code is sought for its shape alone, which many more files share by chance. */
const MOST_BY_SHAPE = 4;

/** A file as it was and as it is. Null stands for its absence. */
export interface FileChange {
  path: string;
  before: readonly string[] | null;
  after: readonly string[] | null;
  /** `before` is an earlier state, as this clone lacks the file that stood when the note was written. */
  guessed?: boolean;
}

/** The files that changed. Each is indexed once, and studied only if it gained a line that is sought. */
export class OtherFiles {
  readonly #all: readonly FileChange[];
  readonly #gained = once(() => new LineIndex(this.#all, gainedKeys));
  readonly #gainedShapes = once(
    () => new LineIndex(this.#all, (file) => shapesOf(gainedKeys(file))),
  );
  readonly #removed = once(
    () => new LineIndex(this.#all, ({ before, after }) => (after ? [] : (before ?? []).map(keyOf))),
  );
  readonly #hashes = once(
    () => new Set(this.#all.flatMap(({ path, after }) => (after ? pathHash(path) : []))),
  );
  readonly #oldText = memoize(({ path, before }: FileChange) => new Text(path, before ?? []));
  readonly textOf = memoize(({ path, after }: FileChange) => new Text(path, after ?? []));

  constructor(all: readonly FileChange[]) {
    this.#all = all;
  }

  /** The files that gained any of these lines. */
  gaining(lines: readonly Line[]): FileChange[] {
    return this.#gained().holding(keysOf(lines), MOST_DESTINATIONS);
  }

  /** The files that gained lines with the shape of some of these, as code has whose names were all changed. */
  gainingShapeOf(lines: readonly Line[]): FileChange[] {
    const shapes = passagesIn(lines).flatMap((passage) => shapesOf(keysOf(passage)));
    return shapes.length > 0 ? this.#gainedShapes().holding(shapes, MOST_BY_SHAPE) : [];
  }

  /** Whether a note may go to a file. One whose past is unknown must have more of the quoted lines than `twins` says it had. */
  mayTake(file: FileChange, anchor: Anchor): boolean {
    if (file.path === anchor.path) return false;
    if (!file.guessed) return true;
    const { twins = {} } = anchor;
    // A new file may be a twin's under another name.
    const gone = file.before
      ? []
      : Object.entries(twins).flatMap(([hash, length]) => (this.#hashes().has(hash) ? [] : length));
    const had = twins[pathHash(file.path)] ?? Math.max(file.before ? 0 : -1, ...gone);
    return quotedLength(anchor, this.textOf(file)) > had;
  }

  /** The new files that `old` may have been renamed to: more than one if nothing tells them apart. */
  successorsOf(old: Text): FileChange[] {
    const scored = this.gaining(old.lines)
      .filter(({ before }) => !before)
      .map((file) => ({ file, share: sharedPart(old, this.textOf(file)) }))
      .filter(({ share }) => share >= RENAME_SHARE)
      .filter(({ file, share }) =>
        this.#sources(file).every((it) => it.file.path === old.path || it.share <= share),
      );
    const most = Math.max(...scored.map(({ share }) => share));
    const isTied = (share: number) => (most === 1 ? share === 1 : share >= TIE_SHARE * most);
    return scored.filter(({ share }) => isTied(share)).map(({ file }) => file);
  }

  /** A file's lines that continue none of its own, nor of the file it was renamed from, unless that is `asker`. */
  freshLines(file: FileChange, asker: string): readonly Line[] {
    const source = this.#source(file);
    return !source || source.path === asker ? this.textOf(file).lines : this.#unclaimed(file);
  }

  readonly #unclaimed = memoize((file: FileChange) => {
    const old = this.#oldText(this.#source(file) ?? file);
    return [...matchLines(old, new LineDiff(old, this.textOf(file))).free];
  });

  #source(file: FileChange): FileChange | undefined {
    return file.before ? file : this.#sources(file)[0]?.file;
  }

  /** The removed files that a new one may have been renamed from, the likeliest first. */
  readonly #sources = memoize((successor: FileChange) => {
    const now = this.textOf(successor);
    return this.#removed()
      .holding(keysOf(now.lines), MOST_SOURCES)
      .map((file) => ({ file, share: sharedPart(this.#oldText(file), now) }))
      .filter(({ share }) => share >= RENAME_SHARE)
      .sort((a, b) => b.share - a.share);
  });
}

/** The lines that a file has more often than it had. */
function gainedKeys({ before, after }: FileChange): string[] {
  if (!before || !after) return (after ?? []).map(keyOf);
  const { head, tail } = commonEnds(before, after);
  const rest = Math.min(tail, Math.min(before.length, after.length) - head);
  const changed = (lines: readonly string[]) => lines.slice(head, lines.length - rest);
  const had = new Map<string, number>();
  for (const line of changed(before)) had.set(line, (had.get(line) ?? 0) + 1);
  const isGained = (line: string) => {
    const left = had.get(line) ?? 0;
    if (left > 0) had.set(line, left - 1);
    return left === 0;
  };
  return changed(after).filter(isGained).map(keyOf);
}

/** The share of the larger text that the other has too. */
function sharedPart(a: Text, b: Text): number {
  const size = (lines: readonly Line[]) => sumOf(lines, ({ key }) => key.length);
  const within = (one: Text, other: Text) =>
    size(one.lines.filter(({ key }) => other.withKey(key).length > 0));
  return Math.min(within(a, b), within(b, a)) / Math.max(size(a.lines), size(b.lines), 1);
}

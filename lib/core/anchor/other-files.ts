import { once } from "../collections.ts";
import { pathHash } from "../review/ids.ts";
import type { Anchor } from "./anchor.ts";
import { commonEnds } from "./diff.ts";
import { matchLines } from "./match/lines.ts";
import { keyOf, type Line, sumOf, Text } from "./text.ts";
import { Trace } from "./trace.ts";
import { quotedLength } from "./twins.ts";

/** As in git, a file is renamed when half of it is found under the new name. */
const RENAME_SHARE = 0.5;
/** Of two new files, one is the successor only if the other has less than this share of what it has. */
const RIVAL_SHARE = 0.9;
/** A shorter line says nothing of where code went. */
const LEAST_KEY = 6;
/** A line that many files gained is boilerplate. A few of them are enough to show that. */
const MOST_FILES = 8;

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
  readonly #gained = once(() => indexBy(this.#all, gainedKeys));
  readonly #removed = once(() =>
    indexBy(this.#all, ({ before, after }) => (after ? [] : (before ?? []).map(keyOf))),
  );
  readonly #hashes = once(
    () => new Set(this.#all.flatMap(({ path, after }) => (after ? pathHash(path) : []))),
  );
  readonly #texts = new Map<FileChange, Text>();
  readonly #fresh = new Map<FileChange, readonly Line[]>();

  constructor(all: readonly FileChange[]) {
    this.#all = all;
  }

  textOf(file: FileChange): Text {
    if (!this.#texts.has(file)) this.#texts.set(file, new Text(file.path, file.after ?? []));
    return this.#texts.get(file) as Text;
  }

  /** The files that gained any of these lines. */
  gaining(lines: readonly Line[]): FileChange[] {
    return holders(this.#gained(), lines);
  }

  /** Where its earlier text is not known, a file must have more of the quoted lines than the anchor says it had. */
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
      .filter(
        ({ file, share }) =>
          share >= RENAME_SHARE && share >= (this.#predecessor(file, old.path)?.share ?? 0),
      );
    const most = Math.max(...scored.map(({ share }) => share));
    const isRival = (share: number) => (most === 1 ? share === 1 : share >= RIVAL_SHARE * most);
    return scored.filter(({ share }) => isRival(share)).map(({ file }) => file);
  }

  /** A file's lines that continue none of its own, nor of the file it was renamed from, unless that is `asker`. */
  freshLines(file: FileChange, asker: string): readonly Line[] {
    const now = this.textOf(file);
    const source = file.before ? file : this.#predecessor(file)?.file;
    if (!source?.before || source.path === asker) return now.lines;
    if (!this.#fresh.has(file))
      this.#fresh.set(file, [
        ...matchLines(new Trace(new Text(source.path, source.before)), now).free,
      ]);
    return this.#fresh.get(file) ?? [];
  }

  #predecessor(successor: FileChange, except?: string) {
    const now = this.textOf(successor);
    return holders(this.#removed(), now.lines)
      .filter(({ path }) => path !== except)
      .map((file) => ({ file, share: sharedPart(new Text(file.path, file.before ?? []), now) }))
      .filter(({ share }) => share >= RENAME_SHARE)
      .sort((a, b) => b.share - a.share)[0];
  }
}

type Index = Map<string, FileChange[]>;

function indexBy(files: readonly FileChange[], keysOf: (file: FileChange) => string[]): Index {
  const index: Index = new Map();
  for (const file of files) {
    for (const key of keysOf(file)) {
      if (key.length < LEAST_KEY) continue;
      const known = index.get(key);
      if (!known) index.set(key, [file]);
      else if (known.length < MOST_FILES && known.at(-1) !== file) known.push(file);
    }
  }
  return index;
}

function holders(index: Index, lines: readonly Line[]): FileChange[] {
  return [...new Set(lines.flatMap(({ key }) => index.get(key) ?? []))];
}

/** The lines that a file has more often than it had. */
function gainedKeys({ before, after }: FileChange): string[] {
  if (!before || !after) return (after ?? []).map(keyOf);
  const { head, tail } = commonEnds(before, after);
  const changed = (lines: readonly string[]) =>
    lines.slice(head, lines.length - Math.min(tail, Math.min(before.length, after.length) - head));
  const had = new Map<string, number>();
  for (const line of changed(before)) had.set(line, (had.get(line) ?? 0) + 1);
  return changed(after)
    .filter((line) => (had.set(line, (had.get(line) ?? 0) - 1).get(line) ?? 0) < 0)
    .map(keyOf);
}

/** The share of the larger text that the other has too. */
function sharedPart(a: Text, b: Text): number {
  const size = (lines: readonly Line[]) => sumOf(lines, ({ key }) => key.length);
  const within = (one: Text, other: Text) =>
    size(one.lines.filter(({ key }) => other.withKey(key).length > 0));
  return Math.min(within(a, b), within(b, a)) / Math.max(size(a.lines), size(b.lines), 1);
}

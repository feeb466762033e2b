import { type FileContent, textContent } from "../../core/changeset/content.ts";
import { isLfsPointer } from "../../core/changeset/stored-text.ts";
import { compareText, unique } from "../../core/collections.ts";
import { LIMITS } from "../../core/limits.ts";
import { decodeExact } from "../../core/text/raw-bytes.ts";
import { type Entry, MODES } from "./object-reader.ts";
import { records, runGit } from "./process.ts";
import { askOnce, emptyTree, type Repository } from "./repository.ts";

/** Git's own test for a binary file: a NUL in this many first bytes. */
const SNIFFED_BYTES = 8000;

/** One side of a change. A path that names no file is absent from the result. */
export interface Files {
  read(paths: Iterable<string>): Promise<Map<string, FileContent>>;
}

/** A file that differs between two snapshots. Null stands for its absence. */
export interface Change {
  path: string;
  old: Entry | null;
  new: Entry | null;
}

/** Content that only the work tree holds. */
export interface Unstored {
  size: number;
  tracked: boolean;
  /** Whether the file at its path gives this content. Not so for a link, or for unsaved text. */
  onDisk: boolean;
  load(): Promise<Buffer | null>;
}

/** All the files at one moment: a commit, and what was not committed laid over it. */
export class Snapshot implements Files {
  readonly #repo: Repository;
  readonly commit: string | null;
  /** Null for a file that was deleted. */
  readonly overlay: Map<string, Entry | null>;
  /** By object id. */
  readonly unstored = new Map<string, Unstored>();
  /** Untracked files too large to read. They take file notes, but are no part of the change. */
  readonly unread = new Map<string, FileContent>();
  /** Whether some file is an editor's text that is not on disk. */
  hasUnsavedText = false;

  constructor(repo: Repository, commit: string | null, overlay = new Map<string, Entry | null>()) {
    this.#repo = repo;
    this.commit = commit;
    this.overlay = overlay;
  }

  /** Whether anything but untracked files is laid over the commit. */
  get hasTrackedEdits(): boolean {
    return [...this.overlay.values()].some(
      (entry) => !entry || this.unstored.get(entry.oid)?.tracked !== false,
    );
  }

  /** The file or directory at `path`. */
  async entry(path: string): Promise<Entry | null> {
    const laid = this.overlay.get(path);
    return laid === undefined ? this.committedEntry(path) : laid;
  }

  async committedEntry(path: string): Promise<Entry | null> {
    let entry = this.commit === null ? undefined : { mode: MODES.tree, oid: this.commit };
    for (const name of path.split("/")) {
      if (entry?.mode !== MODES.tree) return null;
      entry = (await this.#repo.objects.tree(entry.oid))?.get(name);
    }
    return entry ?? null;
  }

  async read(paths: Iterable<string>): Promise<Map<string, FileContent>> {
    const wanted = unique(paths);
    const contents = await Promise.all(wanted.map((path) => this.#content(path)));
    return new Map(
      wanted.flatMap((path, index) => (contents[index] ? [[path, contents[index]]] : [])),
    );
  }

  /** The content with this id, in git or still on disk. Null if this clone does not have it. */
  async blob(oid: string): Promise<FileContent | null> {
    const unstored = this.unstored.get(oid);
    if (!unstored) return readBlob(this.#repo, oid);
    return contentOf(oid, unstored.size > LIMITS.fileBytes.most ? null : await unstored.load());
  }

  /** What differs from `before`, by path, without looking for renames. */
  async changesSince(before: Snapshot): Promise<Change[]> {
    const changes = new Map(
      (await treeChanges(this.#repo, before.commit, this.commit)).map((it) => [it.path, it]),
    );
    const laid = unique([...before.overlay.keys(), ...this.overlay.keys()]);
    const file = (entry: Entry | null) => (entry?.mode === MODES.tree ? null : entry);
    await Promise.all(
      laid.map(async (path) => {
        const [old, now] = (await Promise.all([before.entry(path), this.entry(path)])).map(file);
        if (sameEntry(old, now)) changes.delete(path);
        else changes.set(path, { path, old: old ?? null, new: now ?? null });
      }),
    );
    return [...changes.values()].sort((a, b) => compareText(a.path, b.path));
  }

  async #content(path: string): Promise<FileContent | null> {
    const entry = await this.entry(path);
    if (!entry || entry.mode === MODES.tree) return this.unread.get(path) ?? null;
    return entry.mode === MODES.submodule
      ? { id: entry.oid, kind: "binary", runs: [] }
      : this.blob(entry.oid);
  }
}

export function sameEntry(a: Entry | null | undefined, b: Entry | null | undefined): boolean {
  return a?.oid === b?.oid && a?.mode === b?.mode;
}

export async function readBlob(repo: Repository, oid: string): Promise<FileContent | null> {
  const object = await repo.objects.read(oid, LIMITS.fileBytes.most);
  return object?.type === "blob" ? contentOf(oid, object.data) : null;
}

export function contentOf(id: string, data: Buffer | null): FileContent {
  if (data === null) return { id, kind: "too-large", runs: [] };
  if (data.subarray(0, SNIFFED_BYTES).includes(0)) return { id, kind: "binary", runs: [] };
  const text = decodeExact(data);
  return isLfsPointer(text) ? { id, kind: "binary", runs: [], lfs: true } : textContent(id, text);
}

async function treeChanges(
  repo: Repository,
  from: string | null,
  to: string | null,
): Promise<Change[]> {
  if (from === to) return [];
  const trees = [from ?? emptyTree(repo), to ?? emptyTree(repo)];
  return askOnce(repo, `diff-tree ${from} ${to}`, () =>
    rawChanges(repo, ["diff-tree", "-r"], trees),
  );
}

/** Runs one of git's diff commands for its list of files. Unmerged ones are left out. */
export async function rawChanges(
  repo: Repository,
  command: string[],
  trees: string[],
): Promise<Change[]> {
  const options = ["--raw", "-z", "--no-abbrev", "--no-renames", "--ignore-submodules=none"];
  const fields = records(await runGit(repo, [...command, ...options, ...trees, "--"]));
  const changes: Change[] = [];
  for (let at = 0; at < fields.length; at += 2) {
    const [oldMode, newMode, oldOid, newOid, status] = (fields[at] ?? "").slice(1).split(" ");
    if (status === "U") continue;
    changes.push({
      path: fields[at + 1] ?? "",
      old: entryOf(oldMode, oldOid),
      new: entryOf(newMode, newOid),
    });
  }
  return changes;
}

/** An entry as git prints it, where a mode of zeros means none. */
export function entryOf(mode = "000000", oid = ""): Entry | null {
  return mode === "000000" ? null : { mode, oid };
}

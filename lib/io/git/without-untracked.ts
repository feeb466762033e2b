import type { FileContent } from "../../core/changeset/content.ts";
import type { Repository } from "./repository.ts";
import { type Files, Snapshot } from "./snapshot.ts";

/** The files on disk, of which some untracked ones are no part of the change. Those still take notes. */
class WithoutUntracked extends Snapshot {
  readonly whole: Snapshot;
  readonly #omitted: ReadonlySet<string>;

  constructor(repo: Repository, whole: Snapshot, omitted: ReadonlySet<string>) {
    super(repo, whole.commit, new Map([...whole.overlay].filter(([path]) => !omitted.has(path))));
    this.whole = whole;
    this.#omitted = omitted;
    this.hasUnsavedText = whole.hasUnsavedText;
    for (const [oid, content] of whole.unstored) this.unstored.set(oid, content);
    for (const [path, content] of whole.unread) this.unread.set(path, content);
  }

  override async read(paths: Iterable<string>): Promise<Map<string, FileContent>> {
    const wanted = [...paths];
    const omitted = wanted.filter((path) => this.#omitted.has(path));
    for (const [path, content] of await this.whole.read(omitted)) this.unread.set(path, content);
    return super.read(wanted);
  }
}

export function untrackedPaths({ overlay, unstored }: Snapshot): string[] {
  return [...overlay].flatMap(([path, entry]) =>
    entry && unstored.get(entry.oid)?.tracked === false ? path : [],
  );
}

export function withoutUntracked(repo: Repository, whole: Snapshot, paths: string[]): Snapshot {
  return new WithoutUntracked(repo, whole, new Set(paths));
}

/** The snapshot with the untracked files that were left out of it, if any were. */
export function withUntracked(files: Snapshot): Snapshot {
  return files instanceof WithoutUntracked ? files.whole : files;
}

/** Whether `files` are those of the checkout, with or without its untracked ones. */
export function isCheckout(files: Files | null, checkout: Snapshot): boolean {
  return files instanceof Snapshot && withUntracked(files) === checkout;
}

// Telling from file times that nothing has changed, without reading the files.
import { lstatSync, readdirSync, type Stats } from "node:fs";
import { join } from "node:path";

/** A file changed twice within one tick of the system's clock keeps its time. These are the longest ticks. */
const TICK_MS = { fine: 25, coarse: 2000 };

/** The times and sizes of some files at one moment. */
export class FileStamps {
  readonly #stamps: Map<string, string>;
  /** False if a file had only just changed, so that another change could go unseen. */
  readonly #settled: boolean;

  constructor(paths: Iterable<string>) {
    const now = Date.now();
    const stats = [...paths].map((path) => [path, statsOf(path)] as const);
    this.#stamps = new Map(stats.map(([path, it]) => [path, stampOf(it)]));
    this.#settled = stats.every(([, it]) => {
      const tick = it && it.ctimeMs % 1000 === 0 ? TICK_MS.coarse : TICK_MS.fine;
      return !it || Math.abs(now - it.ctimeMs) > tick;
    });
  }

  /** Whether a file differs from its stamp. */
  get differ(): boolean {
    return [...this.#stamps].some(([path, stamp]) => stampOf(statsOf(path)) !== stamp);
  }

  /** Whether every file is surely as it was. */
  get stand(): boolean {
    return this.#settled && !this.differ;
  }
}

/** A folder and all folders below it. Git renames each ref into place, which changes its folder's time. */
export function folderTree(folder: string): string[] {
  return [folder, ...subfolders(folder).flatMap(folderTree)];
}

export function subfolders(folder: string): string[] {
  try {
    const entries = readdirSync(folder, { withFileTypes: true });
    return entries.filter((entry) => entry.isDirectory()).map(({ name }) => join(folder, name));
  } catch {
    return [];
  }
}

function statsOf(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

function stampOf(stats: Stats | undefined): string {
  return stats ? `${stats.ino} ${stats.ctimeMs} ${stats.mtimeMs} ${stats.size}` : "";
}

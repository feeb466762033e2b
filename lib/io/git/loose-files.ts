import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { writeObjectAtomically } from "../atomic-file.ts";
import type { Config } from "./config.ts";
import { makeSharedFolder, sharedMode } from "./sharing-mode.ts";

/**
 * Writes loose objects as git does: to a temporary file, synced, then renamed. isomorphic-git alone
 * would write straight to the final name, where a kill leaves a corrupt object for good.
 */
export class LooseFiles {
  readonly #sharedMode: number;
  readonly #pending: Promise<unknown>[] = [];

  constructor(config: Config) {
    this.#sharedMode = sharedMode(config);
  }

  /** The `fs` to give isomorphic-git. Writes return at once, so that they wait for the disk together. */
  get client() {
    const absent = () => Promise.reject(Object.assign(new Error("absent"), { code: "ENOENT" }));
    const writeFile = (path: string, data: Uint8Array) => {
      this.#pending.push(
        this.#write(path, data).then(
          () => null,
          (error: unknown) => error,
        ),
      );
      return Promise.resolve();
    };
    // Nothing seems to exist, so an old copy is written afresh before `git gc` can prune it.
    const [readFile, stat, lstat, readdir, readlink, symlink, mkdir, rmdir, unlink] = Array.from(
      { length: 9 },
      () => absent,
    );
    return {
      promises: {
        writeFile,
        readFile,
        stat,
        lstat,
        readdir,
        readlink,
        symlink,
        mkdir,
        rmdir,
        unlink,
      },
    };
  }

  /** Resolves once everything written is safe on disk. */
  async flush(): Promise<void> {
    const failure = (await Promise.all(this.#pending.splice(0))).find(Boolean);
    if (failure) throw failure;
  }

  get unflushed(): number {
    return this.#pending.length;
  }

  async #write(path: string, data: Uint8Array, attempts = 3): Promise<void> {
    try {
      makeSharedFolder(dirname(path), this.#sharedMode);
      await writeObjectAtomically(path, data, this.#sharedMode);
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      // `git gc` removes empty folders, perhaps between our making one and using it.
      if (code === "ENOENT" && attempts > 1) return this.#write(path, data, attempts - 1);
      // Windows refuses to replace a read-only file, which then holds this very object.
      if (code !== "EPERM" || !existsSync(path)) throw error;
    }
  }
}

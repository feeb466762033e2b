import {
  chmodSync,
  closeSync,
  fsync,
  mkdirSync,
  openSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";

/**
 * Writes loose objects as git does: to a temporary file, synced, then renamed. isomorphic-git alone
 * would write straight to the final name, where a kill leaves a corrupt object for good.
 */
export class LooseFiles {
  readonly #sharedMode: number;
  readonly #pending: Promise<unknown>[] = [];

  /** @param sharedRepository the value of `core.sharedRepository` */
  constructor(sharedRepository = "") {
    this.#sharedMode = sharedMode(sharedRepository);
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

  async #write(path: string, data: Uint8Array): Promise<void> {
    // `git gc` clears files of this name away if a kill leaves one behind.
    const temporary = join(
      dirname(path),
      `tmp_obj_${process.pid}_${Math.random().toString(36).slice(2)}`,
    );
    const file = this.#create(temporary);
    try {
      try {
        writeFileSync(file, data);
        await promisify(fsync)(file);
      } finally {
        closeSync(file);
      }
      this.#share(temporary, 0o444);
      renameSync(temporary, path);
    } catch (error) {
      rmSync(temporary, { force: true });
      // Windows refuses to replace a read-only file, which then holds this very object.
      if (
        (error as NodeJS.ErrnoException).code !== "EPERM" ||
        !statSync(path, { throwIfNoEntry: false })
      )
        throw error;
    }
  }

  /** `git gc` removes empty folders, perhaps between our making one and using it. */
  #create(path: string, attempts = 3): number {
    try {
      if (mkdirSync(dirname(path), { recursive: true })) this.#share(dirname(path), 0o2777);
      return openSync(path, "wx", 0o444);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ENOENT" || attempts === 1) throw error;
      return this.#create(path, attempts - 1);
    }
  }

  #share(path: string, allowed: number): void {
    if (this.#sharedMode !== 0) chmodSync(path, statSync(path).mode | (this.#sharedMode & allowed));
  }
}

/** The permissions that a shared repository adds, as for a directory. */
function sharedMode(setting: string): number {
  const named = /^(group|true|yes|on|1)$/i.test(setting)
    ? 0o660
    : /^(all|world|everybody|2)$/i.test(setting)
      ? 0o664
      : 0;
  const mode = /^0[0-7]{3}$/.test(setting) ? Number.parseInt(setting, 8) : named;
  return mode && 0o2000 | mode | ((mode & 0o444) >> 2);
}

// The one way to write a file: under a temporary name beside it, then renamed into place. A crash or a
// full disk leaves the old content or the new, and a reader never sees a part.
import {
  closeSync,
  fchmodSync,
  fchownSync,
  fstatSync,
  fsync,
  fsyncSync,
  openSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";

export interface FileOptions {
  /** Defaults to that of the file that is replaced, whose owner is kept too where the system allows it. */
  mode?: number | undefined;
  /** Permissions to add to those of a new file, whatever the umask. */
  sharedMode?: number | undefined;
  /** False skips waiting for the disk, for a file that is written often or is cheap to lose. */
  flush?: boolean | undefined;
}

export function writeFileAtomically(
  path: string,
  content: string | Uint8Array,
  options: FileOptions = {},
): void {
  const temporary = temporaryName(path, ".git-review-");
  try {
    const file = openSync(temporary, "wx", 0o666 & (options.mode ?? 0o666));
    try {
      fill(file, path, content, options);
      if (options.flush ?? true) fsyncSync(file);
    } finally {
      closeSync(file);
    }
    renameSync(temporary, path);
  } catch (error) {
    rmSync(temporary, { force: true });
    throw error;
  }
}

/** The same for one of git's loose objects. Several of these wait for the disk together. */
export async function writeObjectAtomically(
  path: string,
  content: Uint8Array,
  sharedMode: number,
): Promise<void> {
  // `git gc` clears files of this name away if a kill leaves one behind.
  const temporary = temporaryName(path, "tmp_obj_");
  try {
    const file = openSync(temporary, "wx", 0o444);
    try {
      fill(file, null, content, { sharedMode: sharedMode & 0o444 });
      await promisify(fsync)(file);
    } finally {
      closeSync(file);
    }
    renameSync(temporary, path);
  } catch (error) {
    rmSync(temporary, { force: true });
    throw error;
  }
}

function temporaryName(path: string, prefix: string): string {
  return join(dirname(path), `${prefix}${process.pid}_${Math.random().toString(36).slice(2)}`);
}

/** Permissions are set first, so that the content is never open to more people than it should be. */
function fill(
  file: number,
  replaced: string | null,
  content: string | Uint8Array,
  options: FileOptions,
): void {
  const old = replaced === null ? undefined : statSync(replaced, { throwIfNoEntry: false });
  if (old) keepOwner(file, old);
  const mode = options.mode ?? old?.mode;
  if (mode !== undefined) fchmodSync(file, mode);
  else if (options.sharedMode) fchmodSync(file, fstatSync(file).mode | options.sharedMode);
  writeFileSync(file, content);
}

function keepOwner(file: number, { uid, gid }: Stats): void {
  try {
    fchownSync(file, uid, gid);
  } catch {
    // Only root may give a file away. For anyone else it becomes theirs, as with any editor.
  }
}

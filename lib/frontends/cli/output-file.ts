import * as fs from "node:fs";
import { ReviewError } from "../../core/error.ts";
import { writeFileAtomically } from "../../io/atomic-file.ts";

const REASONS: Record<string, string> = {
  ENOENT: "its directory does not exist",
  EISDIR: "it is a directory",
  EACCES: "permission is denied",
  ENOSPC: "the disk is full",
};

/** Writes the whole file or, on failure, leaves what was there. A pipe or a device is written to as it is. */
export function writeOutput(file: string, content: string): void {
  try {
    const existing = fs.statSync(file, { throwIfNoEntry: false });
    if (existing && !existing.isFile()) return fs.writeFileSync(file, content);
    writeFileAtomically(existing ? fs.realpathSync(file) : file, content);
  } catch (cause) {
    const { code = "", message } = cause as NodeJS.ErrnoException;
    throw new ReviewError("write_failed", `cannot write ${file}: ${REASONS[code] ?? message}`, {
      hint: "give -o another path, or leave it out for standard output",
      cause,
    });
  }
}

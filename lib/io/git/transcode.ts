// Files with a `working-tree-encoding`. Git does the converting, so it is the one that a checkout gets.
import { ReviewError } from "../../core/error.ts";
import { gitText, settings, tryGit } from "./process.ts";
import type { Repository } from "./repository.ts";
import { withScratch } from "./scratch.ts";

/** Line ends are left to the text itself, unless an attribute says otherwise. */
const PLAIN_LINE_ENDS = settings("core.autocrlf=false", "core.eol=lf", "core.safecrlf=false");

/**
 * Edits such a file as UTF-8. It is refused unless the old bytes and the new text both survive the trip
 * there and back, so nothing changes but what `edit` changes.
 * @returns the text before and after, and the new bytes for the disk
 */
export function editTranscoded(
  repo: Repository,
  file: { path: string; encoding: string; bytes: Buffer },
  edit: (text: Buffer) => Buffer,
): Promise<{ before: Buffer; after: Buffer; bytes: Buffer }> {
  const { path, encoding } = file;
  const refuse = (message: string) =>
    new ReviewError("invalid_input", message, {
      hint: "nothing was written; make the change by hand",
    });
  return withScratch(repo, async (scratch) => {
    const stored = await toStored(scratch, path, file.bytes);
    for (const before of stored ? [stored, withLineEnds(stored, "\r\n")] : []) {
      if (!(await toDisk(scratch, path, before))?.equals(file.bytes)) continue;
      const after = edit(before);
      const bytes = await toDisk(scratch, path, after);
      const again = bytes && (await toStored(scratch, path, bytes));
      if (again && withLineEnds(again, "\n").equals(withLineEnds(after, "\n")))
        return { before, after, bytes };
      throw refuse(
        `the new text cannot be written in ${encoding}, the working-tree-encoding of ${path}`,
      );
    }
    throw refuse(`git would not write ${path} back in ${encoding} with the bytes that it has now`);
  });
}

async function toStored(scratch: Repository, path: string, input: Buffer): Promise<Buffer | null> {
  const args = [...PLAIN_LINE_ENDS, "hash-object", "-w", "--stdin", `--path=${path}`];
  const { status, stdout } = await tryGit(scratch, args, { input });
  return status === 0 ? scratch.objects.blob(stdout.toString().trim()) : null;
}

async function toDisk(scratch: Repository, path: string, input: Buffer): Promise<Buffer | null> {
  const oid = await gitText(scratch, ["hash-object", "-w", "--stdin", "--no-filters"], { input });
  const args = [...PLAIN_LINE_ENDS, "cat-file", "--filters", `--path=${path}`, oid];
  const { status, stdout } = await tryGit(scratch, args);
  return status === 0 ? stdout : null;
}

function withLineEnds(text: Buffer, lineEnd: string): Buffer {
  return Buffer.from(text.toString("latin1").replace(/\r?\n/g, lineEnd), "latin1");
}

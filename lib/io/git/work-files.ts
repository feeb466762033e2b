import * as fs from "node:fs";
import { join } from "node:path";
import { ReviewError } from "../../core/error.ts";
import { isRepositoryPath } from "../../core/path.ts";
import { writeFileAtomically } from "../atomic-file.ts";

/** New content for a file of the work tree. */
export interface Rewrite {
  path: string;
  before: Buffer;
  after: Buffer;
}

/**
 * Where a path of the work tree is. A name that is not UTF-8 has lost bytes in `path`, so it is looked up
 * in its folder and given as bytes.
 */
export function fileOnDisk(workTree: string, path: string): string | Buffer {
  const plain = join(workTree, path);
  if (!path.includes("\ufffd") || fs.existsSync(plain)) return plain;
  let file = Buffer.from(workTree);
  for (const part of path.split("/")) {
    const isFolder = fs.statSync(file, { throwIfNoEntry: false })?.isDirectory();
    const names = (isFolder ? fs.readdirSync(file, "buffer") : []).filter(
      (it) => it.toString() === part,
    );
    if (names.length > 1) {
      throw new ReviewError(
        "invalid_input",
        `several files read as ${path}, as their names are not UTF-8`,
        {
          hint: "give them names in UTF-8",
        },
      );
    }
    if (!names[0]) return plain;
    file = Buffer.concat([file, Buffer.from("/"), names[0]]);
  }
  return file;
}

/** Whether the path is a regular file, and neither a link nor behind one. */
export function isWorkFile(workTree: string, path: string): boolean {
  const file = join(workTree, path);
  const isPlain = isRepositoryPath(path) && fs.existsSync(file) && fs.lstatSync(file).isFile();
  return isPlain && fs.realpathSync(file) === join(fs.realpathSync(workTree), path);
}

/** A regular file's bytes. Any other path is refused. */
export function readWorkFile(workTree: string, path: string): Buffer {
  if (isWorkFile(workTree, path)) return fs.readFileSync(join(workTree, path));
  throw new ReviewError("invalid_input", `${path} is not a regular file in the work tree`, {
    hint: "a suggestion is never written through a link; make the change by hand",
  });
}

/** Rewrites all of the files or none, keeping their modes. They are put back if `then` fails. */
export async function withRewrittenFiles<Result>(
  workTree: string,
  rewrites: readonly Rewrite[],
  then: () => Promise<Result>,
): Promise<Result> {
  const done: Rewrite[] = [];
  try {
    for (const rewrite of rewrites) {
      if (!readWorkFile(workTree, rewrite.path).equals(rewrite.before)) {
        throw new ReviewError("suggestion_outdated", `${rewrite.path} was changed just now`, {
          hint: "nothing was written; try again",
        });
      }
      writeFileAtomically(join(workTree, rewrite.path), rewrite.after);
      done.push(rewrite);
    }
    return await then();
  } catch (error) {
    for (const { path, before } of done) writeFileAtomically(join(workTree, path), before);
    throw error;
  }
}

import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { ReviewError } from "../../core/error.ts";
import { isRepositoryPath } from "../../core/path.ts";

/** New content for a file of the work tree. */
export interface Rewrite {
  path: string;
  before: Buffer;
  after: Buffer;
}

/** A regular file's bytes. A path that is a link, or passes through one, is refused. */
export function readWorkFile(workTree: string, path: string): Buffer {
  const file = join(workTree, path);
  const isPlain = isRepositoryPath(path) && fs.lstatSync(file, { throwIfNoEntry: false })?.isFile();
  if (isPlain && fs.realpathSync(file) === join(fs.realpathSync(workTree), path))
    return fs.readFileSync(file);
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
      replaceFile(join(workTree, rewrite.path), rewrite.after);
      done.push(rewrite);
    }
    return await then();
  } catch (error) {
    for (const { path, before } of done) replaceFile(join(workTree, path), before);
    throw error;
  }
}

/** By a rename, so that a crash or a full disk leaves the old content or the new. */
function replaceFile(file: string, content: Buffer): void {
  const temporary = join(dirname(file), `.git-review-${process.pid}.tmp`);
  try {
    fs.writeFileSync(temporary, content, { flag: "wx", mode: 0o600 });
    fs.chmodSync(temporary, fs.statSync(file).mode);
    fs.renameSync(temporary, file);
  } finally {
    fs.rmSync(temporary, { force: true });
  }
}

import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { type Entry, ObjectReader } from "./object-reader.ts";
import { gitText, runGit, settings } from "./process.ts";
import { emptyTree, type Repository } from "./repository.ts";

/** The repository with an index and an object store that last as long as `use`. It reads the real objects too. */
export async function withScratch<Result>(
  repo: Repository,
  use: (scratch: Repository) => Promise<Result>,
): Promise<Result> {
  const folder = mkdtempSync(join(tmpdir(), "git-review-"));
  const objectDir = join(folder, "objects");
  const alternates = [JSON.stringify(repo.objectDir), repo.env.GIT_ALTERNATE_OBJECT_DIRECTORIES];
  const env = {
    ...repo.env,
    GIT_INDEX_FILE: join(folder, "index"),
    GIT_OBJECT_DIRECTORY: objectDir,
    GIT_ALTERNATE_OBJECT_DIRECTORIES: alternates.filter(Boolean).join(delimiter),
  };
  const objects = new ObjectReader({ cwd: repo.cwd, env });
  try {
    mkdirSync(objectDir);
    return await use({ ...repo, env, objectDir, objects, held: undefined });
  } finally {
    objects.close();
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Settings that keep a scratch index from depending on the work tree, or on the real index. */
export const PLAIN_INDEX = settings(
  "core.splitIndex=false",
  "core.sparseCheckout=false",
  "core.fsmonitor=false",
  "core.ignoreCase=false",
);

/** Puts entries into the scratch index. Null removes one. */
export async function stage(
  scratch: Repository,
  entries: (readonly [path: string, entry: Entry | null])[],
): Promise<void> {
  const removal = { mode: "0", oid: emptyTree(scratch) };
  const input = entries
    .map(([path, entry]) => `${(entry ?? removal).mode} ${(entry ?? removal).oid}\t${path}\0`)
    .join("");
  await runGit(scratch, [...PLAIN_INDEX, "update-index", "-z", "--index-info"], { input });
}

export function stagedTree(scratch: Repository): Promise<string> {
  return gitText(scratch, [...PLAIN_INDEX, "write-tree", "--missing-ok"]);
}

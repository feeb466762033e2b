import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { ObjectReader } from "./object-reader.ts";
import type { Repository } from "./repository.ts";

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
    return await use({ ...repo, env, objectDir, objects });
  } finally {
    objects.close();
    rmSync(folder, { recursive: true, force: true });
  }
}

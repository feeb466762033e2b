import { lstatSync } from "node:fs";
import { join } from "node:path";
import { FileStamps, folderTree } from "./file-stamps.ts";
import { runGit } from "./process.ts";
import { type Repository, type RepositoryLocation, withRepository } from "./repository.ts";
import { readStatus, statusPath } from "./status.ts";

const LEAST_PAUSE_MS = 1000;
/** A large work tree is looked at less often: for no more than this share of the time. */
const SHARE = 1 / 20;
/** How long git goes unasked while none of the files that matter most has changed. */
const QUIET_MS = 30_000;

/**
 * Calls back when a branch, a setting, the index or a file on disk may have changed. A work tree can be too large
 * to watch, so git is asked from time to time. Start it before reading, and no change is missed.
 * @param paths the files that matter most. With them, the pauses are long while they, HEAD and the index stand.
 */
export function watchCode(
  location: RepositoryLocation,
  onChange: () => void,
  paths?: () => readonly string[],
): Promise<() => void> {
  return withRepository(location, async (repo) => {
    let last = await stampOf(repo);

    let timer: NodeJS.Timeout | null = setTimeout(look, LEAST_PAUSE_MS);
    const isQuiet = paths && quietTest(repo, paths);
    async function look() {
      if (isQuiet?.()) return void timer?.refresh();
      const started = performance.now();
      const stamp = await stampOf(repo);
      if (!timer) return;
      timer = setTimeout(look, Math.max(LEAST_PAUSE_MS, (performance.now() - started) / SHARE));
      if (stamp !== last) onChange();
      last = stamp;
    }
    return () => {
      if (timer) clearTimeout(timer);
      timer = null;
    };
  });
}

/** Gives a test, by file times alone, of whether git need not be asked. After a no, it takes that git was. */
function quietTest(repo: Repository, paths: () => readonly string[]): () => boolean {
  const { cwd, gitDir, commonDir } = repo;
  let asked: { at: number; paths: string; stamps: FileStamps } | undefined;
  return () => {
    const [at, now] = [performance.now(), paths()];
    if (asked?.paths === now.join("\0") && at < asked.at + QUIET_MS && asked.stamps.stand)
      return true;
    const stamps = new FileStamps([
      ...["HEAD", "index", "reftable"].map((name) => join(gitDir, name)),
      ...["config", "packed-refs", "reftable"].map((name) => join(commonDir, name)),
      ...["heads", "remotes"].flatMap((name) => folderTree(join(commonDir, "refs", name))),
      ...now.map((path) => join(cwd, path)),
    ]);
    asked = { at, paths: now.join("\0"), stamps };
    return false;
  };
}

async function stampOf(repo: Repository): Promise<string> {
  // If git fails, the caller's own read is the place to hear why.
  const tips = ["for-each-ref", "--format=%(objectname) %(HEAD)", "refs/heads", "refs/remotes"];
  const [refs, changes] = await Promise.all([
    runGit(repo, tips).then(String, () => ""),
    readStatus(repo).catch(() => []),
  ]);
  const files = changes.map((line) => join(repo.cwd, statusPath(line)));
  const own = ["HEAD", "index"].map((name) => join(repo.gitDir, name));
  return [
    refs,
    changes,
    ...[...own, join(repo.commonDir, "config"), ...files].map(changeTime),
  ].join("\n");
}

function changeTime(file: string): number {
  try {
    return lstatSync(file).ctimeMs;
  } catch {
    return 0;
  }
}

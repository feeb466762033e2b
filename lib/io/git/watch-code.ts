import { lstatSync } from "node:fs";
import { join } from "node:path";
import { records, runGit } from "./process.ts";
import { type Repository, type RepositoryLocation, withRepository } from "./repository.ts";

const LEAST_PAUSE_MS = 1000;
/** A large work tree is looked at less often: for no more than this share of the time. */
const SHARE = 1 / 20;

/**
 * Calls back when a branch, the index or a file on disk may have changed. A work tree can be too large
 * to watch, so git is asked from time to time. Start it before reading, and no change is missed.
 */
export function watchCode(location: RepositoryLocation, onChange: () => void): Promise<() => void> {
  return withRepository(location, async (repo) => {
    let last = await stampOf(repo);
    let timer: NodeJS.Timeout | null = setTimeout(look, LEAST_PAUSE_MS);
    async function look() {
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

async function stampOf(repo: Repository): Promise<string> {
  const status =
    "status --porcelain -z --untracked-files=all --no-renames --ignore-submodules=dirty";
  // If git fails, the caller's own read is the place to hear why.
  const ask = (command: string) => runGit(repo, command.split(" ")).then(String, () => "");
  const [refs, changes] = await Promise.all([
    ask("for-each-ref --format=%(objectname) refs/heads refs/remotes"),
    repo.workTree === null ? "" : ask(status),
  ]);
  const files = records(changes).map((line) => join(repo.cwd, line.slice("XY ".length)));
  const own = ["HEAD", "index"].map((name) => join(repo.gitDir, name));
  return [refs, changes, ...[...own, ...files].map(changeTime)].join("\n");
}

function changeTime(file: string): number {
  try {
    return lstatSync(file).ctimeMs;
  } catch {
    return 0;
  }
}

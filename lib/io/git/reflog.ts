import { resolveCommit } from "./history.ts";
import { records, tryGit } from "./process.ts";
import type { Repository } from "./repository.ts";

/** How far back a reflog is read. */
const MOST_ENTRIES = 500;

export interface ReflogEntry {
  /** Where the ref was moved to. */
  commit: string;
  /** Why, in git's own words, which it never translates: `commit (amend): …`, `update by push`. */
  message: string;
}

/** A ref's moves in this clone, the latest first. Empty if it has no log. */
export async function readReflog(repo: Repository, ref: string): Promise<ReflogEntry[]> {
  const format = ["--no-show-signature", "--no-color", "--format=%H %gs"];
  const args = ["log", "--walk-reflogs", `--max-count=${MOST_ENTRIES}`, ...format, ref, "--"];
  const { status, stdout } = await tryGit(repo, args);
  return (status === 0 ? records(stdout, "\n") : []).map((line) => {
    const [commit = "", ...words] = line.split(" ");
    return { commit, message: words.join(" ") };
  });
}

/**
 * The commits that a ref is known to have pointed at, the latest first. `git clone` logs nothing for a
 * remote-tracking ref, so its first value is known only as where the first move came from.
 */
export async function pastTips(repo: Repository, ref: string): Promise<string[]> {
  const moves = await readReflog(repo, ref);
  const first = moves.length > 0 ? await resolveCommit(repo, `${ref}@{${moves.length}}`) : null;
  return [repo.refs.oids.get(ref) ?? [], moves.map(({ commit }) => commit), first ?? []].flat();
}

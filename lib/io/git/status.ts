import { records, runGit } from "./process.ts";
import type { Repository } from "./repository.ts";

const OPTIONS = "--porcelain=v2 -z --untracked-files=all --no-renames --ignore-submodules=dirty";

/** How many fields stand before the path, by the first field of a line. */
const FIELDS: Record<string, number> = { "?": 1, "1": 8, u: 10 };

/** The lines of `git status --porcelain=v2`, one for each file that differs. None without a work tree. */
export async function readStatus(repo: Repository): Promise<string[]> {
  if (repo.workTree === null) return [];
  const lines = records(await runGit(repo, ["status", ...OPTIONS.split(" ")]));
  return lines.filter((line) => line.charAt(0) in FIELDS);
}

export function statusPath(line: string): string {
  return line.split(" ").slice(FIELDS[line.charAt(0)]).join(" ");
}

// What commits did to files, as `git log --raw` tells it. No setting changes an answer.
import type { Entry } from "./object-reader.ts";
import { runGit, settings } from "./process.ts";
import type { Repository } from "./repository.ts";
import { entryOf } from "./snapshot.ts";

export interface LoggedChange {
  commit: string;
  /** Git's letter: `A` for added, `R` for renamed, and so on. */
  status: string;
  path: string;
  /** The same as `path`, unless the file was renamed or copied. */
  oldPath: string;
  entry: Entry | null;
}

async function rawLog(repo: Repository, args: string[]): Promise<LoggedChange[]> {
  const neutral = settings("log.showSignature=false", "log.follow=false", "diff.relative=false");
  const format = ["--format=%H", "--raw", "-z", "--no-abbrev", "--no-color", "--root"];
  const output = await runGit(repo, [...neutral, "--literal-pathspecs", "log", ...format, ...args]);
  const fields = output.toString().split("\0").values();
  const next = () => fields.next().value ?? "";
  const changes: LoggedChange[] = [];
  let commit = "";
  for (const field of fields) {
    const [head = "", mode, , oid, [status] = ""] = field.trim().split(" ");
    if (!head.startsWith(":") || !status) commit = head;
    else {
      const oldPath = next();
      const path = "RC".includes(status) ? next() : oldPath;
      changes.push({ commit, status, path, oldPath, entry: entryOf(mode, oid) });
    }
  }
  return changes;
}

/** One file's changes through its renames, from `commit` back to where it was added or copied. */
export async function fileHistory(repo: Repository, commit: string, path: string) {
  const changes = await rawLog(repo, ["--follow", "--topo-order", commit, "--", path]);
  const birth = changes.findIndex(({ status }) => status === "A" || status === "C");
  return birth < 0 ? changes : changes.slice(0, birth + 1);
}

/** What the latest commits on the line of first parents changed, the newest first. */
export function lineHistory(repo: Repository, tip: string, without: string | null, most: number) {
  const options = ["--first-parent", "--diff-merges=first-parent", "--no-renames"];
  const ends = [tip, ...(without === null ? [] : [`^${without}`]), "--"];
  return rawLog(repo, [...options, "--ignore-submodules=none", `--max-count=${most}`, ...ends]);
}

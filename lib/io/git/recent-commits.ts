import { records, runGit } from "./process.ts";
import type { Repository } from "./repository.ts";

export interface RecentCommit {
  oid: string;
  tree: string;
  parents: string[];
  subject: string;
}

/** By id, the newest first. */
export type RecentCommits = ReadonlyMap<string, RecentCommit>;

/** Up to `most` commits that lead to `tips` and not to `without`. Commits that this clone lacks are passed over. */
export async function readRecentCommits(
  repo: Repository,
  tips: readonly string[],
  without: readonly string[],
  most: number,
): Promise<RecentCommits> {
  if (tips.length === 0) return new Map();
  const input = [...tips, ...without.map((oid) => `^${oid}`), ""].join("\n");
  const format = ["--no-commit-header", "--encoding=UTF-8", "--format=%H %T %P%x00%s"];
  const args = ["rev-list", "--ignore-missing", `--max-count=${most}`, ...format, "--stdin"];
  const commits = records(await runGit(repo, args, { input }), "\n").map((line) => {
    const [ids = "", subject = ""] = line.split("\0");
    const [oid = "", tree = "", ...parents] = ids.trim().split(" ");
    return [oid, { oid, tree, parents, subject }] as const;
  });
  return new Map(commits);
}

/** The ids of all commits that lead to `tips` and not to `without`. */
export async function commitsAhead(
  repo: Repository,
  tips: readonly string[],
  without: readonly string[],
): Promise<Set<string>> {
  if (tips.length === 0) return new Set();
  const input = [...tips, ...without.map((oid) => `^${oid}`), ""].join("\n");
  const listed = await runGit(repo, ["rev-list", "--ignore-missing", "--stdin"], { input });
  return new Set(records(listed, "\n"));
}

/** The graph's commits that lead to `tips`, each before its parents on one line, short of those in `stop`. */
export function reachable(
  graph: RecentCommits,
  tips: readonly string[],
  stop: ReadonlySet<string> = new Set(),
): Set<string> {
  const isWanted = (oid: string) => graph.has(oid) && !stop.has(oid);
  const found = new Set(tips.filter(isWanted));
  for (const oid of found)
    for (const parent of graph.get(oid)?.parents ?? []) if (isWanted(parent)) found.add(parent);
  return found;
}

/** The email address of a commit's author, or null if this clone lacks the commit. */
export function authorEmail(repo: Repository, commit: string): Promise<string | null> {
  return emailIn(repo, commit, /^author .*?<(.*?)>/m);
}

export function committerEmail(repo: Repository, commit: string): Promise<string | null> {
  return emailIn(repo, commit, /^committer .*?<(.*?)>/m);
}

async function emailIn(repo: Repository, commit: string, header: RegExp): Promise<string | null> {
  return header.exec((await repo.objects.read(commit))?.data?.toString() ?? "")?.[1] ?? null;
}

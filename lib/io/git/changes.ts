// What the gate asks git about commits and trees. No attribute or setting changes an answer.
import { type CommitIdentity, commitIdentity } from "../../core/changeset/commit-identity.ts";
import { digest, digestOf } from "../../core/digest.ts";
import { records, runGit } from "./process.ts";
import type { RecentCommit } from "./recent-commits.ts";
import {
  emptyTree,
  type Repository,
  type RepositoryLocation,
  withRepository,
} from "./repository.ts";

/** Opens the repository with its commits as they are stored. Whoever can push could replace them by a ref. */
export function withStoredHistory<Result>(
  location: RepositoryLocation,
  use: (repo: Repository) => Promise<Result>,
): Promise<Result> {
  const env = { ...(location.env ?? process.env), GIT_NO_REPLACE_OBJECTS: "1" };
  return withRepository({ ...location, env }, use);
}

/** The change from one commit to another. A null base stands for no files. */
export interface CommitRange {
  base: string | null;
  head: string;
}

export interface ChangedFiles {
  /** Both names of a renamed file are listed. */
  names: string[];
  /** A hash of the paths, modes, and old and new blob ids. */
  files: string;
  /** A hash of the paths. */
  paths: string;
}

export async function changedFiles(repo: Repository, range: CommitRange): Promise<ChangedFiles> {
  const format = ["--raw", "-z", "--no-abbrev", "--no-renames", "--ignore-submodules=none"];
  const trees = [range.base ?? emptyTree(repo), range.head];
  const raw = await runGit(repo, ["diff-tree", "-r", ...format, ...trees, "--"]);
  const names = records(raw).filter((_, at) => at % 2 === 1);
  return { names, files: digest(raw), paths: digestOf(names) };
}

export interface AuthoredCommit extends RecentCommit {
  /** In lower case. */
  authorEmail: string;
  identity: CommitIdentity;
}

/** By id, and no parent before its child. */
export type AuthoredCommits = ReadonlyMap<string, AuthoredCommit>;

/** All commits that lead to `tips` and not to `without`. Those that this clone lacks are passed over. */
export async function readCommits(
  repo: Repository,
  tips: readonly string[],
  without: string | null,
): Promise<AuthoredCommits> {
  const input = [...tips, ...(without === null ? [] : [`^${without}`]), ""].join("\n");
  const args = ["--ignore-missing", "--topo-order", "--header", "--encoding=UTF-8", "--stdin"];
  const commits = records(await runGit(repo, ["rev-list", ...args], { input })).map(parseCommit);
  return new Map(commits.map((commit) => [commit.oid, commit]));
}

function parseCommit(text: string): AuthoredCommit {
  const [head = "", message = ""] = text.split("\n\n", 2);
  const [oid = "", ...headers] = head.split("\n");
  const values = (name: string) =>
    headers.flatMap((it) => (it.startsWith(`${name} `) ? it.slice(name.length + 1) : []));
  const email = /<(.*?)>/s.exec(values("author")[0] ?? "")?.[1] ?? "";
  return {
    oid,
    tree: values("tree")[0] ?? "",
    parents: values("parent"),
    subject: message.split("\n", 1)[0]?.trim() ?? "",
    authorEmail: email.toLowerCase(),
    identity: commitIdentity(`${head}\n\n${message.replace(/^ {4}/gm, "")}`),
  };
}

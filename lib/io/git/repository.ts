import { createHash } from "node:crypto";
import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import { ReviewError } from "../../core/error.ts";
import { Cache } from "../../core/memoize.ts";
import { readArchives } from "../store/archive.ts";
import { Config } from "./config.ts";
import { ObjectReader } from "./object-reader.ts";
import { complaint, type GitContext, tryGit } from "./process.ts";
import { promisorRemote } from "./promisor.ts";
import { readRefs, type Refs } from "./refs.ts";

interface Layout {
  /** Null in a bare repository, and inside a git directory. */
  workTree: string | null;
  /** Where the caller stands below the work tree's root: empty, or ending in a slash. */
  prefix: string;
  gitDir: string;
  /** What all linked work trees share. */
  commonDir: string;
  objectDir: string;
  shallow: boolean;
  hashName: string;
}

/** A repository with its settings and refs as they were when it was opened. Git runs at its root. */
export interface Repository extends Layout, GitContext {
  config: Config;
  refs: Refs;
  objects: ObjectReader;
  /** Set in a repository that a live review holds open. */
  held?: Held | undefined;
}

/** What a held repository keeps from one action to the next. */
export interface Held {
  cache: Cache;
  /** Stays the same object while no setting, ref or file changes. Null if that is not known. */
  state: { status: readonly string[] } | null;
}

/** Lends out a repository that stays open between actions. */
export interface RepositoryHolder {
  use<Result>(use: (repo: Repository) => Promise<Result>): Promise<Result>;
}

export interface RepositoryLocation {
  /** Any directory in the repository. Defaults to the current one. */
  cwd?: string | undefined;
  /** The environment for git and for `GIT_REVIEW_*`. Defaults to the process's. */
  env?: NodeJS.ProcessEnv | undefined;
  /** @internal Lets a front end draw by git's settings without asking git again. */
  onOpen?: ((repo: Pick<Repository, "prefix" | "config">) => void) | undefined;
  /** @internal A live review's repository, to use in place of opening `cwd`. */
  holder?: RepositoryHolder | undefined;
}

/** Variables that would change what we parse, or how git reads the paths we give it. */
const NEUTRAL: NodeJS.ProcessEnv = {
  GIT_DIFF_OPTS: undefined,
  GIT_EXTERNAL_DIFF: undefined,
  GIT_GLOB_PATHSPECS: undefined,
  GIT_NOGLOB_PATHSPECS: undefined,
  GIT_ICASE_PATHSPECS: undefined,
  GIT_LITERAL_PATHSPECS: undefined,
  GIT_FLUSH: undefined,
  GIT_OPTIONAL_LOCKS: "0",
};
const PATH_VARIABLES = ["GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY"];

export function gitContextOf({
  cwd = process.cwd(),
  env = process.env,
}: RepositoryLocation): GitContext {
  return { cwd: resolve(cwd), env: { ...env, ...NEUTRAL } };
}

/**
 * Opens the repository for as long as `use` runs.
 * @param namespaces the folders below `refs` to read, if fewer than usual will do
 */
export async function withRepository<Result>(
  location: RepositoryLocation,
  use: (repo: Repository) => Promise<Result>,
  namespaces?: string[],
): Promise<Result> {
  if (location.holder) return location.holder.use(use);
  const repo = await openRepository(location, namespaces);
  try {
    location.onOpen?.(repo);
    return await use(repo);
  } finally {
    repo.objects.close();
  }
}

/** The same repository with today's settings and refs. */
export async function reread(repo: Repository): Promise<Repository> {
  const [config, refs] = await Promise.all([Config.read(repo), readRefs(repo)]);
  return withArchives({ ...repo, config, held: repo.held && { ...repo.held, state: null } }, refs);
}

/** The repository with these refs, and with the archives that they point at. */
export async function withArchives(repo: Repository, refs: Refs): Promise<Repository> {
  const archives = await readArchives(repo.objects, refs.oids, repo.refs.archives);
  return { ...repo, refs: { ...refs, archives } };
}

/**
 * In a held repository, computes again only after something in it has changed. Elsewhere, every time.
 * @param input whatever else the result depends on, compared by identity
 */
export function whileUnchanged<Result>(
  { held }: Repository,
  name: string,
  input: unknown,
  compute: () => Promise<Result>,
): Promise<Result> {
  return held?.state ? held.cache.get(name, [held.state, input], compute) : compute();
}

/** How many of git's answers a held repository keeps. */
const MOST_ANSWERS = 64;
const answers = new WeakMap<object, Cache>();

/** As `whileUnchanged`, for the small questions that each change of unsaved text asks again. They crowd nothing out. */
export function askOnce<Result>(
  { held }: Repository,
  question: string,
  ask: () => Promise<Result>,
): Promise<Result> {
  if (!held?.state) return ask();
  const cache = answers.get(held.state) ?? new Cache(MOST_ANSWERS);
  answers.set(held.state, cache);
  return cache.get(question, [], ask);
}

/** The id that git gives an object. */
export function objectId({ hashName }: Repository, type: string, data: Uint8Array): string {
  return createHash(hashName).update(`${type} ${data.length}\0`).update(data).digest("hex");
}

/** The id of the empty tree, which git knows without its being stored. */
export function emptyTree(repo: Repository): string {
  return objectId(repo, "tree", new Uint8Array());
}

/** The caller closes its `objects`. */
export async function openRepository(
  location: RepositoryLocation,
  namespaces?: string[],
): Promise<Repository> {
  const start = gitContextOf(location);
  const reads = [readLayout(start), Config.read(start), readRefs(start, namespaces)] as const;
  // All three fail outside a repository, and the first says so best.
  await Promise.allSettled(reads);
  const [layout, config, refs] = [await reads[0], await reads[1], await reads[2]];
  const env = { ...start.env };
  for (const name of PATH_VARIABLES) env[name] &&= resolve(start.cwd, env[name]);
  const context = { cwd: layout.workTree ?? start.cwd, env };
  const objects = new ObjectReader(context, promisorRemote(config));
  return withArchives({ ...layout, ...context, config, refs, objects }, refs).catch(
    (error: unknown) => {
      objects.close();
      throw error;
    },
  );
}

async function readLayout(context: GitContext): Promise<Layout> {
  const questions =
    "--git-dir --git-common-dir --git-path objects --is-shallow-repository --show-object-format --show-prefix --show-cdup";
  const { status, stdout, stderr } = await tryGit(context, [
    "rev-parse",
    "--path-format=absolute",
    ...questions.split(" "),
  ]);
  if (status !== 0) {
    const reason = complaint(stderr).replace(
      /^not a git repository \(or any .*/,
      `${context.cwd} is not in a git repository`,
    );
    throw new ReviewError("not_a_repository", reason, {
      hint: reason.includes("dubious ownership")
        ? "`git status` says how to trust this repository"
        : "go to a repository's directory, or make one with `git init`",
    });
  }
  const answers = stdout.toString().split("\n").slice(0, -1);
  const [gitDir = "", commonDir = "", objectDir = "", shallow, hashName = "sha1", prefix = "", up] =
    answers;
  const workTree = up === undefined ? null : resolve(realpathSync(context.cwd), up);
  return { workTree, prefix, gitDir, commonDir, objectDir, shallow: shallow === "true", hashName };
}

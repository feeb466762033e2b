import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { unique } from "../../core/collections.ts";
import { Cache } from "../../core/memoize.ts";
import { FileStamps, folderTree } from "./file-stamps.ts";
import { ObjectReader } from "./object-reader.ts";
import { records, runGit } from "./process.ts";
import { promisorRemote } from "./promisor.ts";
import {
  gitContextOf,
  openRepository,
  type Repository,
  type RepositoryHolder,
  type RepositoryLocation,
} from "./repository.ts";
import { readStatus, statusPath } from "./status.ts";

/** How many results are kept: the folds and the code of a few reviews. */
const MOST_CACHED = 24;
/** How long after its last use the process that reads objects is kept. */
const IDLE_MS = 2000;

/** The repository as it was last read, with what shows whether that still holds. */
interface Reading {
  repo: Repository;
  status: readonly string[];
  /** The settings, the refs and HEAD. */
  gitFiles: FileStamps;
  /** The files that `status` lists, whose further edits it would not show. */
  dirtyFiles: FileStamps;
  users: number;
}

/**
 * A repository that stays open between actions. Each use first checks, with one `git status` and some
 * file times, whether anything has changed, so that nothing that is kept can be out of date.
 */
export class HeldRepository implements RepositoryHolder {
  readonly #location: RepositoryLocation;
  readonly #cache = new Cache(MOST_CACHED);
  #latest: Reading | undefined;
  /** Checks take turns, so that an older reading never replaces a newer. */
  #checking: Promise<unknown> = Promise.resolve();
  #idle: NodeJS.Timeout | undefined;
  #closed = false;

  constructor(location: RepositoryLocation) {
    this.#location = { ...location, ...gitContextOf(location) };
  }

  /** Lends the repository as it was last read, to a reader that hears of its changes in another way. */
  readonly unchecked: RepositoryHolder = { use: (use) => this.use(use, false) };

  async use<Result>(use: (repo: Repository) => Promise<Result>, checks = true): Promise<Result> {
    const checked = this.#checking.then(() => this.#take(checks));
    this.#checking = checked.catch(() => {});
    const reading = await checked;
    try {
      return await use(reading.repo);
    } finally {
      reading.users--;
      this.#release(reading);
    }
  }

  /** Ends its git process as soon as no action needs it. */
  close(): void {
    this.#closed = true;
    if (this.#latest) this.#release(this.#latest);
  }

  async #take(checks: boolean): Promise<Reading> {
    const old = this.#latest;
    const reading = old && !checks ? old : await this.#check(old);
    reading.users++;
    this.#latest = reading;
    if (old && old !== reading) this.#release(old);
    return reading;
  }

  /** Stamps are taken before what they vouch for is read, so that no change falls between the two. */
  async #check(old: Reading | undefined): Promise<Reading> {
    const status = old?.gitFiles.stand ? await readStatus(old.repo) : undefined;
    if (old && status && isDeepStrictEqual(status, old.status) && old.dirtyFiles.stand) return old;
    const opened = old?.repo ?? (await openRepository(this.#location));
    const gitFiles = old && status ? old.gitFiles : new FileStamps(await gitFilesOf(opened));
    const [fresh, listed] = await Promise.all([
      status ? opened : openRepository(this.#location),
      status ?? readStatus(opened),
    ]);
    // Opening may have read an archive, and each reading has a reader of its own.
    if (!old) opened.objects.close();
    if (fresh !== opened) fresh.objects.close();
    const objects = new ObjectReader(fresh, promisorRemote(fresh.config));
    const repo = { ...fresh, objects, held: { cache: this.#cache, state: { status: listed } } };
    const dirtyFiles = new FileStamps(listed.map((line) => join(repo.cwd, statusPath(line))));
    this.#location.onOpen?.(repo);
    return { repo, status: listed, gitFiles, dirtyFiles, users: 0 };
  }

  #release(reading: Reading): void {
    const { objects } = reading.repo;
    if (reading.users > 0) return;
    if (reading !== this.#latest || this.#closed) return objects.rest();
    clearTimeout(this.#idle);
    this.#idle = setTimeout(() => objects.rest(), IDLE_MS).unref();
  }
}

/** The files and folders in which git keeps settings, refs and the state of a merge or a rebase. */
async function gitFilesOf(repo: Repository): Promise<string[]> {
  const { gitDir, commonDir, env } = repo;
  const origins = records(
    await runGit(repo, ["config", "--list", "--show-origin", "--name-only", "-z"]),
  );
  const home = env.HOME ?? homedir();
  const settings = [
    ...origins.flatMap((it) =>
      it.startsWith("file:") ? resolve(repo.cwd, it.slice("file:".length)) : [],
    ),
    env.GIT_CONFIG_GLOBAL ?? join(home, ".gitconfig"),
    join(env.XDG_CONFIG_HOME ?? join(home, ".config"), "git", "config"),
  ];
  const state = [
    "HEAD",
    "MERGE_HEAD",
    "rebase-merge",
    "rebase-apply",
    "reftable",
    "config.worktree",
  ];
  const shared = ["packed-refs", "shallow", "reftable", "info/attributes"];
  return unique([
    // A settings file is often a link into a folder of dotfiles.
    ...settings.flatMap((file) => (existsSync(file) ? [file, realpathSync(file)] : file)),
    ...state.map((name) => join(gitDir, name)),
    ...shared.map((name) => join(commonDir, name)),
    ...folderTree(join(commonDir, "refs")),
  ]);
}

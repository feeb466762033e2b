import { type FSWatcher, watch } from "node:fs";
import { join } from "node:path";
import { FileStamps, subfolders } from "../git/file-stamps.ts";
import { readRefs, type Refs } from "../git/refs.ts";
import { type Repository, type RepositoryLocation, withRepository } from "../git/repository.ts";
import { allTips } from "./tips.ts";

const NAMESPACES = ["reviews", "remote-reviews", "local-reviews"];
/** How long to wait before looking, as one write or fetch moves several refs. */
const SETTLE_MS = 25;
/** How often to poll where the system cannot watch, as when it has run out of watches. */
const POLL_MS = 400;
/** How often to poll where it can, for mounts that report nothing of other machines' writes. */
const SAFETY_POLL_MS = 3000;

/**
 * Calls back soon after any review's refs have changed, by a write, a fetch or a deletion, in any
 * linked work tree. Start it before reading, and no change is missed. Keeps the process alive until
 * the function that it returns is called.
 */
export function watchReviews(
  location: RepositoryLocation,
  onChange: () => void,
): Promise<() => void> {
  return withRepository(location, async (repo) => {
    const watcher = new RefWatcher(repo, onChange);
    return () => watcher.stop();
  });
}

/**
 * Watches the folders of refs. A file event only says when to look; git says whether a tip has moved,
 * however it stores its refs.
 */
class RefWatcher {
  readonly #repo: Repository;
  readonly #onChange: () => void;
  #tips: string;
  #watchers: FSWatcher[] = [];
  #poll: NodeJS.Timeout | undefined;
  #due: NodeJS.Timeout | undefined;
  #looking = Promise.resolve();
  #stopped = false;

  constructor(repo: Repository, onChange: () => void) {
    this.#repo = repo;
    this.#onChange = onChange;
    this.#tips = describeTips(repo.refs);
    this.#lookSoon();
  }

  stop(): void {
    this.#stopped = true;
    clearTimeout(this.#due);
    this.#disarm();
  }

  #lookSoon(): void {
    this.#due ??= setTimeout(() => {
      this.#looking = this.#looking.then(() => this.#look());
    }, SETTLE_MS);
  }

  async #look(): Promise<void> {
    if (this.#stopped) return;
    this.#due = undefined;
    this.#arm();
    // If git fails, the caller's own read is the place to hear why.
    const tips = await readRefs(this.#repo).then(describeTips, () => "unreadable");
    if (this.#stopped || tips === this.#tips) return;
    this.#tips = tips;
    this.#onChange();
  }

  /** Sets the watches anew, as git makes and removes the folders of refs as it goes. */
  #arm(): void {
    this.#disarm();
    const { commonDir } = this.#repo;
    const refs = join(commonDir, "refs");
    const watched = [join(commonDir, "packed-refs")];
    let blind = false;
    const follow = (folder: string, matters: (name: string) => boolean) => {
      try {
        const watcher = watch(folder, (_, name) => (!name || matters(name)) && this.#lookSoon());
        this.#watchers.push(watcher.on("error", () => this.#lookSoon()));
      } catch (error) {
        blind ||= !/ENOENT|ENOTDIR/.test((error as NodeJS.ErrnoException).code ?? "");
      }
    };
    // A folder is watched before it is listed, so that one made in between is not lost.
    const followTree = (folder: string) => {
      watched.push(folder);
      follow(folder, (name) => !name.endsWith(".lock"));
      subfolders(folder).forEach(followTree);
    };

    follow(commonDir, (name) => name === "packed-refs");
    follow(refs, (name) => NAMESPACES.includes(name));
    for (const name of NAMESPACES) followTree(join(refs, name));
    followTree(join(commonDir, "reftable"));
    const stamps = new FileStamps(watched);
    this.#poll = setInterval(
      () => stamps.differ && this.#lookSoon(),
      blind ? POLL_MS : SAFETY_POLL_MS,
    );
  }

  #disarm(): void {
    clearInterval(this.#poll);
    for (const watcher of this.#watchers.splice(0)) watcher.close();
  }
}

function describeTips(refs: Refs): string {
  // An archive that is not read counts as one tip.
  const tips = allTips({ refs: { ...refs, archives: new Map() } });
  return tips.map(({ ref, oid }) => `${oid} ${ref}`).join("\n");
}

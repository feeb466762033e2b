import { CatFile, type GitObject, type Question } from "./cat-file.ts";
import type { GitContext } from "./process.ts";
import { fetchMissing } from "./promisor.ts";

export interface Entry {
  /** Six octal digits. */
  mode: string;
  oid: string;
}

export const MODES = {
  file: "100644",
  executable: "100755",
  link: "120000",
  tree: "040000",
  submodule: "160000",
};

/** How many parsed trees, and commits, are kept. A walk over years of reviews would fill the memory with them. */
const MOST_KEPT = 10_000;

export interface Commit {
  tree: string;
  message: string;
}

/** Reads any number of objects through one git process, so packs are never loaded here. */
export class ObjectReader {
  readonly #context: GitContext;
  readonly #promisor: string | undefined;
  readonly #git: CatFile;
  readonly #trees = new Map<string, Promise<Map<string, Entry> | null>>();
  /** Only those that were found, as a fetch may bring the others. */
  readonly #commits = new Map<string, Commit>();
  /** In a partial clone, the objects that others refer to, and that its remote therefore has. */
  readonly #promised = new Set<string>();
  #unsent: Question[] = [];
  #closed = false;

  /** @param promisor the remote of a partial clone */
  constructor(context: GitContext, promisor?: string) {
    this.#context = context;
    this.#promisor = promisor;
    this.#git = new CatFile(context);
  }

  /**
   * Reads an object, or only its size if it is over `mostBytes`. Null if the repository lacks it. Reads
   * made together share one request.
   */
  async read(oid: string, mostBytes?: number): Promise<GitObject | null> {
    if (mostBytes === undefined) return this.#ask("contents", oid);
    const info = await this.#ask("info", oid);
    return info && info.size <= mostBytes ? this.#ask("contents", oid) : info;
  }

  async blob(oid: string): Promise<Buffer | null> {
    const object = await this.read(oid);
    return object?.type === "blob" ? object.data : null;
  }

  async commit(oid: string): Promise<Commit | null> {
    const known = this.#commits.get(oid);
    if (known) return known;
    const object = await this.read(oid);
    if (object?.type !== "commit" || !object.data) return null;
    const text = object.data.toString();
    const message = text.slice(text.indexOf("\n\n") + 2);
    const commit = { tree: this.#treeOf(object.data, oid), message };
    if (this.#commits.size === MOST_KEPT) this.#commits.clear();
    this.#commits.set(oid, commit);
    return commit;
  }

  /** The entries of a tree, or of a commit's tree, by name. */
  tree(oid: string): Promise<Map<string, Entry> | null> {
    let tree = this.#trees.get(oid);
    if (tree) return tree;
    if (this.#trees.size === MOST_KEPT) this.#trees.clear();
    this.#trees.set(oid, (tree = this.#readTree(oid)));
    return tree;
  }

  /** As `tree`, for one that another tree lists, and that a partial clone may therefore fetch. */
  subtree(oid: string): Promise<Map<string, Entry> | null> {
    this.#promise([oid]);
    return this.tree(oid);
  }

  /** The sizes of those objects that exist, without reading them. They must be ones that a tree lists. */
  async sizes(oids: readonly string[]): Promise<Map<string, number>> {
    this.#promise(oids);
    const objects = await Promise.all(oids.map((oid) => this.#ask("info", oid)));
    return new Map(oids.flatMap((oid, at) => (objects[at] ? [[oid, objects[at].size]] : [])));
  }

  /** Lets an idle git process go. A later read starts another. */
  rest(): void {
    if (this.#git.isIdle) this.#git.close();
  }

  close(): void {
    this.#closed = true;
    this.#git.close();
  }

  async #readTree(oid: string): Promise<Map<string, Entry> | null> {
    const { type, data } = (await this.read(oid)) ?? {};
    if (type === "commit" && data) return this.tree(this.#treeOf(data, oid));
    const entries = type === "tree" && data ? parseTree(data, oid.length / 2) : null;
    if (entries && this.#promisor) this.#promise([...entries.values()].map((entry) => entry.oid));
    return entries;
  }

  #treeOf(commit: Buffer, oid: string): string {
    const tree = commit.toString("latin1", "tree ".length, "tree ".length + oid.length);
    this.#promise([tree]);
    return tree;
  }

  #promise(oids: readonly string[]): void {
    if (this.#promisor) for (const oid of oids) this.#promised.add(oid);
  }

  #ask(want: Question["want"], oid: string): Promise<GitObject | null> {
    return new Promise((resolve, reject) => {
      if (this.#unsent.push({ want, oid, resolve, reject }) > 1) return;
      setImmediate(() => {
        const questions = this.#unsent.splice(0);
        this.#send(questions).catch((error: Error) => questions.forEach((it) => it.reject(error)));
      });
    });
  }

  async #send(questions: Question[]): Promise<void> {
    const missing = this.#promisor
      ? await fetchMissing(
          this.#context,
          this.#promisor,
          questions.map(({ oid }) => oid),
          (oid) => this.#promised.has(oid),
        )
      : new Set();
    if (this.#closed) throw new Error("the repository was read after it was closed");
    for (const question of questions) if (missing.has(question.oid)) question.resolve(null);
    this.#git.ask(questions.filter(({ oid }) => !missing.has(oid)));
  }
}

/**
 * Null if the bytes are no tree.
 * @param prefix in ASCII. Only the entries whose names start with it are given.
 */
export function parseTree(data: Buffer, oidBytes: number, prefix = ""): Map<string, Entry> | null {
  const entries = new Map<string, Entry>();
  // One character for each byte: a string is searched much faster than a buffer.
  const text = data.toString("latin1");
  for (let at = 0; at < data.length;) {
    const [space, end] = [text.indexOf(" ", at), text.indexOf("\0", at)];
    if (space < 0 || end < space || end + oidBytes >= data.length) return null;
    const mode = text.slice(at, space).padStart(6, "0");
    at = end + 1 + oidBytes;
    if (!text.startsWith(prefix, space + 1)) continue;
    entries.set(data.toString("utf8", space + 1, end), {
      mode,
      oid: data.toString("hex", end + 1, at),
    });
  }
  return entries;
}

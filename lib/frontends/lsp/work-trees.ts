import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { Emitter } from "vscode-languageserver";
import type { TextDocument } from "vscode-languageserver-textdocument";
import { isRepositoryPath } from "../../core/path.ts";
import { LiveReview } from "../../engine/live-review.ts";
import type { WriteOptions } from "../../engine/options.ts";
import { asGitNames } from "../../engine/typed-path.ts";
import { withRepository } from "../../io/git/repository.ts";
import { type Change, WorkTree } from "./work-tree.ts";

/** A file of a work tree. The path is from its root, as git names it. */
export interface TreeFile {
  tree: WorkTree;
  path: string;
}

/**
 * The work trees that the editor's folders and open files are in. A linked work tree, a submodule and a
 * repository inside another are each one of their own. Each is open for as long as a folder or a file is in it.
 */
export class WorkTrees {
  readonly #changes = new Emitter<{ tree: WorkTree; change: Change }>();
  /** Fires when a work tree has opened or closed, and whenever its review may have changed. */
  readonly onDidChange = this.#changes.event;
  readonly #options: WriteOptions;
  readonly #onFailure: (failure: unknown) => void;
  /** By root. */
  readonly #opened = new Map<string, WorkTree>();
  /** By the address of each folder and open file that is in a work tree. */
  readonly #folders = new Map<string, WorkTree>();
  readonly #files = new Map<string, TreeFile>();
  /** The editor's news is taken in order, and a question waits for the news before it. */
  #turn: Promise<unknown> = Promise.resolve();
  #closed = false;

  constructor(options: WriteOptions, onFailure: (failure: unknown) => void) {
    this.#options = options;
    this.#onFailure = onFailure;
  }

  async all(): Promise<WorkTree[]> {
    await this.#turn;
    return [...this.#opened.values()];
  }

  /** The work tree that a folder or a file is in, or null if it is in none. */
  treeAt(uri: string): Promise<WorkTree | null> {
    return this.#inTurn(async () => (await this.#open(uri)) ?? null);
  }

  /** The file at an address, open or not. Null outside any work tree, and in a git directory. */
  fileAt(uri: string): Promise<TreeFile | null> {
    return this.#inTurn(() => this.#locate(uri));
  }

  addFolder(uri: string): void {
    this.#take(async () => {
      const tree = await this.#open(uri);
      if (tree) this.#folders.set(uri, tree);
    });
  }

  removeFolder(uri: string): void {
    this.#take(() => (this.#folders.delete(uri) ? this.#closeUnused() : undefined));
  }

  setDocument(document: TextDocument, change?: Change): void {
    this.#take(async () => {
      const file = await this.#locate(document.uri);
      if (!file) return;
      this.#files.set(document.uri, file);
      file.tree.setDocument(file.path, document, change);
    });
  }

  closeDocument(uri: string): void {
    this.#take(() => {
      const file = this.#files.get(uri);
      this.#files.delete(uri);
      file?.tree.setDocument(file.path, undefined);
      return this.#closeUnused();
    });
  }

  close(): Promise<void> {
    return this.#inTurn(async () => {
      this.#closed = true;
      this.#changes.dispose();
      this.#folders.clear();
      this.#files.clear();
      await this.#closeUnused();
    });
  }

  #inTurn<Result>(work: () => Promise<Result> | Result): Promise<Result> {
    const result = this.#turn.then(work);
    this.#turn = result.catch(() => {});
    return result;
  }

  #take(news: () => Promise<void> | undefined): void {
    this.#inTurn(news).catch(this.#onFailure);
  }

  async #locate(uri: string): Promise<TreeFile | null> {
    const known = this.#files.get(uri);
    if (known) return known;
    const tree = await this.#open(uri);
    if (!tree) return null;
    const path = relative(tree.root, realPath(fileURLToPath(uri))).replaceAll(sep, "/");
    return isRepositoryPath(path) ? { tree, path: asGitNames(tree.repo, path) } : null;
  }

  async #open(uri: string): Promise<WorkTree | undefined> {
    if (this.#closed || !uri.startsWith("file:")) return undefined;
    const named = fileURLToPath(uri);
    // Git is asked once for each work tree, not for each folder in it.
    const root = upFrom(realPath(named)).find(
      (folder) => basename(folder) === ".git" || existsSync(join(folder, ".git")),
    );
    if (root === undefined || basename(root) === ".git") return undefined;
    const known = this.#opened.get(root);
    if (known) return known;
    const live = new LiveReview({ ...this.#options, cwd: root });
    const repo = await withRepository(live.options, (it) => Promise.resolve(it));
    if (repo.workTree !== root) {
      live.close();
      return undefined;
    }
    const shown = upFrom(named).find((folder) => realPath(folder) === root) ?? root;
    const tree: WorkTree = new WorkTree(live, repo, shown, (change) =>
      this.#changes.fire({ tree, change }),
    );
    await tree.watch();
    this.#opened.set(root, tree);
    tree.changed("code");
    return tree;
  }

  async #closeUnused(): Promise<void> {
    const files = [...this.#files.values()];
    const used = new Set([...this.#folders.values(), ...files.map(({ tree }) => tree)]);
    for (const [root, tree] of this.#opened) {
      if (used.has(tree)) continue;
      this.#opened.delete(root);
      await tree.close();
      this.#changes.fire({ tree, change: "closed" });
    }
  }
}

/** A path, and every folder above it. */
function upFrom(path: string): string[] {
  return dirname(path) === path ? [path] : [path, ...upFrom(dirname(path))];
}

/** A path without links, as far as it exists. */
function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path));
  }
}

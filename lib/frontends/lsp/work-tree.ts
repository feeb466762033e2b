import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { TextDocument } from "vscode-languageserver-textdocument";
import { showReview } from "../../actions/show.ts";
import { withoutMark } from "../../core/changeset/content.ts";
import type { Shown } from "../../core/review/view.ts";
import { decodeExact, hasRawBytes } from "../../core/text/raw-bytes.ts";
import type { LiveChange, LiveReview } from "../../engine/live-review.ts";
import type { WriteOptions } from "../../engine/options.ts";

/** What has changed: a review's notes, the code in git or on disk, the editor's text, or all, as it has closed. */
export type Change = LiveChange | "text" | "closed";

/** One work tree with its live review, and the editor's text of its open files. */
export class WorkTree {
  /** Its folder, with no links in the path. */
  readonly root: string;
  /** The same as the editor names it. */
  readonly #shownRoot: string;
  readonly #live: LiveReview;
  readonly #onChange: (change: Change) => void;
  /** By path from the root. */
  readonly #documents = new Map<string, TextDocument>();
  #running: Promise<unknown> = Promise.resolve();
  #threads: Promise<Shown> | undefined;

  constructor(
    live: LiveReview,
    roots: { real: string; shown: string },
    onChange: (change: Change) => void,
  ) {
    this.root = roots.real;
    this.#shownRoot = roots.shown;
    this.#live = live;
    this.#onChange = onChange;
  }

  get uri(): string {
    return pathToFileURL(this.#shownRoot).href;
  }

  /** A file's address, in the editor's own spelling if it is open. */
  uriOf(path: string): string {
    return this.#documents.get(path)?.uri ?? pathToFileURL(join(this.#shownRoot, path)).href;
  }

  document(path: string): TextDocument | undefined {
    return this.#documents.get(path);
  }

  /** Whether the editor's text of a file is not what is on disk. */
  isUnsaved(path: string): boolean {
    return this.#live.options.unsaved?.has(path) ?? false;
  }

  /** Runs an action after those before it, on the text that the editor has by then. */
  run<Result>(action: (options: WriteOptions) => Promise<Result>): Promise<Result> {
    const result = this.#running.then(() => action(this.#live.options));
    this.#running = result.catch(() => {});
    return result;
  }

  /** As `run`, for an action that writes: what is read next has its result, without waiting for the watch. */
  write<Result>(action: (options: WriteOptions) => Promise<Result>): Promise<Result> {
    return this.run(action).finally(() => this.changed("notes"));
  }

  /** The review's threads, in the editor's text. All callers share one reading until something changes. */
  threads(): Promise<Shown> {
    return (this.#threads ??= this.run(showReview));
  }

  /** @param document undefined once it is closed */
  setDocument(path: string, document: TextDocument | undefined, change: Change = "text"): void {
    if (document) this.#documents.set(path, document);
    else this.#documents.delete(path);
    this.#layOver(path);
    this.changed(change);
  }

  changed(change: Change): void {
    if (change === "code") for (const path of this.#documents.keys()) this.#layOver(path);
    this.#threads = undefined;
    this.#onChange(change);
  }

  async watch(): Promise<void> {
    await this.#live.watch((change) => this.changed(change));
  }

  async close(): Promise<void> {
    this.#live.close();
    await this.#running;
  }

  #layOver(path: string): void {
    const text = this.#documents.get(path)?.getText();
    const isSaved = text === undefined || isOnDisk(text, join(this.root, path));
    this.#live.setUnsaved(path, isSaved ? null : text);
  }
}

/** Whether a file has this text, but for what editors change as they load it: line ends, the mark, the encoding. */
function isOnDisk(text: string, file: string): boolean {
  let saved: string;
  try {
    saved = decodeExact(readFileSync(file));
  } catch {
    return false;
  }
  const plain = (it: string) => withoutMark(it).replaceAll("\r\n", "\n").replace(/\n$/, "");
  const ascii = (it: string) => plain(it).replace(/\P{ASCII}+/gu, "?");
  return hasRawBytes(saved) ? ascii(saved) === ascii(text) : plain(saved) === plain(text);
}

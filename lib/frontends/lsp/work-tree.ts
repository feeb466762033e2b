import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { TextDocument } from "vscode-languageserver-textdocument";
import { showOnDisk, type ShownOnDisk } from "../../actions/show-on-disk.ts";
import { splitLines } from "../../core/changeset/content.ts";
import { unique } from "../../core/collections.ts";
import { memoize } from "../../core/memoize.ts";
import { lastPlace } from "../../core/review/view.ts";
import type { LiveChange, LiveReview } from "../../engine/live-review.ts";
import type { WriteOptions } from "../../engine/options.ts";
import { notedLines } from "../../formats/report/describe.ts";
import type { Repository } from "../../io/git/repository.ts";
import { readText, showsAs, showsLines } from "./editor-text.ts";

/** What has changed: a review's notes, the code in git or on disk, the editor's text, or all, as it has closed. */
export type Change = LiveChange | "text" | "closed";

/** How many of the change's files are watched closely, beside those that are open or have notes. */
const MOST_WATCHED = 100;

/** One work tree with its live review, and the editor's text of its open files. */
export class WorkTree {
  /** Its folder, with no links in the path. */
  readonly root: string;
  /** As it was when it was opened. */
  readonly repo: Repository;
  /** The root as the editor names it. */
  readonly #shownRoot: string;
  readonly #live: LiveReview;
  readonly #onChange: (change: Change) => void;
  /** By path from the root. */
  readonly #documents = new Map<string, TextDocument>();
  #running: Promise<unknown> = Promise.resolve();
  /** The reading that is under way or done, until something changes. */
  #reading: { result: Promise<ShownOnDisk>; hasBegun: boolean } | undefined;
  #latest: ShownOnDisk | undefined;
  /** Whether only the editor's text has changed since the repository was last checked. */
  #isChecked = false;

  constructor(
    live: LiveReview,
    repo: Repository,
    shownRoot: string,
    onChange: (change: Change) => void,
  ) {
    this.root = repo.cwd;
    this.repo = repo;
    this.#shownRoot = shownRoot;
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

  get openPaths(): string[] {
    return [...this.#documents.keys()];
  }

  document(path: string): TextDocument | undefined {
    return this.#documents.get(path);
  }

  /** A file's text in the editor, else on disk. */
  textOf(path: string): string | null {
    return this.#documents.get(path)?.getText() ?? readText(join(this.root, path));
  }

  /** Whether the editor's text of a file is not what is on disk. */
  isUnsaved(path: string): boolean {
    return this.#live.options.unsaved?.has(path) ?? false;
  }

  /** Runs an action after those before it, on the text that the editor has by then. */
  run<Result>(action: (options: WriteOptions) => Promise<Result>): Promise<Result> {
    return this.#inTurn(() => {
      // A file may have changed under its editor since the watch last looked.
      for (const path of this.#documents.keys()) this.#layOver(path);
      return action(this.#live.options);
    });
  }

  /** Runs a read that may be slow, at once, and holds up nothing else. */
  readAside<Result>(action: (options: WriteOptions) => Promise<Result>): Promise<Result> {
    return action(this.#live.options);
  }

  /** As `run`, for an action that writes: what is read next has its result, without waiting for the watch. */
  write<Result>(action: (options: WriteOptions) => Promise<Result>): Promise<Result> {
    return this.run(action).finally(() => this.changed("notes"));
  }

  /** The review's threads, in the text that the editor has when this resolves. Callers share one reading. */
  async threads(): Promise<ShownOnDisk> {
    for (;;) {
      const reading = (this.#reading ??= {
        hasBegun: false,
        result: this.#inTurn(() => this.#read()),
      });
      await reading.result.catch(() => {});
      if (reading === this.#reading) return reading.result;
    }
  }

  /** @param document undefined once it is closed */
  setDocument(path: string, document: TextDocument | undefined, change: Change = "text"): void {
    if (document) this.#documents.set(path, document);
    else this.#documents.delete(path);
    this.#layOver(path);
    // The editor may have loaded what another program wrote.
    if (!this.isUnsaved(path)) this.#isChecked = false;
    this.changed(change);
  }

  changed(change: Change): void {
    if (change === "code") for (const path of this.#documents.keys()) this.#layOver(path);
    if (change !== "text") this.#isChecked = false;
    if (this.#reading?.hasBegun) this.#reading = undefined;
    this.#onChange(change);
  }

  async watch(): Promise<void> {
    await this.#live.watch(
      (change) => this.changed(change),
      () => {
        const { notes = [], changedPaths = [] } = this.#latest ?? {};
        const noted = notes.flatMap((note) => lastPlace(note)?.path ?? []);
        return unique([...this.openPaths, ...noted, ...changedPaths.slice(0, MOST_WATCHED)]);
      },
    );
  }

  async close(): Promise<void> {
    this.#live.close();
    await this.#running;
  }

  #inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.#running.then(work);
    this.#running = result.catch(() => {});
    return result;
  }

  async #read(): Promise<ShownOnDisk> {
    if (this.#reading) this.#reading.hasBegun = true;
    // Typing asks git nothing about the rest of the repository, as the watch reports what happens there.
    const options = this.#isChecked ? this.#live.uncheckedOptions : this.#live.options;
    this.#isChecked = true;
    try {
      const shown = await showOnDisk(options);
      const others = this.#showingOtherLines(shown);
      const unsaved = new Map([...(options.unsaved ?? []), ...others]);
      return (this.#latest = others.length > 0 ? await showOnDisk({ ...options, unsaved }) : shown);
    } catch (failure) {
      this.#isChecked = false;
      throw failure;
    }
  }

  /** The saved files in which the editor has other lines than git, as a filter stands between them. */
  #showingOtherLines({ notes }: ShownOnDisk): [path: string, text: string][] {
    const linesIn = memoize((document: TextDocument) => splitLines(document.getText()));
    const paths = notes.flatMap((note) => {
      const place = note.anchor?.current;
      const document = place?.side === "new" && this.#documents.get(place.path);
      const lines = document && !this.isUnsaved(place.path) && notedLines(note);
      return lines && !showsLines(lines, linesIn(document)) ? place.path : [];
    });
    return unique(paths).map((path) => [path, this.textOf(path) ?? ""]);
  }

  #layOver(path: string): void {
    const text = this.#documents.get(path)?.getText();
    const saved = text === undefined ? null : readText(join(this.root, path));
    const isSaved = text === undefined || (saved !== null && showsAs(saved, text));
    this.#live.setUnsaved(path, isSaved ? null : text);
  }
}

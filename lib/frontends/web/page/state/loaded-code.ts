import type { FileCode, Scope } from "../../protocol.ts";
import { call } from "./connection.ts";
import { describeFailure } from "./notices.ts";
import { redraw } from "./redraw.ts";

/** Beyond this many lines, the files that were shown longest ago are forgotten. */
const MOST_LINES = 60_000;
const LEAST_FILES = 40;

/** The hunks of one diff, fetched file by file. */
export class LoadedCode {
  readonly #of: { scope: Scope; codeKey: string };
  /** The least recently shown first. */
  readonly #files = new Map<string, FileCode>();
  readonly #loading = new Map<string, Promise<void>>();
  readonly failures = new Map<string, string>();
  /** Counts the changes, for what is worked out from this. */
  version = 0;

  constructor(scope: Scope, codeKey: string) {
    this.#of = { scope, codeKey };
  }

  get key(): string {
    return this.#of.codeKey;
  }

  get(path: string): FileCode | undefined {
    return this.#files.get(path);
  }

  /** @param whole also fetches the unchanged lines of a large file */
  async load(path: string, whole = false): Promise<FileCode | undefined> {
    await this.#loading.get(path);
    const known = this.#files.get(path);
    if (known) this.#keep(path, known);
    const isWanted = known ? whole && !known.lines : !this.failures.has(path);
    if (isWanted && !this.#loading.has(path)) this.#loading.set(path, this.#fetch(path, whole));
    await this.#loading.get(path);
    return this.#files.get(path);
  }

  /** Lets the files that failed be asked for again. */
  retry(): void {
    this.failures.clear();
    this.version++;
    redraw();
  }

  search(query: string) {
    return call("search", { ...this.#of, query });
  }

  async #fetch(path: string, whole: boolean): Promise<void> {
    try {
      this.#keep(path, await call("file", { ...this.#of, path, whole }, () => {}));
      this.#forgetOld();
    } catch (failure) {
      this.failures.set(path, describeFailure(failure));
    }
    this.#loading.delete(path);
    this.version++;
    redraw();
  }

  #keep(path: string, code: FileCode): void {
    this.#files.delete(path);
    this.#files.set(path, code);
  }

  #forgetOld(): void {
    const size = ({ hunks, lines }: FileCode) =>
      hunks.reduce((sum, hunk) => sum + hunk.lines.length, lines?.length ?? 0);
    let total = [...this.#files.values()].reduce((sum, code) => sum + size(code), 0);
    for (const [path, code] of this.#files) {
      if (total <= MOST_LINES || this.#files.size <= LEAST_FILES) return;
      total -= size(code);
      this.#files.delete(path);
    }
  }
}

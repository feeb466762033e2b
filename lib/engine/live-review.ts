import * as z from "zod/mini";
import { ReviewError } from "../core/error.ts";
import { RepositoryPath } from "../core/path.ts";
import { validate } from "../formats/text/validate.ts";
import { HeldRepository } from "../io/git/held-repository.ts";
import { watchCode } from "../io/git/watch-code.ts";
import { watchReviews } from "../io/store/watch.ts";
import type { WriteOptions } from "./options.ts";

/** What a watcher is told has changed: any review's notes, or a branch, the index or a file on disk. */
export type LiveChange = "notes" | "code";

const UnsavedFile = z.object({ path: RepositoryPath, text: z.nullable(z.string()) });

/**
 * A repository and its reviews, kept open for a front end that runs for long. Any action that is given
 * its `options` reuses the folded events and the placed notes for as long as nothing has changed.
 * Results share their parts with what is kept, so they must not be changed.
 */
export class LiveReview {
  readonly #holder: HeldRepository;
  readonly #options: WriteOptions;
  /** Replaced on every change, as what is kept is tied to its identity. */
  #unsaved: ReadonlyMap<string, string> | undefined;
  readonly #stops = new Set<() => void>();
  #closed = false;

  /** @param options the defaults for every action that runs on it */
  constructor(options: WriteOptions) {
    this.#holder = new HeldRepository(options);
    this.#options = options;
    this.#unsaved = options.unsaved && new Map(options.unsaved);
  }

  /** To pass to any action, alone or spread under the action's own options. */
  get options(): WriteOptions {
    return { ...this.#options, holder: this.#holder, unsaved: this.#unsaved };
  }

  /** @internal As `options`, for a read after only unsaved text has changed: git is not asked whether more has. */
  get uncheckedOptions(): WriteOptions {
    return { ...this.options, holder: this.#holder.unchecked };
  }

  /**
   * Has notes placed in, and added to, an editor's text in place of the file on disk. It records no version.
   * @param path from the repository's root
   * @param text null to go back to the file on disk
   */
  setUnsaved(path: string, text: string | null): void {
    validate(UnsavedFile, { path, text }, "the unsaved text");
    if ((this.#unsaved?.get(path) ?? null) === text) return;
    const unsaved = new Map(this.#unsaved);
    if (text === null) unsaved.delete(path);
    else unsaved.set(path, text);
    this.#unsaved = unsaved.size > 0 ? unsaved : undefined;
  }

  /**
   * Calls back after each change, and gives the way to stop. Notes are reported at once, and code within
   * about a second. Read after it has resolved, and no change is missed. It keeps the process alive.
   * @param paths the files that matter most. An edit of any other may then take half a minute to be reported,
   * and in return hardly any process runs while nothing happens.
   */
  async watch(
    onChange: (change: LiveChange) => void,
    paths?: () => readonly string[],
  ): Promise<() => void> {
    if (typeof onChange !== "function")
      throw new ReviewError("invalid_input", "the listener is not a function");
    const stopNotes = await watchReviews(this.options, () => onChange("notes"));
    const stopCode = await watchCode(this.options, () => onChange("code"), paths).catch(
      (error: unknown) => {
        stopNotes();
        throw error;
      },
    );
    const stop = () => {
      stopNotes();
      stopCode();
      this.#stops.delete(stop);
    };
    this.#stops.add(stop);
    if (this.#closed) stop();
    return stop;
  }

  /** Stops every watch, and ends the git process once the running actions are done. */
  close(): void {
    this.#closed = true;
    for (const stop of this.#stops) stop();
    this.#holder.close();
  }
}
